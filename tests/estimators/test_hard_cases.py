"""Small inputs of the kinds that have broken other tree libraries."""

import copy
import math
import pickle

import pytest

from reference_bagging import (
    BaggingClassifier,
    BaggingRegressor,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomForestClassifier,
)

from .. import brute
from ..support import column


def test_a_row_never_out_of_bag_is_left_out():
    bags = [[0, 0, 1, 2], [0, 1, 3, 3]]
    model = BaggingRegressor().fit(column(1, 2, 3, 4), [10, 20, 30, 40], samples=bags)
    assert (model.oob_prediction_, model.oob_error_) == ([None, None, 20, 30], 100)


def test_without_any_oob_row_the_estimates_are_undefined():
    model = BaggingRegressor().fit(column(1, 2), [3, 5], samples=[[0, 1]])
    assert model.oob_error_ is model.oob_score_ is None
    assert model.permutation_importance(column(1, 2), [3, 5]) == [None]


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_a_class_absent_from_a_bag_keeps_its_column(voting):
    model = BaggingClassifier(voting=voting)
    model.fit(column(1, 2, 3), list("abc"), samples=[[0, 1, 1], [0, 2, 2]])
    assert model.predict_proba([[3]]) == [[0, 0.5, 0.5]]


@pytest.mark.parametrize(
    ("lower", "upper", "threshold"),
    [
        (1.2e308, 1.6e308, brute.threshold(1.2e308, 1.6e308)),
        (-1.6e308, 1.6e308, 0),
        (1 + 2**-52, 1 + 2**-51, 1 + 2**-52),
        (3e-9, 4e-9, 3.5e-9),
        (1700000001, 1700000002, 1700000001.5),
    ],
)
def test_any_two_values_are_separated(lower, upper, threshold):
    model = DecisionTreeClassifier().fit(column(lower, upper), ["a", "b"])
    assert model.tree_[0].cut.threshold == threshold
    assert model.predict(column(lower, upper)) == ["a", "b"]


@pytest.mark.parametrize(
    ("low", "high", "gain"),
    [(0, 2**-40, 2**-80), (1e9, 1e9 + 1, 1), (-1.7e308, 1.7e308, math.inf), (0, 5e-324, 0)],
)
def test_any_two_targets_are_separated(low, high, gain):
    model = DecisionTreeRegressor().fit(column(1, 2, 3, 4), [low, low, high, high])
    assert (model.tree_[0].cut.threshold, model.tree_[0].gain) == (2.5, gain)
    assert model.predict(column(1, 4)) == [low, high]


def test_a_constant_target_is_one_exact_leaf():
    assert [
        leaf.value for leaf in DecisionTreeRegressor().fit(column(1, 2, 3), [0.1] * 3).tree_
    ] == [0.1]


@pytest.mark.parametrize("bags", [[[0], [1], [2]], [[0], [2], [1]], [[1], [2], [0]]])
def test_the_order_of_members_does_not_matter(bags):
    model = BaggingRegressor().fit(column(1, 2, 3), [1e16, 1, -1e16], samples=bags)
    assert model.predict([[0]]) == [1 / 3]


def test_tied_cuts_go_to_the_first_feature_and_lowest_threshold():
    cut = DecisionTreeClassifier().fit([[x, x] for x in range(1, 5)], list("abba")).tree_[0].cut
    assert (cut.feature, cut.threshold) == (0, 1.5)


def test_a_tied_vote_goes_to_the_lowest_class():
    model = BaggingClassifier().fit(column(1, 2), ["pear", "fig"], samples=[[0], [1]])
    assert model.predict([[1]]) == ["fig"]


def test_a_constant_feature_never_uses_up_the_draw():
    model = RandomForestClassifier(30, bootstrap=False, max_features=1)
    assert {len(tree) for tree in model.fit([[7, 1], [7, 2]], ["a", "b"]).trees_} == {3}


@pytest.mark.parametrize(("bag", "expected"), [([0, 1, 2, 3], [1, 0]), ([2, 3], [0, 0])])
def test_a_tree_without_a_split_does_not_spoil_importance(bag, expected):
    X = [[x, 5] for x in range(1, 5)]
    model = BaggingClassifier().fit(X, list("aabb"), samples=[[0, 0, 1, 1], bag])
    assert model.feature_importances_ == expected


@pytest.mark.parametrize("gap", [None, math.nan])
@pytest.mark.parametrize("target", [0, 8])
def test_missing_values_take_the_better_side(gap, target):
    model = DecisionTreeRegressor().fit(column(1, 2, 3, 4, gap, gap), [0, 0, 8, 8, target, target])
    root = model.tree_[0]
    assert (root.cut.threshold, root.cut.missing_left, root.gain) == (2.5, target == 0, 256 / 3)
    assert model.predict([[gap]]) == [target]


def test_levels_are_not_recoded_at_predict():
    model = DecisionTreeRegressor().fit(column("blue", "green", "red"), [1, 2, 3])
    assert model.predict([["red"]]) == [3]


def test_named_columns_are_matched_by_name():
    model = DecisionTreeRegressor().fit([{"u": 1, "v": 9}, {"u": 9, "v": 1}], [0, 1])
    assert model.predict([{"v": 9, "extra": "x", "u": 1}]) == [0]


def test_nothing_recurses_on_a_deep_chain():
    X, y = column(*range(1500)), [x % 2 for x in range(1500)]
    model = DecisionTreeClassifier().fit(X, y)
    assert len(model.tree_) == 2999
    assert model.predict(X) == y
    assert pickle.loads(pickle.dumps(model)).tree_ == copy.deepcopy(model).tree_ == model.tree_
    assert repr(model.tree_).count("Branch") == 1499
