"""Every function of the engine's API gives what core gives."""

import math
import pickle
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_bagging.core import aggregation, bag_plans, oob, randomness, tree
from reference_bagging.core.bootstrap import bag_of
from reference_bagging.core.cuts import LevelCut, ThresholdCut
from reference_bagging.core.exact import rounded
from reference_bagging.core.rules import Rules
from reference_bagging.core.table import Table
from reference_bagging.core.tree import Branch, Leaf
from reference_bagging.engine import api

from ..strategies import doubles, keys
from .generate import Case, check, check_best_cut, check_growth, random_case, same


@given(keys)
def test_every_function_equals_core(seed):
    """[grow] [best-split] [route] [bagging] [oob-curve]"""
    check(random_case(seed))


@given(keys, st.integers(1, 12), st.data())
def test_bags_equal_core(key, n, data):
    """[bootstrap] [subsample] [weighted-bag] [stratified-bag] [grouped-bag] [below] [shuffle]"""

    def maybe(values):
        return data.draw(st.none() | st.lists(values, min_size=n, max_size=n))

    weights = maybe(st.integers(1, 5) | st.integers(1, 2**200))
    repeats = bool(weights) or data.draw(st.booleans())
    n_draws = data.draw(st.integers(1, 300 if repeats else n))
    groups = maybe(st.integers(0, n - 1))
    plan = bag_plans.BagPlan(n, n_draws, repeats, weights, maybe(st.integers(0, 3)), groups)
    assert api.drawn_rows(plan, key) == bag_plans.drawn_rows(plan, key)
    assert api.shuffled(key, n_draws - 1) == randomness.shuffled(key, n_draws - 1)


@given(st.lists(st.tuples(doubles, doubles), min_size=1, max_size=6))
def test_losses_equal_core(pairs):
    """[oob-error] [exact-values]"""
    y, predicted = zip(*pairs)
    for n_classes in 0, 2:
        expected = sum(oob.loss(*pair, n_classes) for pair in pairs)
        assert api.total_loss(y, predicted, n_classes) == expected
    same(api.mean(y), aggregation.mean(y))


@given(st.lists(st.tuples(doubles, doubles, st.none() | doubles), min_size=1, max_size=6))
def test_rises_equal_core(rows):
    """[permutation-importance] A row without a new answer keeps its old one."""
    y, before, new = zip(*rows)
    after = {row: answer for row, answer in enumerate(new) if answer is not None}
    rise = sum(oob.loss(y[i], after[i], 0) - oob.loss(y[i], before[i], 0) for i in after)
    same(api.squared_error_rises(y, before, [after, {}]), [rounded(rise / len(y)), 0.0])


@pytest.mark.parametrize(
    ("criterion", "n_classes", "m"), [("squared_error", 0, 4), ("gini", 3, 2), ("entropy", 2, 4)]
)
def test_a_large_table_equals_core_with_no_limit_lowered(criterion, n_classes, m):
    rng = random.Random(0)
    X = [[rng.random(), rng.random(), rng.randrange(20), rng.random() // 0.3] for _ in range(500)]
    y = [(a + b / 2 + c / 40 + rng.random() / 2) / 2.5 for a, b, c, _ in X]
    table = Table(X, [int(value * n_classes) for value in y] if n_classes else y, n_classes)
    bags, rules = [bag_of(rng.choices(range(500), k=500), 500)], Rules(criterion, 3, max_features=m)
    check(Case(table, bags, rules, 1, "soft" if n_classes else "mean", X, {}))


@pytest.mark.parametrize(("n_classes", "seed"), [(0, 0), (0, 1), (2, 0), (3, 0)])
def test_full_trees_on_levels_of_very_unequal_size_equal_core(n_classes, seed):
    """Ranks here need two bytes, and eleven levels with gaps are one too many for all subsets."""
    rng, levels = random.Random(seed), [*map(float, range(11)), math.nan]
    X = [[*rng.choices(levels, [30, 12, *[2] * 10], k=2), rng.random()] for _ in range(150)]
    y = [rng.randrange(n_classes) if n_classes else rng.random() for _ in X]
    rules = Rules("gini" if n_classes else "squared_error", many_levels="subsets")
    table = Table(X, y, n_classes, frozenset([0, 1]))
    check(Case(table, [[1] * 150], rules, 0, "", X, {}), check_growth)


def test_nodes_deeper_than_64_draw_as_core_does():
    X = [[float(row), -float(row)] for row in range(72)]
    case = Case(Table(X, [8.0**row for row in range(72)]), [[1] * 72], Rules(), 3, "mean", X, {})
    trees = case.trees()
    assert len(tree.path_of(trees[0], X[0])) > 66
    check_growth(case, trees)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_rows_drawn_millions_of_times_equal_core(criterion):
    case = random_case(1, sizes=[9], criteria=[criterion])
    bag = [2**20 + row % 3 for row in range(9)]
    case = replace(case, bags=[bag], rules=Rules(criterion), limits={})
    check(case, check_growth, check_best_cut)


def test_a_tree_of_another_library_survives_packing():
    nodes = [
        Branch(ThresholdCut(1, 0.5, missing_left=True), 4, 2, -1, math.nan),
        Leaf(-1, 2),
        Branch(LevelCut(0, frozenset([3]), frozenset([1]), False, True), 3, 1, -1, math.nan),
        Leaf(-1, 1, (0, 2, 2)),
        Leaf(5, 0, (5, 0, 0)),
    ]
    packed = api.pack(nodes)
    assert repr(api.unpack(packed)) == repr(nodes)
    assert pickle.loads(pickle.dumps(packed)) == packed != api.pack([Leaf(1, 0.0)])
    rows = [[level, x] for level in (1.0, 3.0, 7.0, math.nan) for x in (0.0, 1.0, math.nan)]
    assert api.places(packed, rows) == [tree.path_of(nodes, row)[-1] for row in rows]
    expected = [[tree.leaf_reached(nodes, row).value] * 6 for row in rows]
    assert api.Predictor([packed] * 6, 2, 3, "hard").answers(rows * 20) == expected * 20


@settings(max_examples=10)
@given(keys)
def test_a_prepared_table_can_be_sent_to_a_worker(seed):
    """[grow]"""
    case = random_case(seed)
    prepared, rest = api.prepare(case.table), (case.bags[0], case.rules, case.key)
    assert api.grow(pickle.loads(pickle.dumps(prepared)), *rest) == api.grow(prepared, *rest)


def test_no_rows_get_no_answers():
    packed = api.pack([Leaf(1, 2.0)])
    assert (
        api.answers(packed, [], "mean") == api.Predictor([packed], 1, 0, "mean").predict([]) == []
    )
    assert api.permuted_answers(packed, [], [[0]], [[]]) == ([], [{}])


def test_many_classes_cost_no_memory_for_each_row():
    tally, counts = api.OobTally(list(range(1000)), 1000, "soft"), (1,) * 1000
    tally.add(range(1000), [counts] * 1000)
    assert len({id(shares) for shares in tally.shares()}) == 1
    stump = [Branch(ThresholdCut(0, 0.5, True), 1, 2, 2, 1.0)]
    stump += [Leaf(1, label, tuple(int(k == label) for k in range(1000))) for label in (0, 999)]
    assert len(pickle.dumps(api.pack(stump))) < 1000
