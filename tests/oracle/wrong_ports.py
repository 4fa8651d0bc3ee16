"""Seeded ports with one slip each: core, with one function rebuilt from edited source."""

import inspect

from reference_bagging.core import (
    bag_plans,
    bagging,
    bootstrap,
    levels,
    many_levels,
    randomness,
    splits,
    tree,
)
from reference_bagging.oracle.conformance.protocol import CAPABILITIES, Implementation
from reference_bagging.oracle.conformance.reference import reference_reply
from reference_bagging.oracle.conventions import Conventions

# name: the vectors that must catch it, the function, its right text, and the wrong text
WRONG_PORTS = {
    "ten levels in the table": ("level-cuts/node-levels", levels.level_cuts, "len(present)", "len({x[feature] for x in sample.table.X if x[feature] == x[feature]})"),
    "first ties by draw order": ("tie-break/first-among-drawn", splits.best_cut, '== "first":', '== "first" and not undrawn:'),
    "a redraw takes all the rest": ("feature-draw/one-more", splits.best_cut, "found = candidates(sample, undrawn.pop(0), rules)", "found, undrawn = [c for j in undrawn for c in candidates(sample, j, rules)], []"),
    "members without OOB rows count": ("permutation-importance/full-bag", bagging.permutation_importance, "mean_rise(feature_rises)", "mean_rise(feature_rises and feature_rises + [0.0] * (len(forest.trees) - len(feature_rises)))"),
    "a budget by rounded gains": ("leaf-budget/exact-gains", tree.grow, "place_of_best([leaf.best for leaf in open_leaves], rules.criterion)", "max(range(len(open_leaves)), key=lambda at: rounded(open_leaves[at].best.gain))"),
    "a node's number for its path": ("feature-order/", tree.grow, "len(table.X[0]), address)", "len(table.X[0]), len(tree))"),
    "a path of one word": ("feature-order/past", randomness.feature_order, "address >>= 64", "address = 0"),
    "a signed modulo in a bag": ("bootstrap/", bootstrap.bootstrap, "word(key, draw) %", "((word(key, draw) ^ 2**63) - 2**63) %"),
    "a signed modulo in a shuffle": ("subsample/", randomness.shuffled, "word(key, place) %", "((word(key, place) ^ 2**63) - 2**63) %"),
    "a redraw in order of number": ("feature-draw/redraws", splits.best_cut, "drawn.sort()", "drawn.sort(), undrawn.sort()"),
    "weights not in lowest terms": ("weighted-bag/common-factor", bag_plans.drawn_units, "gcd(*plan.weights)", "1"),
    "a weighted draw from one word": ("weighted-bag/fractions", bag_plans.drawn_units, "below(key, draw, ends[-1])", "word(key, draw) % ends[-1]"),
    "one key for all classes": ("stratified-bag/", bag_plans.stratified, "word(key, label)", "word(key, 0)"),
    "class shares ignore weights": ("stratified-bag/weighted", bag_plans.stratified, "sum(part) for", "len(part) for"),
    "spare draws to the highest class": ("stratified-bag/tied", bag_plans.apportioned, "range(len(sizes))", "range(len(sizes))[::-1]"),
    "a group drawn twice counts once": ("grouped-bag/", bag_plans.drawn_rows, "for group in units", "for group in set(units)"),
    "ten levels are many": ("many-levels/ten", many_levels.with_safe_categories, "<= FEW_LEVELS", "< FEW_LEVELS"),
    "OOB rows judge the levels": ("many-levels/bag-rows", many_levels.with_safe_categories, "fromkeys(root.draws", "fromkeys(range(len(table.y))"),
    "a fifth alone is too many": ("many-levels/a-fifth", many_levels.levels_predict, "> len(distinct", ">= len(distinct"),
    "a quarter may be alone": ("many-levels/over-a-fifth", many_levels.levels_predict, "if 5 *", "if 4 *"),
    "levels need gain nothing": ("many-levels/barely", many_levels.levels_predict, "Fraction(19, 20)", "1"),
    "levels must gain a tenth": ("many-levels/just", many_levels.levels_predict, "Fraction(19, 20)", "Fraction(9, 10)"),
    "half alone is an identifier": ("many-levels/half", many_levels.is_identifier, "<= n_rows", "< n_rows"),
    "identifiers are always cut": ("many-levels/over-half", many_levels.with_safe_categories, "ignored.add(feature)", "pass"),
    "a trend must be clearer": ("many-levels/clear", many_levels.is_identifier, "Fraction(15,", "Fraction(16,"),
    "a fainter trend will do": ("many-levels/faint", many_levels.is_identifier, "Fraction(15,", "Fraction(14,"),
}  # fmt: skip


def port(fit=reference_reply, capabilities=CAPABILITIES):
    return Implementation("a port", Conventions(), capabilities, fit)


def wrong_fit(function, right, wrong):
    source, names = inspect.getsource(function), dict(function.__globals__)
    assert source.count(right) == 1, right
    exec(source.replace(right, wrong), names)
    right_code, wrong_code = function.__code__, names[function.__name__].__code__

    def fit(request):
        function.__code__ = wrong_code  # only for this reply, since core also judges it
        try:
            return reference_reply(request)
        finally:
            function.__code__ = right_code

    return fit
