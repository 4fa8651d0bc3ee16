import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import reference_bagging as rb

from .test_inputs import KINDS

X = np.random.default_rng(0).normal(size=(45, 3))
y = (X[:, 0] > 0).astype(int)


def small(kind):
    return kind(n_estimators=5) if "n_estimators" in kind().get_params() else kind()


@pytest.mark.parametrize("kind", KINDS)
def test_arrays_frames_and_tuples_equal_lists(kind):
    expected = small(kind).fit(X.tolist(), y.tolist()).predict(X.tolist())
    frame = pd.DataFrame(X, columns=[*"abc"], index=range(45, 0, -1))
    for table, targets in [
        (X, y),
        (tuple(map(tuple, X)), tuple(y)),
        (frame, pd.Series(y)),
        (pd.DataFrame(X), pd.DataFrame(y)),
    ]:
        found = small(kind).fit(table, targets).predict(table)
        assert found == expected
        assert {*map(type, found)} == {*map(type, expected)}


def test_frames_are_matched_by_name_with_their_own_kinds_of_gap():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3, 4], dtype="Int64"),
            "colour": pd.Categorical(["red", "blue", None, "red"]),
            "size": pd.array(["s", None, "l", "l"], dtype="string"),
        }
    )
    rows = [[1, "red", "s"], [None, "blue", None], [3, None, "l"], [4, "red", "l"]]
    model = rb.BaggingRegressor().fit(frame, [1, 2, 3, 4])
    assert model.trees_ == rb.BaggingRegressor().fit(rows, [1, 2, 3, 4]).trees_
    assert model.predict(frame[["size", "count", "colour"]]) == model.predict(rows)
    plain = pd.DataFrame({"a": [1, 2, 3, 4], "b": [4, 3, 2, 1]})
    other = rb.BaggingRegressor().fit(plain, [1, 2, 3, 4])
    assert other.predict(list(plain[["b", "a"]].itertuples())) == other.predict(plain)
    with pytest.raises(rb.InputError, match="a Timestamp; convert it"):
        other.fit(plain.assign(day=pd.date_range("2020", periods=4)), [1, 2, 3, 4])
    with pytest.raises(rb.InputError, match="no column 'colour'"):
        model.predict(frame[["size", "count"]])


@pytest.mark.parametrize("kind", KINDS)
def test_clone_pipeline_and_cross_validation(kind):
    model = small(kind).fit(X, y)
    assert clone(model).get_params() == model.get_params()
    assert not hasattr(clone(model), "n_features_in_")
    assert is_classifier(model) == kind.__name__.endswith("Classifier")
    scores = cross_val_score(
        make_pipeline(StandardScaler(), model), X, y, cv=3, error_score="raise"
    )
    assert scores.mean() > 0.5


def test_grid_search_reaches_the_base_learner():
    model = rb.BaggingClassifier(rb.DecisionTreeClassifier(), n_estimators=5)
    search = GridSearchCV(model, {"estimator__max_depth": np.array([0, 2])}, cv=3).fit(X, y)
    assert search.best_params_ == {"estimator__max_depth": 2}
    assert search.predict(X) == search.best_estimator_.predict(X)


@pytest.mark.parametrize("scoring", ["accuracy", "f1", "roc_auc", "neg_log_loss"])
def test_named_scorers(scoring):
    model = rb.RandomForestClassifier(10)
    assert np.isfinite(cross_val_score(model, X, y, scoring=scoring, error_score="raise")).all()
