from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.engine.routing import answers_reached, doubled, linked
from reference_bagging.engine.tree import Branch, path_of

from .. import brute
from ..strategies import CRITERIA, cases
from ..support import brute_nodes, plain_nodes, tree_for


def assert_trees_are_the_brute_forces(case):
    model = case.forest()
    assert [plain_nodes(model, t) for t in model.trees_] == [*map(brute_nodes, case.brute_forest())]


@pytest.mark.parametrize("criterion", CRITERIA)
@given(data=st.data())
def test_whole_trees_equal_the_brute_force(criterion, data):
    """[grow] [stop] [leaf] [tie-break] [missing] [level-cuts]"""
    assert_trees_are_the_brute_forces(data.draw(cases([criterion])))


@given(cases(limits=False, max_features=6), st.integers(1, 3))
def test_feature_draws_equal_the_brute_force(case, m):
    """[feature-draw] [tie-break]"""
    case.settings["max_features"] = min(m, len(case.X[0]))
    assert_trees_are_the_brute_forces(case)


@given(cases(limits=False, messy=False, max_rows=5, max_features=8))
def test_small_nodes_are_cut_as_a_full_search_would(case):
    """[ideal-cut]"""
    assert_trees_are_the_brute_forces(case)


@given(cases(limits=False, max_rows=16), st.integers(2, 6))
def test_a_budget_goes_to_the_largest_gains(case, budget):
    """[leaf-budget]"""
    case.settings["max_leaf_nodes"] = budget
    assert_trees_are_the_brute_forces(case)


@given(cases(), st.randoms())
def test_counts_equal_repeated_rows_in_any_order(case, rng):
    """[bag]"""
    draws = rng.sample(case.draws, len(case.draws))
    written_out = tree_for(case.criterion, **case.settings).fit(*zip(*draws))
    counted = case.forest()
    assert plain_nodes(written_out, written_out.tree_) == plain_nodes(counted, counted.trees_[0])


@given(cases(["squared_error", "gini"], extreme=False))
def test_gains_add_up_to_root_impurity_less_leaf_impurity(case):
    """[gain] [grow]"""
    model, leaves = case.tree(), {}
    for row, y in zip(model.columns_.encode(case.X), case.y):
        leaves.setdefault(path_of(model.tree_, row)[-1], []).append(y)
    left_over = sum(brute.impurity(case.criterion, ys) for ys in leaves.values())
    fall = brute.impurity(case.criterion, case.y) - left_over
    gains = sum(Fraction(node.gain) for node in model.tree_ if isinstance(node, Branch))
    assert abs(gains - fall) <= fall / 2**53 + Fraction(len(case.y), 2**1074)  # a rounding each


@given(cases(), st.randoms())
def test_rows_reach_the_leaves_that_the_cuts_name(case, rng):
    """[route] [missing] [linked-route] Gaps, new levels, and values right on a threshold."""
    model, nodes = case.forest(), case.brute_forest()[0]
    pools = [[*column, None] for column in zip(*case.X)]
    for cut in (node["cut"] for node in nodes if "cut" in node):
        pools[cut["feature"]].append(min(cut["threshold"], 1e308) if "threshold" in cut else "new")
    for x in ([rng.choice(pool) for pool in pools] for _ in range(20)):
        tree, (row,) = model.trees_[0], model.columns_.encode([x])
        place = path_of(tree, row)[-1]
        assert nodes[place] is brute.leaf(nodes, x)
        root = linked(tree, len(row), answer=lambda leaf: leaf)
        assert answers_reached([root], [doubled(row)])[0] is tree[place]
