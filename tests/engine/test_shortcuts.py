"""One property for each lemma of spec/shortcuts.md.

Most of them lower the engine's size limits, so that a small table takes one shortcut, and compare
the result with core's. Each also checks that some of its tables did reach that shortcut.
"""

import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import product
from operator import mul
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_bagging.core import impurity, many_levels, randomness, tree
from reference_bagging.core.rules import Rules
from reference_bagging.core.table import Sample, Table, totals_of
from reference_bagging.engine import (
    api,
    bins,
    blocks,
    categories,
    class_ladders,
    direct_classes,
    direct_numbers,
    draws,
    growth,
    ladders,
    lanes,
    level_screen,
    masks,
    number_ladders,
    orders,
    prediction,
    routing,
    scans,
    screening,
    small,
    sums,
    tracks,
)

from ..strategies import doubles, keys
from .generate import (
    Case,
    check,
    check_growth,
    check_oob,
    check_permutation,
    check_prediction,
    lowered,
    random_case,
    same,
)

few = settings(max_examples=12)
NO_IDEAL = {(growth, "IDEAL_ROWS"): 0}
SEARCH = {**NO_IDEAL, (direct_classes, "MOST_VISITS"): 0, (direct_numbers, "MOST_ROWS"): 0}
LADDERS = {**SEARCH, (ladders, "FEWEST_TRACKS"): 1}
MASKS = {(routing, "ROWS_A_BRANCH"): 0, (routing, "TREES_A_FEATURE"): 0}
NO_BLOCKS = {**SEARCH, (blocks, "BLOCK_ROWS"): 0}


def check_through(owner, name, seed, limits, how=check_growth):
    """Hold to core the first case, from this seed on, that calls `owner.name`."""
    for attempt in range(300):
        case = replace(random_case(seed + attempt, sizes=(6, 12, 24)), limits=limits)
        spying = patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))
        with spying as spy, lowered(case.limits):
            prepared = api.prepare(case.table)
            grown = [api.grow(prepared, bag, case.rules, case.key) for bag in case.bags]
            if how is not check_growth:
                how(case, list(map(api.unpack, grown)))
        if spy.called:
            return check(case, how)
    raise AssertionError(f"no case reached {name}")


@given(
    keys,
    st.lists(st.integers(1, 2**64 - 1) | st.integers(1, 2**130), min_size=1),
    st.integers(1, 20),
)
def test_lanes_give_the_generators_words(key, paths, p):
    """[word-lanes]"""
    assert list(draws.words(key, 15 * p)) == [randomness.word(key, i) for i in range(15 * p)]
    for path, known in zip(paths, draws.first_features(key, paths, p, 1 + key % p)):
        later = draws.lazily_drawn(draws.node_key(key, path), known, list(range(p)), p)
        assert [*known, *later] == randomness.feature_order(key, p, path)


@few
@given(keys, st.sampled_from([1, 3, 256]))
def test_leaves_cut_in_any_order(seed, most):
    """[waves] The most leaves in a wave decides which leaves are cut first."""
    case = random_case(seed, sizes=(40,))
    rules = replace(case.rules, max_depth=None, max_leaf_nodes=None)
    check(replace(case, rules=rules, limits={(draws, "MOST_LANES"): most}), check_growth)


@settings(max_examples=30)
@given(keys)
def test_one_integer_gives_the_exact_gain(seed):
    """[packed-totals]"""
    case = random_case(seed, sizes=(2, 5, 9))
    table, criterion, rng = case.table, case.rules.criterion, random.Random(seed)
    measure = api.prepare(table).measures[criterion]
    sides = [{row: rng.randint(1, 9) for row in range(start, len(table.y), 2)} for start in (0, 1)]
    left, right = (sum(measure.units[row] * w for row, w in side.items()) for side in sides)
    expected = impurity.gain(criterion, *[totals_of(Sample(table, side)) for side in sides])
    assert Fraction(*measure.ratio(left, left + right)) == expected


@few
@given(keys)
def test_orders_handed_down(seed):
    """[sort-once]"""
    limits = {**NO_BLOCKS, (screening, "HAND_DOWN"): 99, (ladders, "MOST_BYTES"): 0}
    check_through(orders.Sorter, "lines", seed, limits)


@few
@given(keys)
def test_a_tail_left_out(seed):
    """[tail]"""
    limits = {**SEARCH, (tracks, "TAIL_SHARE"): 0, (tracks, "SPARSE_SHARE"): 1}
    limits.update({(blocks, "BLOCK_ROWS"): 5, (ladders, "MOST_BYTES"): 0})
    check_through(scans, "totalled", seed, limits)


@few
@given(keys)
def test_rows_as_bytes(seed):
    """[byte-rows]"""
    check_through(orders.Sorter, "sorted_rows", seed, {**SEARCH, (blocks, "BLOCK_ROWS"): 8})


def test_a_blocks_dense_order_keeps_its_tail():
    rng = random.Random(0)
    X = [[max(0.3, rng.random()), rng.random()] for _ in range(60)]
    table = Table(X, [a + b + rng.random() for a, b in X])
    limits = {(blocks, "BLOCK_ROWS"): 40, (screening, "FEWEST_LANES"): 0}
    check(Case(table, [[1] * 60], Rules(), 0, "mean", X, limits), check_growth)


def test_trees_with_other_rules_can_share_a_short_table():
    """The first tree leaves out the first column's tail, and the second needs it for lanes."""
    rng = random.Random(0)
    X = [[max(0.8, rng.random()), *rng.choices([0, 1, 2], k=5)] for _ in range(120)]
    table, bag = Table(X, [rng.randrange(2) for _ in X], 2), [1] * 120
    prepared = api.prepare(table)
    limits = {**SEARCH, (screening, "FEWEST_LANES"): 0, (ladders, "FEW_VALUES_BY_CLASS"): 0}
    for rules in Rules("gini"), Rules("gini", max_features=2):
        with lowered(limits):
            found = api.unpack(api.grow(prepared, bag, rules, 0))
        assert found == tree.grow(table, bag, rules, 0)


@few
@given(keys, st.sampled_from(["scan_numbers", "scan_gini", "scan_entropy"]), st.booleans())
def test_floats_drop_no_winner(seed, scan, in_lists):
    """[screen]"""
    limits = {**NO_BLOCKS, (bins, "FEW_PLACES"): 0, (bins, "ROWS_A_STEP"): 99}
    check_through(screening, scan, seed, limits if in_lists else SEARCH)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_lowest_cut_wins_where_all_gain_nothing(criterion):
    table = Table([[float(row // 2)] for row in range(600)], [0, 1] * 300, n_classes=2)
    packed = api.grow(api.prepare(table), [1] * 600, Rules(criterion, max_depth=1), 0)
    assert api.unpack(packed)[0].cut.threshold == 0.5


@few
@given(keys, st.sampled_from(["screen_numbers", "screen_classes"]))
def test_scores_drop_no_winner(seed, screen):
    """[lane-screen]"""
    check_through(lanes, screen, seed, {**SEARCH, (screening, "FEWEST_LANES"): 0})


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_lanes_count_more_draws_than_a_byte_holds(n_classes):
    """On noise many cuts are close, so a side miscounted by one draw changes the winner."""
    rng, rules = random.Random(0), Rules("gini" if n_classes else "squared_error", max_depth=1)
    for _ in range(25):
        X = [[rng.random() for _ in range(3)] for _ in range(30)]
        y = [rng.randrange(n_classes) if n_classes else rng.random() for _ in X]
        table, bag = Table(X, y, n_classes), [rng.randint(5, 15 if n_classes else 50) for _ in X]
        with lowered({(screening, "FEWEST_LANES"): 0}):
            found = api.unpack(api.grow(api.prepare(table), bag, rules, 0))
        assert found == tree.grow(table, bag, rules, 0)


def test_rounding_for_lanes_drops_no_winner():
    """Targets that are almost whole numbers give many cuts almost the same gain."""
    rng = random.Random(0)
    for _ in range(40):
        X = [[rng.random() for _ in range(4)] for _ in range(14)]
        table = Table(X, [rng.randrange(3) + rng.random() / 1e9 for _ in X])
        limits = {**SEARCH, (screening, "FEWEST_LANES"): 0}
        check(Case(table, [[1] * 14], Rules(), 0, "mean", X, limits), check_growth)


@few
@given(keys)
def test_halving_drops_no_winner(seed):
    """[stretch-bound]"""
    limits = {**NO_BLOCKS, (bins, "ROWS_A_STEP"): 2.0**-99}
    check_through(bins.Halver, "screen", seed, limits)


@settings(max_examples=60)
@given(keys, st.sampled_from([0, 2, 3]))
def test_chords_drop_no_winner(seed, n_classes):
    """[chord-bound] On noise the bound drops most stretches, and many cuts are nearly the best."""
    rng = random.Random(seed)
    X = [[rng.random(), float(rng.randrange(40))] for _ in range(70)]
    y = [rng.randrange(n_classes) if n_classes else rng.expovariate(1) for _ in X]
    criterion, fewest = "gini" if n_classes else "squared_error", rng.choice([1, 1, 12])
    rules, bag = Rules(criterion, 1, min_samples_leaf=fewest), [rng.randint(1, 3) for _ in X]
    limits = {**NO_BLOCKS, (bins, "FEW_PLACES"): 0, (bins, "ROWS_A_STEP"): 2}
    limits[bins, "FEWEST_TO_SHARE"] = rng.choice([0, 99])
    check(Case(Table(X, y, n_classes), [bag], rules, 0, "", X, limits), check_growth)


@settings(max_examples=40)
@given(keys, st.sampled_from(["opened", "less"]), st.sampled_from([0, 4]))
def test_bins_drop_no_winner(seed, method, fewest):
    """[bins]"""
    limits = {**NO_BLOCKS, (bins, "FEWEST_TO_SHARE"): fewest, (bins, "MOST_BINS"): 4}
    check_through(bins.Halver, method, seed, limits)


@few
@given(keys)
def test_ladders_drop_no_winner(seed):
    """[ladders]"""
    check_through(number_ladders, "contender_at", seed, LADDERS)


@settings(max_examples=30)
@given(keys)
def test_counts_on_ladders_drop_no_winner(seed):
    """[class-ladders]"""
    check_through(class_ladders, "leading_counts", seed, LADDERS)


@few
@given(keys)
def test_estimates_drop_no_winning_subset(seed):
    """[stretch-bound]"""
    check_through(categories, "leading", seed, {(categories, "FEWEST_TO_SCREEN"): 2})


def test_rounded_entropy_terms_break_no_tie():
    """The cuts after one row and after four tie exactly, through different logarithms."""
    X, y = [[float(row)] for row in range(7)], [0, 1, 0, 0, 1, 1, 0]
    check(Case(Table(X, y, 2), [[1] * 7], Rules("entropy"), 0, "", X, SEARCH), check_growth)


@pytest.mark.parametrize(
    ("criterion", "n_levels", "y"),
    [
        ("gini", 12, [2, 1, 0, 1, 2, 2, 2, 2, 2, 2, 0, 2, 1, 0, 2, 1]),
        ("entropy", 5, [3, 1, 6, 3, 3, 1, 1]),
    ],
)
def test_rounding_among_levels_breaks_no_tie(criterion, n_levels, y):
    """Without their slack, the estimates pick a later one of two equally good subsets."""
    X = [[float(row % n_levels)] for row in range(len(y))]
    table, rules = Table(X, y, max(y) + 1, frozenset([0])), Rules(criterion, many_levels="subsets")
    check(Case(table, [[1] * len(X)], rules, 0, "", X, SEARCH), check_growth)


def test_rounding_on_class_ladders_breaks_no_tie():
    """With a class for each row all cuts tie, but their estimates round differently."""
    rng = random.Random(0)
    X = [[float(rng.randrange(6)) for _ in range(4)] for _ in range(12)]
    check(
        Case(Table(X, list(range(12)), 12), [[1] * 12], Rules("gini"), 0, "", X, SEARCH),
        check_growth,
    )


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("most", [255, 256, 65_535, 65_536])
def test_a_class_cannot_overflow_its_lane(most, criterion):
    """The rows of the largest class all come before every cut."""
    X = [[0.0, 0.0, 0.0], [1.0, 2.0, 1.0], [2.0, 1.0, 1.0], [0.0, 1.0, 2.0]]
    table, bag = Table(X, [0, 1, 2, 1], 3), [most, 9, 8, 7]
    check(Case(table, [bag], Rules(criterion), 0, "", X, SEARCH), check_growth)


@few
@given(keys, st.sampled_from([number_ladders.Histogram, class_ladders.ClassHistogram]))
def test_sums_handed_down(seed, histogram):
    """[ladders]"""
    check_through(histogram, "less", seed, {**LADDERS, (screening, "ROWS_TO_SUBTRACT"): 0})


@few
@given(keys, st.sampled_from([SEARCH, NO_IDEAL]))
def test_no_winning_category_is_passed_over(seed, limits):
    """[level-estimate]"""
    check_through(level_screen, "best_over_levels", seed, limits)


@settings(max_examples=40)
@given(keys, st.sampled_from([1, 2]), st.sampled_from([0.1, 1e-13]))
def test_rounding_never_picks_a_subset(seed, m, step):
    """[level-estimate] The levels' means, or their cuts' gains, differ in their last bits."""
    rng = random.Random(seed)
    X = [[float(rng.randrange(5)), float(rng.randrange(5))] for _ in range(9)]
    y = [rng.randrange(2) + step * rng.randrange(3) for _ in X]
    table, rules = Table(X, y, 0, frozenset([0, 1])), Rules(max_features=m)
    check(Case(table, [[1] * 9], rules, seed, "mean", X, NO_IDEAL), check_growth)


@few
@given(keys, st.sampled_from(["varying_lines", "contenders"]))
def test_a_small_node_sorts_its_own_rows(seed, method):
    """[screen]"""
    check_through(direct_numbers.DirectNumbers, method, seed, NO_IDEAL)


@settings(max_examples=60)
@given(
    keys,
    st.sampled_from([direct_classes.TwoClasses, direct_classes.ManyClasses]),
    st.sampled_from(["slide", "score"]),
)
def test_doubles_decide_a_small_node(seed, scores, method):
    """[small-counts]"""
    check_through(scores, method, seed, {})


@given(st.lists(st.integers(1, 5), min_size=3, max_size=4))
def test_no_division_scores_more_than_the_largest_class_alone(counts):
    """[small-counts]"""
    labels = list(range(len(counts)))
    measure = api.prepare(Table([[0]] * len(counts), labels, len(counts))).measures["gini"]
    block = SimpleNamespace(weights=[], labels=[], scratch=[])
    total = sum(map(mul, counts, measure.units))
    node = direct_classes.ManyClasses(block, [], total, measure)
    lefts = product(*[range(count + 1) for count in counts])
    parts = [sum(map(mul, left, measure.units)) for left in lefts]
    assert max(map(node.score, parts[1:-1])) == node.ideal


def test_doubles_do_not_decide_a_node_of_many_draws():
    """The two cuts tie, but doubles would give the second a higher score."""
    X, bag = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]], [10_000_002] * 3
    rules, limits = Rules("gini", max_features=1), {(direct_classes, "most_rows"): lambda *_: 3}
    check(Case(Table(X, [0, 1, 2], 3), [bag], rules, 0, "", X, limits), check_growth)


@settings(max_examples=20)
@given(keys, st.sampled_from([6, 8, 11]), st.sampled_from([1, 6]))
def test_doubling_finds_the_earliest_best_subset(seed, n_levels, fewest):
    """[subset-sums] One level is the missing one, which does not count towards the limit of ten."""
    rng = random.Random(seed)
    X = [[code] for code in [math.nan, *map(float, range(n_levels - 1))] * 2]
    table = Table(X, [rng.randrange(4) for _ in X], 4, frozenset([0]))
    rules, bag = Rules("gini", 1, min_samples_leaf=fewest), [rng.randint(1, 2) for _ in X]
    check(Case(table, [bag], rules, 0, "", X, {}), check_growth)


def test_the_smallest_of_tied_subsets_wins():
    """Levels 0 and 1 share a class, and so do 3 and 4. Each class is as good to cut off."""
    X, bag = [[float(level)] for level in range(5)], [1, 1, 2, 1, 1]
    table = Table(X, [0, 0, 1, 2, 2], 3, frozenset([0]))
    packed = api.grow(api.prepare(table), bag, Rules("gini"), 0)
    assert api.unpack(packed) == tree.grow(table, bag, Rules("gini"), 0)
    assert packed.level_cuts[0].left_levels == {2}


@few
@given(keys, st.sampled_from([0, 3]), st.sampled_from([0, 9, 253]))
@pytest.mark.parametrize("usual", [math.nan, 0.0])
@pytest.mark.parametrize("m", [1, 3])
@pytest.mark.parametrize("short", [0, screening.SHORT_LINE])
def test_sparse_columns_visit_only_their_other_rows(short, usual, m, seed, n_classes, block_rows):
    """[tail]"""
    rng = random.Random(seed)
    X = [[rng.random() if rng.random() < 0.15 else usual for _ in range(3)] for _ in range(50)]
    table = Table(X, [rng.randrange(3) for _ in X], n_classes)
    rules = Rules("gini" if n_classes else "squared_error", max_features=m)
    limits = {**SEARCH, (blocks, "BLOCK_ROWS"): block_rows, (ladders, "MOST_BYTES"): 0}
    limits[screening, "SHORT_LINE"] = short
    check(Case(table, [rng.choices([0, 1, 2], k=50)], rules, seed, "", X, limits), check_growth)


@settings(max_examples=30)
@given(keys, st.sampled_from([0, 2, 3]))
def test_sums_over_levels_give_the_rule(seed, n_classes):
    """[level-sums]"""
    rng = random.Random(seed)
    codes, noise = rng.choices([0.0, 1.0, 2.0, 3.0, math.nan], k=rng.randint(1, 20)), rng.random()
    y = [rng.randrange(6) if rng.random() < noise or code != code else int(code) for code in codes]
    y = [value % n_classes if n_classes else value / 10 for value in y]
    table, rows = Table([[code] for code in codes], y, n_classes, frozenset([0])), range(len(y))
    prepared = api.prepare(table)
    found = categories.levels_predict(prepared, prepared.tracks[0], list(rows))
    assert found == many_levels.levels_predict(Sample(table, dict.fromkeys(rows, 1)), 0)


@few
@given(keys, st.sampled_from(["split_between", "lone_split", "are_large_enough"]))
def test_the_ideal_cut_is_the_chosen_one(seed, maker):
    """[ideal-cut] [rank-lanes]"""
    check_through(small, maker, seed, {(growth, "IDEAL_ROWS"): 30})


@given(st.integers(-999, 999), st.integers(1, 999))
def test_rounding_never_picks_the_ideal_cut(start, step):
    """[ideal-cut] Evenly spaced decimals leave two divisions that differ in their last bits."""
    X = [[float(row)] for row in range(5)]
    table = Table(X, [(start + row * step) / 10 for row in range(5)])
    check(Case(table, [[1] * 5], Rules(), 0, "mean", X, {}), check_growth)


@few
@given(keys)
def test_packing_loses_nothing(seed):
    """[flat-tree]"""
    for nodes in random_case(seed).trees():
        same(api.unpack(api.pack(nodes)), nodes)


@few
@given(keys, st.sampled_from([0, 2**12]), st.sampled_from([2, 99]))
def test_links_and_whole_answers(seed, vote_bits, batch):
    """[linked-route] [whole-leaves] [vote-lanes]"""
    limits = {(prediction, "MOST_VOTE_BITS"): vote_bits, (routing, "FEWEST_IN_BATCH"): batch}
    check_through(routing, "linked", seed, limits, check_prediction)


@few
@given(keys)
@pytest.mark.parametrize("top", [None, 2])
def test_masks_reach_the_same_leaves(top, seed):
    """[row-masks]"""
    limits = {(routing, "FEWEST_IN_BATCH"): 2, (routing, "MOST_MASKED"): 17, **MASKS}
    if top:
        limits |= {(routing, "MOST_BRANCHES"): 0, (routing, "TOP_BRANCHES"): top}
        limits[routing, "ROWS_FOR_TOP"] = 0
    check_through(routing.Router, "by_masks", seed, limits, check_prediction)


@given(st.lists(st.floats(), min_size=1), st.integers(0, 600))
def test_masks_of_many_thresholds_at_once(values, count):
    """[row-masks]"""
    thresholds = sorted({*map(float, range(-count, count, 2)), *filter(math.isfinite, values)})
    expected = [sum(2**row for row, x in enumerate(values) if not x > t) for t in thresholds]
    assert masks.not_above(values, thresholds)[: len(thresholds)] == expected


def test_votes_stay_whole_past_the_range_of_doubles():
    """The leaves' draws are coprime, so their common multiple has more than 53 bits."""
    sizes = [10**9 + 7, 10**9 + 9, 10**9 + 21]
    trees = [api.pack([tree.Leaf(size, 1, (1, size - 1))]) for size in sizes]
    with lowered({(prediction, "MOST_VOTE_BITS"): 0}):
        votes = prediction.WholeVotes(trees, 2, "soft")
    first, second = votes.support([terms[0] for terms in votes.terms])
    assert Fraction(first, first + second) == sum(Fraction(1, size) for size in sizes) / 3


@pytest.mark.parametrize(("size", "masks_finish"), [(500, True), (1100, False)])
def test_masks_in_trees_with_more_leaves_than_a_byte_holds(size, masks_finish):
    X = [[float(row)] for row in range(size)]
    prepared = api.prepare(Table(X, [row / 3 for row in range(size)]))
    predictor = api.Predictor([api.grow(prepared, [1] * size, Rules(), 0)], 1, 0, "mean")
    assert predictor.predict(X * 5) == prepared.table.y * 5
    router, _ = predictor.means
    assert (router.masks_finish, "tiers" in vars(router)) == (masks_finish, True)


@few
@given(keys)
def test_running_totals_give_the_oob_figures(seed):
    """[running-tally]"""
    check(random_case(seed), check_oob)


@few
@given(keys)
def test_only_rows_that_part_from_their_donors_change(seed):
    """[affected-rows]"""
    check(random_case(seed), check_permutation)


@given(st.lists(doubles))
def test_a_condensed_sum_is_exact(values):
    """[condensed-sum]"""
    assert sum(map(Fraction, sums.condensed(values))) == sum(map(Fraction, values))


@pytest.mark.parametrize("n_levels", [10, 11])
def test_a_gap_does_not_count_towards_ten_levels(n_levels):
    """Past ten, only some subsets are tried, and here they often lack the best."""
    rng, rules = random.Random(0), Rules("gini", max_depth=1, many_levels="subsets")
    X = [[level] for level in [*map(float, range(n_levels)), math.nan] * 6]
    for _ in range(8):
        table = Table(X, [rng.randrange(6) for _ in X], 6, frozenset([0]))
        check(Case(table, [[1] * len(X)], rules, 0, "", X, {}), check_growth)
