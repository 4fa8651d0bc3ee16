"""The shortcuts change no result, so whole trees cannot show whether they still save any work."""

import math
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.engine import ideal, screen, splits
from reference_bagging.engine.cuts import Rules
from reference_bagging.engine.data import children, root_sample, training_data
from reference_bagging.engine.impurity import gain, impurity

from .. import brute, soak
from ..strategies import Case, cases
from ..support import brute_nodes, plain_nodes

rngs = st.randoms(use_true_random=True)


def ordinary(rng, criterion, n, classes=3):
    X = [[rng.randrange(8) for _ in range(3)] for _ in range(n)]
    y = [
        3 + rng.randrange(9) if criterion == "squared_error" else rng.randrange(classes) for _ in X
    ]
    return Case(X, y, criterion, {}, [[*range(n), *rng.choices(range(n), k=n // 2)]], "hard")


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_a_slice_of_the_soak(first):
    assert [seed for seed in range(first, first + 100) if soak.differs(seed)] == []


@pytest.mark.parametrize("criterion", ["squared_error", "gini", "entropy"])
@given(rngs)
def test_estimates_and_margins_are_those_of_the_proof(criterion, rng):
    """[screen]"""
    root = ordinary(rng, criterion, 14).root()
    draws, counts = root.totals[0], root.totals[1:]
    orderings = splits.orderings(root, range(3), Rules(criterion))
    if criterion == "squared_error":
        bar, passed = screen.scan_squared_error(root, orderings, root.totals[1])
        unit, constant, error = draws * root.data.y_range[1] ** 2, 0, 1e-12
        expected_bar = max(passed)[0] * (1 - 2**-16) - draws**3 * 2**-82
    elif criterion == "gini":
        bar, passed = screen.scan_gini(root, orderings)
        unit, constant, error = 1, draws - impurity("gini", root), 1e-12
        expected_bar = max(passed)[0] - draws * 2**-46
    else:
        bar, passed = screen.scan_entropy(root, orderings)
        unit, constant, error = 2**-16, -draws * math.log2(draws), 16 * 2**-16
        expected_bar = max(passed)[0] - (8 * len(counts) + 8)
    assert bar == expected_bar
    estimates = [estimate for estimate, *_ in passed]
    gains = [
        Fraction(*gain(criterion, split.halves)) for split in splits.exact_splits(root, passed)
    ]
    assert [estimate * unit - constant for estimate in estimates] == pytest.approx(gains, abs=error)
    assert all(own >= max(gains[: k + 1]) * (1 - 2**-15) - 4 * error for k, own in enumerate(gains))
    kept = splits.exact_splits(root, screen.contenders(root, criterion, orderings))
    assert min(Fraction(*gain(criterion, own.halves)) for own in kept) >= max(gains) * 0.999 - 0.001


def test_the_margin_covers_a_node_whose_spread_is_lost_in_rounding():
    root = root_sample(training_data([[1], [2], [3]], [1, 1, 0]), [2, 3, 0])
    bar, passed = screen.scan_squared_error(root, splits.orderings(root, [0], Rules()), 5)
    assert (bar, len(passed)) == (-(5**3) * 2**-82, 1)


def test_two_classes_take_the_quicker_scan():
    root = root_sample(training_data([[1], [2], [3]], [0, 2, 1], n_classes=3), [1, 1, 0])
    ((estimate, *_),) = screen.contenders(root, "gini", splits.orderings(root, [0], Rules()))
    assert estimate == 1 / 4


@given(rngs, st.sampled_from(["squared_error", "gini"]), st.integers(2, 5), st.integers(2, 3))
def test_the_ideal_is_the_one_best_of_all_divisions_and_is_found(rng, criterion, n, classes):
    """[ideal-cut]"""
    case = ordinary(rng, criterion, n, classes)
    root, drawn = case.root(), case.samples[0]
    if len(set(case.y)) == 1 or len(case.classes or ()) == 3:
        assert n == 2 or ideal.ideal_division(root) is None
        return
    merits = {
        frozenset(low): brute.merit(
            criterion, *([case.y[i] for i in drawn if (i in low) == side] for side in (1, 0))
        )
        for size in range(1, n)
        for low in combinations(range(n), size)
    }
    best = [low for low, merit in merits.items() if merit == max(merits.values())]
    if len(best) > 2:
        assert ideal.ideal_division(root) is None
        return
    assert frozenset(ideal.ideal_division(root)[0]) in best
    able = [
        j
        for j in range(3)
        for low in best
        if max(case.X[i][j] for i in low) < min(case.X[i][j] for i in range(n) if i not in low)
    ]
    assert getattr(ideal.ideal_split(root, range(3)), "feature", None) == min(able, default=None)


@pytest.mark.parametrize(("rows", "left_undrawn"), [(4, [0]), (5, [1, 0])])
def test_features_are_drawn_only_as_far_as_needed(rows, left_undrawn):
    """A small node draws until the ideal is made; a larger one without a tie draws nothing."""
    table = training_data([[row % 2, row] for row in range(rows)], [0, 0, 9, 9, 9][:rows])
    order = iter([1, 0])
    split = splits.choose_split(root_sample(table, [1] * rows), Rules(tie_break="random"), order)
    assert (split.feature, list(order)) == (1, left_undrawn)


@given(rngs, st.sampled_from([16, 17, 40]))
def test_dealt_orders_are_the_sorted_rows_and_change_no_tree(rng, n):
    """[sort-once]"""
    case = ordinary(rng, "gini", n)
    case.settings["tie_break"] = "first"
    root, left = case.root(), rng.sample(range(n), 7)
    right = [row for row in root.rows if row not in left]
    for own in root, *children(root, left, right, (root.totals, root.totals)):
        afresh = [sorted(own.rows, key=lambda i, x=x: (x[i], i)) for x in root.data.columns]
        assert own.orders == (afresh if n > 16 else ())
    model = case.forest()
    assert plain_nodes(model, model.trees_[0]) == brute_nodes(case.brute_forest()[0])


def test_orders_are_kept_only_where_enough_features_are_drawn():
    table = training_data([[row] * 10 for row in range(20)], range(20))
    assert [len(root_sample(table, [1] * 20, m).orders) for m in (3, 4, None)] == [0, 10, 10]


@given(cases(["squared_error"]))
def test_whole_leaves_give_the_mean_of_the_members(case):
    """[whole-leaves]"""
    model = case.forest()
    assert model.predict(case.X) == [
        float(brute.mean(own)) for own in model.predict_members(case.X)
    ]


def test_a_category_that_makes_the_ideal_division_needs_no_search():
    table = training_data([[0, 2], [0, 1], [1, 2]], [9, 0, 8], categorical=[0, 1])
    split = ideal.ideal_split(root_sample(table, [1, 1, 1]), [0, 1])
    assert split[:3] == (1, [1, 0, 2], 1)
