"""Adds to spec/vectors/ any vector described here whose id is new.

It never changes an old one, but checks that the brute force still gives its answers.
"""

import json
import random

from reference_bagging.oracle.conformance.requests import numbered, request_for
from reference_bagging.oracle.conformance.vectors import LEVELS, vector_for

from ..support import ROOT, column
from .vector_answers import expected

RSS, GINI = {"criterion": "squared_error"}, {"criterion": "gini"}
FOUR, TINY = column(1, 2, 3, 4), 2.0**-52
CUT, FIT, OOB = (
    ["threshold", "predictions"],
    ["root", "predictions"],
    ["oob_predictions", "oob_error"],
)
GAINS, SHARES = ["impurity_importance"], ["predictions", "probabilities"]
DRAWN = {"bags": None, "trees": 3}
GAPS = column(1, 2, 3, 4, None, None)
FIRST, RANDOM = {**RSS, "tie_break": "first"}, {**RSS, "tie_break": "random"}

# id: what it hunts, the answers asked for, X, y, settings, and the rest of the request
BY_HAND = {
    "oob-prediction/never-out-of-bag": ("a row without OOB members being scored", OOB, FOUR, [10, 20, 30, 40], RSS, {"bags": [[2, 1, 1, 0], [1, 1, 0, 2]]}),
    "oob-error/no-oob-row": ("an error made up from nothing", OOB, column(1, 2), [3, 5], RSS, {"bags": [[1, 1], [1, 1]]}),
    "vote-share/absent-class": ("class columns that shift when a bag lacks a class", ["probabilities"], column(1, 2, 3), [0, 1, 2], GINI, {"bags": [[1, 2, 0], [1, 0, 2]]}),
    "threshold/sum-overflows": ("a midpoint that overflows", CUT, column(1.2e308, 1.6e308), [0, 1], RSS, {}),
    "threshold/gap-overflows": ("a midpoint that overflows", CUT, column(-1.6e308, 1.6e308), [0, 1], RSS, {}),
    "threshold/rounds-up": ("a midpoint equal to the higher value", CUT, column(1 + TINY, 1 + 2 * TINY), [0, 1], RSS, {}),
    "candidates/billionths": ("a hidden tolerance on x", FIT, column(3e-9, 4e-9), [0, 1], RSS, {}),
    "candidates/unix-times": ("x rounded to float32", FIT, column(1700000001, 1700000002), [0, 1], RSS, {}),
    "candidates/float32-neighbours": ("a hidden tolerance on x", FIT, column(1, 1 + 2**-23), [0, 1], RSS, {}),
    "stop/tiny-step": ("a hidden tolerance on y", FIT, FOUR, [0, 0, 2**-40, 2**-40], RSS, {}),
    "stop/perfect-cut": ("a perfect cut being refused", FIT, FOUR, [0, 0, 1, 1], RSS, {}),
    "stop/small-root": ("a root that ignores the size limit", ["leaves"], column(1, 2, 3), [1, 2, 4], {**RSS, "min_samples_split": 101}, {}),
    "gain/tiny-y": ("a hidden tolerance on y", GAINS, FOUR, [0, 0, 2**-40, 2**-40], RSS, {}),
    "gain/offset": ("cancellation in uncentred sums", FIT + GAINS, FOUR, [1e9, 1e9, 1e9 + 1, 1e9 + 1], RSS, {}),
    "best-split/offset": ("cancellation in uncentred sums", ["root"], column(1, 2, 3), [1e8, 1e8, 1e8 + 1], {**RSS, "min_samples_split": 3}, {}),
    "best-split/tied-x-order": ("cuts tried only where sorted labels change", ["root"], column(1, 1, 1, 2), [1, 1, 0, 0], GINI, {}),
    "best-split/four-ties": ("a cut outside the four tied ones", ["root"], [[x, x] for x in (1, 2, 3, 4)], [0, 1, 1, 0], GINI, {}),
    "best-split/xor": ("a cut of zero gain being refused", ["predictions"], [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], GINI, {}),
    "leaf/constant": ("a mean rounded twice", ["leaves", "predictions"], column(1, 2, 3), [0.1] * 3, RSS, {}),
    "mean/order": ("a sum that depends on the members' order", ["predictions"], column(1, 2, 3), [1e16, 1, -1e16], RSS, {"bags": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}),
    "vote/tie": ("a tie that does not go to the lowest class", ["predictions"], column(1, 2), [1, 0], GINI, {"bags": [[1, 0], [0, 1]]}),
    "soft-vote/against-hard": ("hard votes passed off as soft", SHARES, column(1, 1), [0, 1], GINI, {"bags": [[3, 2], [3, 2], [0, 5]], "voting": "soft"}),
    "feature-draw/constant": ("a constant feature using up the draw", FIT, [[7, 1], [7, 2]], [0, 1], {**GINI, "max_features": 1}, {}),
    "impurity-importance/no-split": ("a tree without a cut spoiling the mean", GAINS, [[x, 5] for x in (1, 2, 3, 4)], [0, 0, 1, 1], GINI, {"bags": [[2, 2, 0, 0], [1, 1, 1, 1]]}),
    "missing/right": ("missing rows sent a fixed way", FIT, GAPS, [0, 0, 8, 8, 8, 8], RSS, {}),
    "missing/left": ("missing rows sent a fixed way", FIT, GAPS, [0, 0, 8, 8, 0, 0], RSS, {}),
    "missing/alone": ("no cut of missing against present", FIT, GAPS, [0, 0, 0, 0, 8, 8], RSS, {}),
    "level-cuts/recoded": ("levels renumbered at predict", ["predictions"], column("blue", "green", "red"), [1, 2, 3], RSS, {"X_new": [["red"]]}),
    "grow/deep-chain": ("a hidden depth limit", ["predictions"], column(*range(7)), [0, 1] * 3 + [0], GINI, {}),
    "leaf-budget/exact-gains": ("a budget spent by rounded gains", ["predictions"], column(0, 1, 2, 3), [0, 1e-200, 1e-199, 1.2e-199], {**RSS, "max_leaf_nodes": 3}, {}),
    "leaf-budget/exact-gains-mirrored": ("a budget spent by rounded gains", ["predictions"], column(0, 1, 2, 3), [0, 2e-200, 1e-199, 1.1e-199], {**RSS, "max_leaf_nodes": 3}, {}),
    "candidates/last-cut": ("the last cut never being tried", FIT, FOUR, [0, 0, 0, 1], GINI, {}),
    "candidates/first-cut": ("the first cut never being tried", FIT, FOUR, [1, 0, 0, 0], GINI, {}),
    "candidates/skipped-rows": ("rows that go uncounted while a side is too small", ["root"], column(1, 2, 3, 4, 5, 6), [1, 0, 1, 1, 0, 0], {**GINI, "min_samples_leaf": 2}, {}),
    "vote-share/class-without-rows": ("classes renumbered when one has no row", SHARES, column(1, 2), [0, 2], GINI, {}),
    "level-cuts/all-missing": ("a category that training leaves empty", ["leaves", "predictions"], column(None, None), [1, 3], RSS, {"X_new": column("a", None)}),
    "level-cuts/level-without-rows": ("levels renumbered when one has no row", ["predictions"], column("b", "c", "c"), [1, 5, 5], RSS, {"X_new": column("a", "b", "c")}),
    # A request with `tie_break` is held to the bit.
    "tie-break/first-among-drawn": ("ties among m features going by draw order", ["trees"], [[0, 0, 0], [1, 1, 1]], [0, 1], {**FIRST, "max_features": 2}, {"seed": "1"}),
    "feature-draw/one-more": ("a redraw that takes all remaining features", ["trees"], [[0, 0, 0], [0, 1, 0], [0, 1, 1]], [0, 0, 1], {**RANDOM, "max_features": 1}, {"seed": "7"}),
    "permutation-importance/full-bag": ("a member without OOB rows counted in the mean", ["permutation_importance"], column(1, 2, 3, 4, 5, 6), [0, 0, 1, 4, 9, 9], RANDOM, {"bags": [[1] * 6, [3, 0, 0, 0, 0, 3]]}),
    "permutation-importance/undefined": ("an importance made up from no OOB rows", ["permutation_importance"], [[1, 5], [2, 6]], [0, 1], RANDOM, {}),
    "weighted-bag/common-factor": ("weights not reduced to lowest terms", ["bags"], FOUR, [1, 2, 3, 4], RANDOM, {**DRAWN, "weights": [6.0, 0.0, 18.0, 12.0]}),
    "stratified-bag/tied-remainders": ("a spare draw that misses the lowest class", ["bags"], column(*range(6)), [2, 1, 0] * 2, {**GINI, "tie_break": "random", "draws": 4}, {**DRAWN, "stratify": True}),
}  # fmt: skip

VALUES = {
    "small": lambda rng: rng.randrange(12) / 4,
    "tied": lambda rng: rng.randrange(3),
    "tenths": lambda rng: rng.randrange(-30, 30) / 10,
    "offset": lambda rng: 2.0**30 + rng.randrange(6),
    "tiny": lambda rng: rng.randrange(6) * 2.0**-40,
    "adjacent": lambda rng: 1 + rng.randrange(5) * TINY,
    "subnormal": lambda rng: rng.randrange(-3, 4) * 5e-324,
    "huge": lambda rng: rng.choice([-1, 1]) * (1.2e308 + rng.randrange(5) * 1e307),
    "gaps": lambda rng: rng.choice([None, None, 0, 1, 2, 3, 4]),
    "mostly zero": lambda rng: rng.choice([0, 0, 0, 0, 0, 0, 1, 2]),
    "levels": lambda rng: rng.choice("abcde"),
    "levels and gaps": lambda rng: rng.choice([None, *"abcd"]),
}

# id: how many, what they hunt, the answers asked for, and the recipe
FAMILIES = {
    "rss/plain": (24, "a wrong criterion or a missed cut", ["root"], {}),
    "gini/plain": (24, "a wrong criterion or a missed cut", ["root"], {"criterion": "gini"}),
    "entropy/plain": (24, "Gini in place of entropy", ["root"], {"criterion": "entropy", "rows": 12}),
    "candidates/tied-x": (24, "cuts between equal values", FIT, {"x": "tied", "criterion": "any"}),
    "candidates/tiny-x": (10, "a hidden tolerance on x", FIT, {"x": "tiny"}),
    "candidates/leaf-size": (20, "a leaf limit off by one", FIT, {"criterion": "any", "min_samples_leaf": (2, 3)}),
    "best-split/offset-y": (16, "cancellation in uncentred sums", ["root"], {"y": "offset"}),
    "best-split/huge-y": (8, "sums that overflow", ["root"], {"y": "huge"}),
    "best-split/decimals": (12, "rounding that picks the cut", ["root"], {"x": "tenths", "y": "tenths"}),
    "stop/tiny-y": (10, "a hidden tolerance on y", FIT, {"y": "tiny"}),
    "stop/depth": (14, "a depth limit off by one", FIT, {"criterion": "any", "max_depth": (1, 2)}),
    "stop/size": (14, "a size limit off by one", FIT, {"criterion": "any", "min_samples_split": (3, 6)}),
    "stop/size-in-draws": (10, "sizes that count rows", FIT, {"bags": 1, "min_samples_split": (3, 6)}),
    "threshold/plain": (10, "a threshold off the midpoint", CUT, {}),
    "threshold/adjacent": (10, "a midpoint equal to the higher value", CUT, {"x": "adjacent"}),
    "threshold/subnormal": (8, "a midpoint that underflows", CUT, {"x": "subnormal"}),
    "threshold/huge": (8, "a midpoint that overflows", CUT, {"x": "huge"}),
    "route/on-threshold": (14, "< in place of <=", ["predictions"], {"x": "tied", "new": True}),
    "leaf-budget/order": (16, "leaves cut in the wrong order", ["predictions", "leaves"], {"rows": 10, "max_leaf_nodes": (3, 4)}),
    "bag/counts": (24, "counts being ignored", FIT, {"bags": 1, "criterion": "any"}),
    "mean/forest": (16, "a wrong average", ["predictions"], {"bags": 3}),
    "vote/forest": (16, "soft votes passed off as hard", ["predictions"], {"bags": 3, "criterion": "gini", "x": "tied", "voting": "hard"}),
    "vote-share/forest": (10, "misaligned classes", SHARES, {"bags": 3, "criterion": "gini", "voting": "hard"}),
    "soft-vote/forest": (14, "hard votes passed off as soft", SHARES, {"bags": 3, "criterion": "gini", "x": "tied", "voting": "soft"}),
    "oob-error/numbers": (18, "in-bag rows leaking into the estimate", OOB, {"bags": 3}),
    "oob-error/classes": (12, "in-bag rows leaking into the estimate", OOB, {"bags": 3, "criterion": "gini"}),
    "impurity-importance/forest": (20, "gains weighted or averaged wrongly", GAINS, {"bags": 2, "criterion": "any"}),
    "missing/sides": (24, "missing rows tried on one side only", FIT, {"x": "gaps", "criterion": "any"}),
    "missing/unseen": (8, "the wrong side for a gap that training never had", ["predictions"], {"new": True, "new gaps": True}),
    "level-cuts/subsets": (24, "levels cut like numbers", FIT, {"x": "levels", "criterion": "any"}),
    "level-cuts/gaps": (10, "missing not treated as a level", FIT, {"x": "levels and gaps", "criterion": "any", "bags": 1}),
}  # fmt: skip

EVERYTHING = ["bags", "trees", "predictions", *OOB, *GAINS, "permutation_importance"]
BAGGED = ["bags", "trees", "predictions", "oob_predictions"]
FEW = {"rows": 12, "columns": 6, "criterion": "any"}  # a node draws only a few of these columns
PLANNED = {"rows": 12, "criterion": "any"}
STRATIFIED = {"rows": 12, "criterion": "gini", "stratify": True}
SEEDED = {
    "bootstrap/seeded": (12, "another generator or key", ["bags"], {"rows": 12}),
    "subsample/seeded": (10, "another shuffle", ["bags"], {"rows": 12, "sampling": "subsample", "draws": (2, 4)}),
    "tie-break/first": (12, "another order among tied cuts", ["trees"], {"x": "tied", "criterion": "any", "tie_break": "first"}),
    "tie-break/random": (12, "another order among tied cuts", ["trees"], {"x": "tied", "criterion": "any"}),
    "feature-order/seeded": (16, "feature draws not keyed by the node's path", ["trees"], {"columns": 5, "criterion": "any", "max_features": (1, 3)}),
    "leaf-budget/numbering": (8, "nodes numbered in another order", ["trees"], {"rows": 10, "max_leaf_nodes": (3, 5)}),
    "level-cuts/seeded": (10, "another order among tied subsets", EVERYTHING, {"x": "levels and gaps", "criterion": "any"}),
    "missing/seeded": (8, "another order among tied sides", EVERYTHING, {"x": "gaps", "criterion": "any"}),
    "round-once/seeded": (12, "a figure rounded more than once", [*EVERYTHING, "explained"], {"x": "tenths", "y": "tenths"}),
    "permutation-importance/seeded": (12, "another permutation", EVERYTHING, {"rows": 12, "criterion": "any"}),
    "tie-break/first-drawn": (16, "ties among m features going by draw order", ["trees"], {**FEW, "x": "tied", "max_features": (2, 4), "tie_break": "first"}),
    "tie-break/random-drawn": (10, "ties among m features going by their numbers", ["trees"], {**FEW, "x": "tied", "max_features": (2, 4)}),
    "feature-draw/redraws": (16, "a redraw of another size", ["trees"], {**FEW, "x": "mostly zero", "max_features": (1, 2)}),
    "feature-draw/redraws-first": (8, "a redraw in order of number", ["trees"], {**FEW, "x": "mostly zero", "max_features": (1, 2), "tie_break": "first"}),
    "feature-draw/leaf-size": (10, "no redraw when every cut leaves a side too small", ["trees"], {**FEW, "x": "mostly zero", "max_features": (1, 2), "min_samples_leaf": (2, 3)}),
    "feature-draw/gaps": (8, "one value and gaps taken for a constant", ["trees"], {**FEW, "x": "gaps", "max_features": (1, 2)}),
    "feature-draw/levels": (8, "categories drawn in another way", ["trees"], {**FEW, "x": "levels and gaps", "max_features": (1, 3)}),
    "feature-order/leaf-budget": (10, "draws that depend on the order of growth", ["trees"], {**FEW, "max_features": (1, 3), "max_leaf_nodes": (3, 5)}),
    "feature-order/forest": (8, "any figure of a random forest", EVERYTHING, {**FEW, "max_features": (1, 4)}),
    "weighted-bag/counts": (8, "another walk along the weights", BAGGED, {**PLANNED, "weights": [0, 1, 2, 3, 7]}),
    "weighted-bag/fractions": (8, "weights added up in floats, or a draw from one word", BAGGED, {**PLANNED, "weights": [0, 0.1, 0.7, 1e-30, 3e9]}),
    "stratified-bag/seeded": (8, "other shares or other keys for the classes", BAGGED, {**STRATIFIED, "draws": (3, 5)}),
    "stratified-bag/subsample": (6, "other shares or other keys for the classes", BAGGED, {**STRATIFIED, "sampling": "subsample", "draws": (3, 5)}),
    "stratified-bag/weighted": (6, "shares by rows and not by weight", BAGGED, {**STRATIFIED, "weights": [0, 0.5, 1, 2, 6]}),
    "grouped-bag/seeded": (8, "a group drawn in part, or too many draws", BAGGED, {**PLANNED, "groups": True}),
    "grouped-bag/subsample": (4, "a group drawn in part, or twice", BAGGED, {**PLANNED, "groups": True, "sampling": "subsample", "draws": (1, 2)}),
    "grouped-bag/weighted": (4, "a group's weight added up over its rows", BAGGED, {**PLANNED, "groups": True, "weights": [0.5, 1, 2, 6]}),
    "grouped-bag/stratified": (4, "shares by rows and not by groups", BAGGED, {**STRATIFIED, "groups": True}),
}  # fmt: skip


# Rules that small random tables never reach. id: what it hunts, and the recipe
RARE = {
    "level-cuts/ten-levels": ("fewer subsets than 10 levels call for", {"levels": 10}),
    "level-cuts/ten-and-gaps": ("missing counted towards the 10 levels", {"levels": 10, "gaps": True}),
    "level-cuts/eleven-levels": ("subsets tried past 10 levels", {"levels": 11}),
    "level-cuts/class-orders": ("class orders tried in another sequence", {"levels": 12, "classes": 3, "each": 1}),
}  # fmt: skip


def many_levels(rng, levels, gaps=False, classes=8, each=3):
    cells = [*"abcdefghijkl"[:levels], *[None] * gaps] * each
    y = rng.sample([*range(classes)] * len(cells), len(cells))
    return column(*cells), [sorted(set(y)).index(label) for label in y], {**GINI, "max_depth": 1}


def rare():
    """(id, what it hunts, answers, X, y, settings)"""
    for family, (hunts, recipe) in RARE.items():
        for name in (f"{family}-{number:02}" for number in range(1, 5)):
            yield name, hunts, ["trees"], *many_levels(random.Random(name), **recipe)
    chain = [[x, x] for x in range(72)], [4.0**-x for x in range(72)]
    yield "feature-order/past-depth-64", "a path cut to 64 bits", ["trees"], *chain, RSS
    huge = column(1, 2), [-1e308, 1e308]
    yield "impurity-importance/infinite", "an overflow hidden", GAINS, *huge, RSS
    for name in (f"level-cuts/node-levels-{number:02}" for number in range(1, 5)):
        X, y, settings = many_levels(random.Random(name), 10)
        X = [[*x, 0] for x in X] + [
            [level, 1] for level in "abcdefghijk"
        ]  # the root cuts these off
        y += [max(y) + 1] * 11
        hunts = "the table's levels counted towards the 10, and not the node's"
        yield name, hunts, ["trees"], X, y, {**settings, "max_depth": 2}


def trusted_levels():
    """(id, what it hunts, request), for the rule on categories of many levels."""
    settings = {**RANDOM, "many_levels": "auto", "max_depth": 2}
    names = "abcdefghijklmnopqrstuvwxyz"

    def table(sizes, effect=9):
        """Odd levels are high, which no threshold finds; 0, 1, 0, ... within a level is noise."""
        rows = [(k, i) for k, size in enumerate(sizes) for i in range(size)]
        return [[names[k]] for k, _ in rows], [effect * (k % 2) + i % 2 for k, i in rows]

    def serial_numbers(step):
        """Sixteen rows with a level each, whose later half is higher by `step`."""
        return column(*names[:16]), [k % 2 + step * (k >= 8) for k in range(16)]

    by_hand = {
        "ten": ("the rule applied to 10 levels", table([1] * 10), {}),
        "eleven": ("the rule not applied to 11 levels", table([1] * 11), {}),
        "ten-present": ("declared levels counted", table([1] * 10), {"levels": [[*names[:11]]]}),
        "a-fifth-alone": ("< in place of <=", table([2] * 10 + [1] * 5), {}),
        "over-a-fifth-alone": ("another limit on lone rows", table([2] * 11 + [1] * 6), {}),
        "lone-rows-drawn-twice": ("draws counted, and not rows", table([1] * 11), {"bags": [[2] * 11]}),
        "bag-rows-only": ("OOB rows having a say", table([2] * 11), {"bags": [[1, 0] * 11]}),
        "just-predictive": ("another limit on the error", table([2] * 12, 1.375), {}),
        "barely-predictive": ("another limit on the error", table([2] * 12, 1.34375), {}),
        "half-alone": ("< in place of <=", table([2] * 4 + [1] * 8), {}),
        "over-half-alone": ("another limit for an identifier", table([2] * 4 + [1] * 9), {}),
        "clear-trend": ("an identifier with a trend being ignored", serial_numbers(20 / 32), {}),
        "faint-trend": ("a trend within chance being trusted", serial_numbers(19 / 32), {}),
    }  # fmt: skip
    for name, (hunts, (X, y), rest) in by_hand.items():
        yield f"many-levels/{name}", hunts, request_for(X, y, settings, **rest)
    for name in (f"many-levels/seeded-{number:02}" for number in range(1, 13)):
        rng = random.Random(name)
        codes, signal = [*range(11)] * 4, rng.choice([0.2, 0.5, 0.9])
        X = [[names[k], rng.randrange(3)] for k in codes] + [[None, 0]] * rng.choice([0, 3])
        y = [k % 3 if rng.random() < signal else rng.randrange(3) for k in codes]
        y += [1] * (len(X) - len(y))
        rules = {**settings, "criterion": rng.choice(["squared_error", "gini"]), "max_depth": 1}
        yield name, "one choice for all the trees", request_for(X, y, rules, **DRAWN)


def bag_plan(rng, recipe, y):
    plan, units = {}, range(len(y))
    if "stratify" in recipe:
        plan["stratify"] = True
    if "groups" in recipe:
        names = [(rng.randrange(4), label if plan else 0) for label in y]
        units = plan["groups"] = numbered(names)
    if "weights" in recipe:
        weights = [1.0, *map(float, rng.choices(recipe["weights"], k=len(y)))]
        plan["weights"] = [weights[unit] for unit in units]
    return plan


def generated(rng, recipe, seeded):
    n, p = rng.randint(5, recipe.get("rows", 8)), recipe.get("columns", rng.randint(1, 3))
    settings = {"criterion": recipe.get("criterion", "squared_error")}
    if settings["criterion"] == "any":
        settings["criterion"] = rng.choice(
            ["squared_error", "squared_error", "gini", "gini", "entropy"]
        )
    settings.update(
        {name: rng.randint(*span) for name, span in recipe.items() if isinstance(span, tuple)}
    )
    settings.update({name: recipe[name] for name in ("sampling", "tie_break") if name in recipe})
    X = [[VALUES[recipe.get("x", "small")](rng) for _ in range(p)] for _ in range(n)]
    y, rest = [VALUES[recipe.get("y", "small")](rng) for _ in range(n)], {}
    if settings["criterion"] != "squared_error":
        y = rng.sample([0, 1, rng.choice([1, 2])] * 4, n)
        y = [sorted(set(y)).index(label) for label in y]
        rest["voting"] = recipe.get("voting") or rng.choice(["hard", "soft" if seeded else "hard"])
    if seeded:
        settings.setdefault("tie_break", "random")
        rest.update(bags=None, trees=3, seed=str(rng.choice([0, 1, rng.getrandbits(64)])))
        rest.update(bag_plan(rng, recipe, y))
    elif "bags" in recipe:
        samples = [rng.choices(range(n), k=n) for _ in range(recipe["bags"])]
        rest["bags"] = [[rows.count(i) for i in range(n)] for rows in samples]
    if "new" in recipe:
        cells = [0, 0.5, 1, 1.5, 2] + [None] * 4 * ("new gaps" in recipe)
        rest["X_new"] = [rng.choices(cells, k=p) for _ in range(6)]
    return request_for(X, y, settings, **rest)


def vector(name, hunts, answers, request):
    made = vector_for(request, answers)
    if (found := expected(request, made["level"], answers)) is None:
        return None
    if len(request["bags"] or ()) == 1 and "probabilities" not in answers:  # one tree has no vote
        made["needs"] = [need for need in made["needs"] if need not in ("hard", "soft")]
    head = {"id": name, "level": made["level"], "equation": name.partition("/")[0], "hunts": hunts}
    return {**head, **made, "assumes": found[1], "expected": found[0]}


def described():
    for name, (hunts, answers, X, y, settings, rest) in BY_HAND.items():
        yield vector(name, hunts, answers, request_for(X, y, settings, **rest))
    for family, (count, hunts, answers, recipe) in {**FAMILIES, **SEEDED}.items():
        for name in (f"{family}-{number:02}" for number in range(1, count + 1)):
            rng, made = random.Random(name), None
            while not made:
                made = vector(name, hunts, answers, generated(rng, recipe, family in SEEDED))
            yield made
    for name, hunts, answers, X, y, settings in rare():
        every_row = {**settings, "tie_break": "random", "sampling": "subsample", "draws": len(y)}
        yield vector(name, hunts, answers, request_for(X, y, every_row, bags=None, trees=1))
    for name, hunts, request in trusted_levels():
        yield vector(name, hunts, ["trees", "predictions"], request)


if __name__ == "__main__":
    vectors = list(described())
    for level in LEVELS:
        with open(ROOT / "spec" / "vectors" / f"{level}.jsonl", "a+") as file:
            file.seek(0)
            old = {stored["id"]: stored for stored in map(json.loads, file)}
            for made in vectors:
                stored = old.get(made["id"], made)
                for part in "input", "expected", "assumes":
                    assert stored[part] == made[part], (made["id"], part)
            new = [made for made in vectors if made["level"] == level and made["id"] not in old]
            file.writelines(json.dumps(made, separators=(",", ":")) + "\n" for made in new)
