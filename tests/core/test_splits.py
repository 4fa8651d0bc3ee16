import math
import random
from dataclasses import asdict, replace
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from reference_bagging.core import impurity, splits
from reference_bagging.core.cuts import midpoint
from reference_bagging.core.exact import rounded
from reference_bagging.core.logarithms import entropy_gains_more
from reference_bagging.core.rules import Rules
from reference_bagging.core.table import Sample, Table, Totals, totals_of
from reference_bagging.oracle.strategies import number_kinds

from .. import brute
from ..strategies import CRITERIA, Case, cases

labels = st.lists(st.integers(0, 2), min_size=1, max_size=9)


def totals(ys):
    return Totals(len(ys), counts=tuple(ys.count(k) for k in range(3)))


def candidate(left, right):
    halves = totals(left), totals(right)
    return splits.Candidate(None, *halves, impurity.gain("entropy", *halves))


def assert_candidates_are_the_brute_forces(case, min_leaf=1):
    root, rules = case.root(), Rules(case.criterion, min_samples_leaf=min_leaf)
    for feature, levels in enumerate(case.levels):
        found = []
        for each in splits.candidates(root, feature, rules):
            cut = asdict(each.cut)
            for side in cut.keys() & {"left_levels", "right_levels"}:
                cut[side] = [levels[code] for code in sorted(cut[side])]
            found.append((rounded(each.gain), cut))
            assert each.left + each.right == totals_of(root)
        expected = brute.candidates(case.criterion, case.draws, feature, min_leaf)
        assert found == [(brute.reported(case.criterion, merit), cut) for merit, cut in expected]


@given(cases(), st.integers(0, 12))
def test_totals_add(case, size):
    """[totals]"""
    root = case.root()
    draws = list(root.draws.items())
    left, right = (totals_of(Sample(root.table, dict(d))) for d in (draws[:size], draws[size:]))
    assert left + right == totals_of(root) == totals_of(root) - Totals()
    assert totals_of(root) - left == right
    assert totals_of(root).draws == len(case.draws)


@given(cases())
def test_impurities_are_their_definitions(case):
    """[rss] [gini] [entropy]"""
    found = impurity.impurity(case.criterion, totals_of(case.root()))
    expected = brute.impurity(case.criterion, [y for _, y in case.draws])
    if case.criterion == "entropy":
        assert float(found) == brute.reported("entropy", expected)
    else:
        assert found == expected


@given(labels, labels, st.sampled_from(["gini", "entropy"]))
def test_gain_is_the_fall_in_impurity(left, right, criterion):
    """[gain]"""
    found = rounded(impurity.gain(criterion, totals(left), totals(right)))
    assert found == brute.reported(criterion, brute.merit(criterion, left, right)) >= 0


@given(labels, labels, labels, labels, st.booleans())
@example([1], [0, 0, 0, 1, 1, 1], [0, 1, 1, 1], [0, 0, 1], False)
@example([0], [0, 1], [0], [0], True)
@example([0], [0], [0], [0, 1], True)
@example([0], [1], [0, 1], [0, 0, 1], True)
@example([0], [1], [0], [0], True)
@example([0], [0], [0], [1], True)
def test_entropy_gains_compare_as_integer_powers(a, b, c, d, blurred):
    """[entropy-order] No small case is too close for logarithms, so some are made to look it."""
    first, second = candidate(a, b), candidate(c, d)
    if blurred:
        first = replace(first, gain=second.gain)
    expected = brute.merit("entropy", a, b) > brute.merit("entropy", c, d)
    assert splits.gains_more(first, second, "entropy") == expected
    assert splits.place_of_best([second, first], "entropy") == expected


def test_every_pair_of_small_cuts_and_of_large_ones_compares_exactly():
    sides = [[0] * a + [1] * b for a, b in [(0, 1), (1, 0), (1, 1), (1, 2), (3, 0), (2, 2)]]
    cuts = [(left, right) for left in sides for right in sides]
    cuts += [([0] * 400 + [1] * ones, [0] + [1] * 400) for ones in (1, 2)]
    merits = [brute.merit("entropy", *cut) for cut in cuts]
    halves = [(totals(left), totals(right)) for left, right in cuts]
    found = [entropy_gains_more(first, second) for first in halves for second in halves]
    assert found == [first > second for first in merits for second in merits]


def test_further_features_are_drawn_one_at_a_time():
    table = Table([[7, row % 2, row] for row in range(8)], [0, 0, 0, 5, 5, 5, 5, 5])
    root = Sample(table, dict.fromkeys(range(8), 1))
    assert splits.best_cut(root, Rules(max_features=1), [0, 1, 2]).cut.feature == 1


@given(st.sampled_from(number_kinds()).flatmap(lambda kind: st.sets(kind, min_size=2, max_size=2)))
@example({-5e-324, 0.0})
@example({-1e-323, 5e-324})
@example({-1.6e308, -1.2e308})
@example({1 + 2**-52, 1 + 2**-51})
def test_a_threshold_is_the_midpoint_and_separates(pair):
    """[threshold]"""
    lower, upper = sorted(pair)
    assert lower <= midpoint(lower, upper) < upper
    assert midpoint(lower, upper).hex() == brute.threshold(lower, upper).hex()


@pytest.mark.parametrize("criterion", CRITERIA)
@given(data=st.data(), min_leaf=st.sampled_from([1, 1, 2, 3]))
def test_every_candidate_is_listed_in_order_with_its_gain(criterion, data, min_leaf):
    """[candidates] [missing] [level-cuts]"""
    assert_candidates_are_the_brute_forces(data.draw(cases([criterion])), min_leaf)


@given(st.sampled_from(CRITERIA), st.data())
def test_ordering_levels_is_as_good_as_trying_every_subset(criterion, data):
    """[level-cuts] [best-split]"""
    target = st.integers(0, 9 if criterion == "squared_error" else 1)
    pairs = data.draw(st.lists(st.tuples(st.sampled_from([*"abcde", None]), target), min_size=6))
    case = Case(
        [[x] for x, _ in pairs], [y for _, y in pairs], criterion, {}, [range(len(pairs))], ""
    )
    every = brute.candidates(criterion, case.draws, 0, every_subset=True)
    best = max((merit for merit, _ in every), default=Fraction(criterion == "entropy"))
    found = splits.best_cut(case.root(), Rules(criterion), [0])
    assert float(found.gain if found else 0) == brute.reported(criterion, best)


@pytest.mark.parametrize(("levels", "count"), [(10, 2**10 - 1), (11, 3 * 11)])
def test_subsets_give_way_to_orderings_above_ten_levels(levels, count):
    X = [[level] for level in [*"abcdefghijk"[:levels], None]]
    y = random.Random(0).sample([0, 1, 2] * 4, len(X))
    case = Case(X, y, "gini", {}, [range(len(X))], "")
    assert len(splits.candidates(case.root(), 0, Rules("gini"))) == count
    assert_candidates_are_the_brute_forces(case)


def test_a_lone_value_is_cut_from_the_missing_ones():
    root = Sample(Table([[1], [math.nan]], [0, 1]), {0: 1, 1: 1})
    assert splits.best_cut(root, Rules(), [0]).cut.threshold == math.inf
