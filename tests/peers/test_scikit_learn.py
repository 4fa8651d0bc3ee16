import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import ensemble
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

import reference_bagging as rb

from ..benchmarks.common import table
from ..estimators.test_inputs import KINDS
from ..support import column, run

X = np.random.default_rng(0).normal(size=(45, 3))
y = (X[:, 0] > 0).astype(int)


def small(kind):
    return kind(n_estimators=5) if "n_estimators" in kind().get_params() else kind()


@pytest.mark.filterwarnings("ignore:A column-vector y")
@pytest.mark.parametrize("kind", KINDS)
def test_arrays_frames_and_tuples_equal_lists(kind):
    expected = small(kind).fit(X.tolist(), y.tolist()).predict(X.tolist())
    frame = pd.DataFrame(X, columns=[*"abc"], index=range(45, 0, -1))
    for rows, targets in [
        (X, y),
        (tuple(map(tuple, X)), tuple(y)),
        (frame, pd.Series(y)),
        (pd.DataFrame(X), pd.DataFrame(y)),
    ]:
        found = small(kind).fit(rows, targets).predict(rows)
        assert type(found) is (list if isinstance(rows, tuple) else np.ndarray)
        assert repr(np.array(found).tolist()) == repr(expected)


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
    assert (search.predict(X) == search.best_estimator_.predict(X)).all()


@pytest.mark.parametrize("scoring", ["accuracy", "f1", "roc_auc", "neg_log_loss"])
def test_named_scorers_on_arrays_and_on_lists(scoring):
    on_arrays, on_lists = (
        cross_val_score(rb.RandomForestClassifier(10), *data, scoring=scoring, error_score="raise")
        for data in [(X, y), (X.tolist(), y.tolist())]
    )
    assert on_arrays.tolist() == on_lists.tolist()


def test_soft_votes_align_classes_that_a_bag_lacks():
    model = rb.BaggingClassifier(
        make_pipeline(StandardScaler(), LogisticRegression()), voting="soft"
    )
    model.fit(column(1, 2, 3), list("abc"), samples=[[0, 2, 2], [1, 1, 1]])
    ((a, c),) = model.estimators_[0].predict_proba([[3]])
    assert model.predict_proba([[3]])[0] == pytest.approx([a / 2, 1 / 2, c / 2])


def test_each_copy_of_a_random_learner_gets_its_own_repeatable_seed():
    (X, y), learner = table(30, 5), ExtraTreeRegressor(random_state=1)
    first, second = (rb.BaggingRegressor(learner, 5).fit(X, y) for _ in range(2))
    assert first.predict(X) == second.predict(X)
    assert len({member.random_state for member in first.estimators_}) == 5
    assert not hasattr(learner, "tree_")


def test_a_warm_started_learner_is_not_carried_into_the_members():
    noise = np.random.default_rng(1).normal(size=45)
    learner = ensemble.RandomForestRegressor(5, warm_start=True, random_state=0).fit(X, noise)
    assert rb.BaggingRegressor(learner, 20).fit(X, noise).oob_score_ < 0.2


def test_fitted_attributes_are_arrays_for_arrays():
    frame, labels = pd.DataFrame(X, columns=[*"abc"]), np.array(["no", "yes"])[y]
    model = rb.RandomForestClassifier(2).fit(frame, labels)
    assert np.mean(model.predict(frame) == labels) > 0.8
    assert (model.feature_importances_ * 100).sum() == pytest.approx(100)
    assert model.feature_names_in_.tolist() == [*"abc"]
    assert (model.classes_.dtype.kind, model.oob_confusion_.dtype.kind) == ("U", "i")
    never_out = np.isnan(model.oob_decision_function_[:, 0]).tolist()
    assert any(never_out) and never_out == [label is None for label in model.oob_prediction_]
    assert model.permutation_importance(frame, labels).shape == (3,)
    assert (model.apply(frame).shape, model.predict_proba(frame[:0]).shape) == ((45, 2), (0, 2))
    huge = rb.DecisionTreeClassifier().fit(X[:2], [2**53 + 1, 0.5])
    assert huge.predict(X[:2]).tolist() == [2**53 + 1, 0.5]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: ensemble.StackingClassifier([("ours", model)], cv=3),
        lambda model: ensemble.VotingClassifier([("ours", model)], voting="soft"),
        lambda model: CalibratedClassifierCV(model, cv=3),
        lambda model: RFE(model, n_features_to_select=1),
        lambda model: make_pipeline(SelectFromModel(model), LogisticRegression()),
        lambda _: TransformedTargetRegressor(rb.BaggingRegressor(), transformer=StandardScaler()),
        lambda _: ensemble.StackingRegressor([("ours", rb.BaggingRegressor(None, 9))], cv=3),
    ],
)
def test_wrappers_that_need_arrays(wrap):
    assert wrap(rb.RandomForestClassifier(9)).fit(X, y).score(X, y) > 0.85


def test_cross_validated_probabilities():
    found = cross_val_predict(rb.RandomForestClassifier(9), X, y, method="predict_proba")
    assert np.mean(found.argmax(axis=1) == y) > 0.85


def test_metadata_routing():
    weights, model = 1 + 5 * y, rb.RandomForestClassifier(9)
    with sklearn.config_context(enable_metadata_routing=True):
        assert make_pipeline(StandardScaler(), model).fit(X, y).score(X, y) > 0.9
        routed = clone(make_pipeline(model.set_fit_request(sample_weight=True)))
        routed.fit(X, y, sample_weight=weights)
    assert routed[0].fit_ == model.fit(X, y, sample_weight=weights).fit_


def test_an_executor_is_shared_by_clones():
    with ThreadPoolExecutor(1) as pool:
        assert clone(rb.BaggingRegressor(executor=pool)).executor is pool


def test_workers_inside_scikit_learns_workers_are_quiet():
    code = """
from sklearn.model_selection import cross_val_score
from reference_bagging import RandomForestClassifier as Forest
X, y = [[x] for x in range(20)], [x % 3 == 0 for x in range(20)]
for n in 1, 2:
    print(cross_val_score(Forest(4, n_jobs=n), X, y, n_jobs=n, error_score="raise"))
"""
    done = run(sys.executable, "-c", code)
    assert (done.stderr, len(set(done.stdout.splitlines()))) == ("", 1)


NOT_FITTED = {"check_estimators_unfitted": "its error class cannot be ours without an import"}
DRAWN = {"check_sample_weight_equivalence_on_dense_data": "weights are chances, not repeated rows"}
LONE_TREES = {
    rb.DecisionTreeRegressor: {},
    rb.DecisionTreeClassifier: {"check_class_weight_classifiers": "it refuses a weight of 0.0001"},
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learns_own_checks(kind):
    excused = {**NOT_FITTED, **LONE_TREES.get(kind, DRAWN)}
    results = check_estimator(small(kind), on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed.keys() == excused.keys(), failed
    assert sum(result["status"] == "passed" for result in results) > 45


def test_numpy_parameters_are_saved(tmp_path):
    base, weights = rb.DecisionTreeClassifier(max_depth=np.int64(2)), {np.int64(1): np.float32(2)}
    model = rb.BaggingClassifier(base, np.int8(3), categorical=np.array([2]), class_weight=weights)
    model.fit(X.round(), y).save(tmp_path / "m")
    assert rb.load(tmp_path / "m").fit(X.round(), y).trees_ == model.trees_
