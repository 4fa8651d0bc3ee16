import math
import re

import pytest

import reference_bagging as rb
from reference_bagging import InputError
from reference_bagging.estimators.learners import LeastSquares

from ..support import column

X, y = [[1, 5], [2, 6], [3, 7], [4, 8]], [0, 0, 1, 1]
KINDS = [getattr(rb, name) for name in rb.__all__ if name.endswith(("Regressor", "Classifier"))]


def refused(message):
    return pytest.raises(InputError, match=re.escape(message))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "X has no rows"),
        ([[], []], [0, 1], "X has no columns"),
        (None, [0], "X must be a list"),
        ({"a": [1, 2]}, [0, 1], "X must be a list"),
        ([1, 2], [0, 1], "X[0], a row of X, must be a list"),
        (["ab", "cd"], [0, 1], "X[0], a row of X, must be a list"),
        ([[1, 2], [3]], [0, 1], "X[1] has 1 values, but 2"),
        (X, [0, 1], "X has 4 rows, but y has 2"),
        ([[1], [math.inf]], [0, 1], "X[1][0]: inf is out of place"),
        ([[1], [10**400]], [0, 1], "X[1][0]: 1000"),
        ([[1], ["two"]], [0, 1], "X[1][0]: 'two' is not a finite number"),
        ([["a"], [2]], [0, 1], "X[1][0]: 2 is out of place among text"),
        ([[1], [[2]]], [0, 1], "X[1][0]: [2] is a list"),
        ([{"a": 1}, {"b": 2}], [0, 1], "X[1] has no column 'a'"),
        ([{"a": 1}, {"a": 2, "b": 2}], [0, 1], "X[0] has no column 'b'"),
        ([{"a": 1}, [2]], [0, 1], "X[0] is a dict, but X[1]"),
        ([[1], [2]], [0, math.nan], "y[1] is nan"),
        ([[1], [2]], [None, 1], "y[0] is None"),
        ([[1], [2]], [0, -math.inf], "y[1] is -inf"),
        ([[1], [2]], [[0, 1], [1, 0]], "y[0] is [0, 1]"),
        ([[1], [2]], [0, "a"], "y[1] is 'a'"),
    ],
)
def test_bad_data_is_named_with_its_place(kind, X, y, message):
    with refused(message):
        kind().fit(X, y)


@pytest.mark.parametrize(
    "setting",
    [
        {"n_estimators": 0},
        {"n_estimators": 2.5},
        {"n_estimators": 10**9},
        {"max_samples": 5},
        {"max_samples": 1.5},
        {"bootstrap": "yes"},
        {"oob_score": None},
        {"random_state": -1},
        {"criterion": "squared_error"},
        {"max_depth": -1},
        {"min_samples_split": 1},
        {"min_samples_leaf": True},
        {"max_leaf_nodes": 0},
        {"max_features": 3},
        {"max_features": "half"},
        {"max_features": math.nan},
        {"tie_break": "last"},
        {"voting": "mean"},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(setting):
    with pytest.raises(InputError, match=f"^{next(iter(setting))} "):
        rb.RandomForestClassifier(**setting).fit(X, y)


@pytest.mark.parametrize("samples", [[], [[]], [[0], [4]], [[-1]], [[0.5]], [0, 1], 3])
def test_bad_bags_are_refused(samples):
    with refused("samples"):
        rb.BaggingRegressor().fit(X, y, samples=samples)


@pytest.mark.parametrize("kind", KINDS)
def test_predict_needs_a_fit_and_the_same_width(kind):
    with refused("not fitted"):
        kind().predict(X)
    assert not hasattr(kind(), "feature_importances_")
    model = kind().fit(X, y)
    with refused("X[0] has 3 values, but 2"):
        model.predict([[1, 2, 3]])
    with refused("unnamed columns"):
        model.predict([{"a": 1, "b": 2}])
    assert model.predict([]) == []


def test_a_refit_forgets_and_a_failed_fit_does_not():
    model = rb.BaggingRegressor(n_estimators=3).fit(X, y)
    before, members = model.predict(X), model.estimators_
    with refused("y[0]"):
        model.fit(X, ["a"] * 4)
    assert model.predict(X) == before
    model.set_params(oob_score=False).fit(X, y)
    assert model.estimators_ is not members
    with refused("oob_score=True"):
        model.oob_error_  # noqa: B018


def test_permutation_importance_needs_the_training_data():
    model = rb.BaggingRegressor().fit(X, y, samples=[[0, 3]])
    with refused("must be the training data"):
        model.permutation_importance(X[::-1], y[::-1])
    with refused("permutations[0] must reorder range(2)"):
        model.permutation_importance(X, y, permutations=[[0, 0]])
    with refused("no column 'z'"):
        model.permutation_importance(X, y, groups=[["z"]])


def test_defaults_and_fractions():
    wide = [[*range(i, i + 17)] for i in range(10)]

    def m(model):
        return model.set_params(n_estimators=1).fit(wide, range(10)).rules_.max_features

    assert [
        m(rb.BaggingRegressor()),
        m(rb.RandomForestRegressor()),
        m(rb.RandomForestClassifier()),
    ] == [17, 5, 4]
    assert m(rb.RandomForestRegressor(max_features=0.5)) == 8
    halves = rb.BaggingRegressor(max_samples=0.5, bootstrap=False).fit(wide, range(10))
    assert {len(set(rows)) for rows in halves.estimators_samples_} == {5}


def test_no_seed_means_a_fresh_one_that_is_recorded():
    first, second = (rb.BaggingRegressor(random_state=None).fit(X, y) for _ in range(2))
    assert first.seed_ != second.seed_
    assert rb.BaggingRegressor(random_state=first.seed_).fit(X, y).trees_ == first.trees_


def test_many_rows_are_predicted_as_single_rows_are(monkeypatch):
    monkeypatch.setattr("reference_bagging.record.ANSWERS_AT_ONCE", 600)
    model = rb.BaggingRegressor(LeastSquares(), 10).fit(column(*range(30)), range(30))
    assert model.predict(column(*range(130))) == [model.predict([[x]])[0] for x in range(130)]
