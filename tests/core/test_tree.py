from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.core.many_levels import is_identifier, levels_predict
from reference_bagging.core.table import Sample, Table
from reference_bagging.core.tree import Branch, leaf_reached, path_of

from .. import brute
from ..strategies import CRITERIA, cases, many_level_cases
from ..support import brute_nodes, spelled


def assert_trees_are_the_brute_forces(case):
    found = [spelled(tree, case.classes, case.levels) for tree in case.core_trees()]
    assert found == [*map(brute_nodes, case.brute_forest())]


@pytest.mark.parametrize("criterion", CRITERIA)
@given(data=st.data())
def test_whole_trees_equal_the_brute_force(criterion, data):
    """[grow] [stop] [leaf] [best-split] [tie-break]"""
    assert_trees_are_the_brute_forces(data.draw(cases([criterion])))


@given(cases(limits=False, max_features=6), st.integers(1, 3))
def test_feature_draws_equal_the_brute_force(case, m):
    """[feature-draw] [tie-break]"""
    case.settings["max_features"] = min(m, len(case.X[0]))
    assert_trees_are_the_brute_forces(case)


@given(cases(limits=False, max_rows=16), st.integers(2, 6))
def test_a_budget_goes_to_the_largest_gains(case, budget):
    """[leaf-budget]"""
    case.settings["max_leaf_nodes"] = budget
    assert_trees_are_the_brute_forces(case)


@given(many_level_cases())
def test_many_levels_are_treated_as_the_brute_force_does(case):
    """[many-levels]"""
    assert_trees_are_the_brute_forces(case)


def each_once(levels, y):
    return Sample(Table([[level] for level in levels], y), dict.fromkeys(range(len(y)), 1))


@pytest.mark.parametrize(
    ("levels", "y", "expected"),
    [
        ([0, 1, 2, 2], [5, 5, 5, 5], False),  # only half of the rows are alone
        ([0, 1, 2, 3, 3], [5, 5, 5, 5, 5], True),  # and no gain at all is no more than chance
        (range(15), [0] * 5 + [1] * 10, False),
        (range(15), [1, 0] * 7 + [1], True),
    ],
)
def test_the_limits_of_an_identifier(levels, y, expected):
    assert is_identifier(each_once(levels, y), 0) == expected


@pytest.mark.parametrize(
    ("levels", "y", "trusted"),
    [
        ([0, 0, 1, 1, 2], [0, 0, 8, 8, 4], True),  # a fifth of the rows are alone
        ([0, 0, 0, 1, 1, 1, 1, 2, 3], [0, 0, 0, 8, 8, 8, 8, 4, 4], False),  # two ninths are
        ([0, 0, 1, 1], [5, 5, 5, 5], True),  # no error at all is still no more than 19/20 of it
    ],
)
def test_the_limits_of_trusting_levels(levels, y, trusted):
    assert levels_predict(each_once(levels, y), 0) == trusted


@given(cases(), st.randoms())
def test_counts_equal_repeated_rows_in_any_order(case, rng):
    """[bag]"""
    case.settings["many_levels"] = "subsets"
    X, y = zip(*rng.sample(case.draws, len(case.draws)))
    first, second = (
        spelled(each.core_trees()[0], each.classes, each.levels)
        for each in (case, replace(case, X=X, y=y, samples=[range(len(y))]))
    )
    assert first == second


@given(cases(["squared_error", "gini"], extreme=False))
def test_gains_add_up_to_root_impurity_less_leaf_impurity(case):
    """[gain] [grow]"""
    tree, leaves = case.core_trees()[0], {}
    for x, y in case.draws:
        leaves.setdefault(path_of(tree, case.encoded(x))[-1], []).append(y)
    left_over = sum(brute.impurity(case.criterion, ys) for ys in leaves.values())
    fall = brute.impurity(case.criterion, [y for _, y in case.draws]) - left_over
    gains = sum(Fraction(node.gain) for node in tree if isinstance(node, Branch))
    assert abs(gains - fall) <= fall / 2**53 + Fraction(len(case.y), 2**1074)  # a rounding each


@given(cases() | many_level_cases(), st.randoms())
def test_rows_reach_the_leaves_that_the_cuts_name(case, rng):
    """[route] [missing] Gaps, new levels, and values right on a threshold."""
    case.samples = case.samples[:1]
    (tree,), (nodes,), model = case.core_trees(), case.brute_forest(), case.forest()
    pools = [[*column, None] for column in zip(*case.X)]
    for cut in (node["cut"] for node in nodes if "cut" in node):
        is_category = case.levels[cut["feature"]]
        pools[cut["feature"]].append("fresh" if is_category else min(cut["threshold"], 1e308))
    for x in ([rng.choice(pool) for pool in pools] for _ in range(10)):
        path = path_of(tree, case.encoded(x))
        assert (path[0], model.apply([x])) == (0, [path[-1:]])
        assert nodes[path[-1]] is brute.leaf(nodes, x)
        assert leaf_reached(tree, case.encoded(x)) is tree[path[-1]]
