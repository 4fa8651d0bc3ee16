import random
import sys

import numpy as np
import pytest
from sklearn import ensemble, tree
from sklearn.linear_model import LinearRegression

from reference_bagging import InputError
from reference_bagging.oracle import audit
from reference_bagging.oracle.adapters import sklearn_dump
from reference_bagging.oracle.conformance.vectors import read_vectors
from reference_bagging.oracle.search import assert_correct

from ..support import ROOT, boston, column, run
from .seeded_tables import false_alarms, some_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def seeded_fit(seed):
    """One of ten kinds of model on part of Boston. Every seventh has the default limits."""
    rng = random.Random(seed)
    X, y = map(np.array, zip(*rng.sample(list(zip(*boston())), rng.randint(30, 70))))
    task = "Classifier" if seed % 2 else "Regressor"
    options = {
        "max_depth": [3, 5],
        "min_samples_split": [4, 0.1],
        "min_samples_leaf": [3, 0.05],
        "max_leaf_nodes": [5, 12],
        "max_features": [1, "sqrt", None],
        "criterion": ["entropy", "log_loss"] if seed % 2 else ["squared_error"],
        "min_impurity_decrease": [0.01, 0.1],
    }
    kind = ["DecisionTree", "RandomForest", "Bagging", "ExtraTrees", "ExtraTree"][seed % 5]
    settings = some_of(rng, options) if seed % 7 else {}
    weights = np.array([rng.choice([0, 0.3, 1, 2.5]) for _ in y]) if seed % 3 == 0 else None
    if seed % 2 and kind != "Bagging" and rng.random() < 0.5:
        settings["class_weight"] = rng.choice(["balanced", {"low": 2, "mid": 0.7, "high": 1}])
        if kind == "RandomForest" and "min_impurity_decrease" not in settings:
            settings["class_weight"] = rng.choice(["balanced_subsample", settings["class_weight"]])
    if "class_weight" in settings and weights is not None:
        settings.pop("criterion", None)  # entropy needs weights in simple ratios
    bags = {"n_estimators": rng.choice([3, 12]), "random_state": seed}
    if kind == "RandomForest":
        settings.update(bags, oob_score=True, max_samples=rng.choice([None, 0.7]))
    elif kind == "ExtraTrees":
        settings.update(bags, bootstrap=rng.random() < 0.3)
    if kind == "Bagging":
        member = getattr(tree, f"DecisionTree{task}")(**settings)
        settings = {"estimator": member, "max_features": rng.choice([1.0, 0.5]), **bags}
        settings["oob_score"] = True
    model = (getattr(tree, kind + task, None) or getattr(ensemble, kind + task))(**settings)
    y = np.array(["low", "mid", "high"])[(y > 18).astype(int) + (y > 25)] if seed % 2 else y
    return model.set_params(random_state=seed).fit(X, y, sample_weight=weights), X, y, weights


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_ordinary_fits_raise_only_true_faults(first):
    for seed in range(first, first + 50):
        assert false_alarms(sklearn_dump(*seeded_fit(seed))) == [], seed


@pytest.mark.parametrize("kind", [tree.DecisionTreeRegressor, tree.DecisionTreeClassifier])
def test_trees_with_missing_values_pass(kind):
    X, y = map(np.array, boston())
    X[np.random.default_rng(0).random(X.shape) < 0.2] = np.nan
    y = y // 10 if kind is tree.DecisionTreeClassifier else y
    model = kind(random_state=0).fit(X, y)
    assert np.isinf(model.tree_.threshold).any()
    assert audit(model, X, y).faults == []
    model.tree_.missing_go_to_left[0] ^= 1
    assert not audit(model, X, y).ok


@pytest.mark.parametrize(
    ("model", "X", "y", "equation"),
    [
        (tree.DecisionTreeClassifier(), [0, 1e-7], [0, 1], "stop"),
        (tree.DecisionTreeClassifier(), [1, 1 + 2**-23], [0, 1], "stop"),
        (tree.DecisionTreeRegressor(), [0, 1], [0, 1e-8], "stop"),
        (tree.DecisionTreeRegressor(), [0, 1], [1e8, 1e8 + 1], "stop"),
        (tree.DecisionTreeRegressor(max_depth=1), [1, 2, 3], [1e9, 1e9, 1e9 + 2], "best-split"),
        (
            ensemble.RandomForestRegressor(2, oob_score=True, random_state=0),
            [1, 2, 3, 4],
            [100, 101, 102, 103],
            "oob-prediction",
        ),
    ],
    ids=[
        "x-tolerance",
        "x-neighbours",
        "y-tolerance",
        "offset-stop",
        "offset-cut",
        "uncovered-rows",
    ],
)
def test_known_faults_are_found(model, X, y, equation):
    report = audit(model.fit(column(*X), y), column(*X), y)
    assert equation in [fault.equation for fault in report.faults]


def test_float32_is_a_convention_that_can_be_withdrawn():
    X, y = column(1700000000, 1700000060), [0, 1]
    model = tree.DecisionTreeClassifier().fit(X, y)
    assert audit(model, X, y).ok
    assert not audit(
        model, X, y, conventions={"preset": "scikit-learn", "x_precision": "float64"}
    ).ok


@pytest.mark.parametrize(
    ("model", "weights", "name"),
    [
        (tree.DecisionTreeRegressor(ccp_alpha=0.1), None, "ccp_alpha"),
        (tree.DecisionTreeRegressor(criterion="absolute_error"), None, "criterion"),
        (tree.DecisionTreeRegressor(), [1, 2, 3], "sample_weight"),
        (ensemble.BaggingRegressor(bootstrap_features=True), None, "bootstrap_features"),
        (ensemble.BaggingRegressor(LinearRegression()), None, "not a fitted tree"),
        (ensemble.GradientBoostingRegressor(), None, "not a fitted tree"),
        (ensemble.AdaBoostRegressor(), None, "cannot audit"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(model, weights, name):
    X, y = column(1, 2, 3), [0, 1, 1]
    with pytest.raises(InputError, match=name):
        audit(model.fit(X, y, sample_weight=weights), X, y)


def test_the_search_finds_a_fault_unaided_and_replays_it(tmp_path):
    calls = []

    def fit(X, y):
        calls.append(X)
        return tree.DecisionTreeRegressor(random_state=0).fit(X, y)

    for _ in range(2):
        calls.clear()
        with pytest.raises(AssertionError, match="X = "):
            assert_correct(fit, save=tmp_path / "found.jsonl")
    (vector,) = read_vectors(tmp_path / "found.jsonl")
    assert len(calls) == 1
    assert len(vector["input"]["y"]) <= 3
    conform = [
        sys.executable,
        "-m",
        "reference_bagging",
        "conform",
        "--vectors",
        tmp_path / "found.jsonl",
    ]
    done = run(*conform, "--", sys.executable, ROOT / "spec/adapters/scikit_learn.py", check=False)
    assert (done.returncode, "0 pass, 1 fail" in done.stdout) == (1, True)


def small_boston(classes=False):
    X, y = (np.array(part[:80]) for part in boston())
    return X[:, 4:8], (y > 21).astype(int) if classes else y


def equations(model, X, y, **options):
    return {fault.equation for fault in audit(model, X, y, **options).faults}


def test_oob_probabilities_are_checked():
    X, y = small_boston(classes=True)
    model = ensemble.RandomForestClassifier(30, oob_score=True, random_state=0).fit(X, y)
    assert audit(model, X, y).checked["rows of OOB probabilities"] == 80
    assert equations(model, X, y) == set()
    model.oob_decision_function_ = np.eye(2)[model.oob_decision_function_.argmax(axis=1)]
    assert {fault.problem for fault in audit(model, X, y).faults} == {"an OOB probability is wrong"}


def test_a_stop_at_zero_gain_is_reported():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0.2, 4.9, 4.9, 0.2]
    model = tree.DecisionTreeRegressor(random_state=0).fit(X, y)
    assert model.get_n_leaves() == 1
    (note,) = [finding for finding in audit(model, X, y).findings if finding.grade != "rounding"]
    assert (note.grade, note.equation) == ("note", "stop")


@pytest.mark.parametrize("weights", [[0.5, 1.5, 1, 1], [3, 1, 0, 2], [0.1, 0.7, 0.2, 3]])
def test_the_weights_of_a_lone_tree_are_used(weights):
    X, y = column(1, 2, 3, 4), [0, 1, 5, 7]
    model = tree.DecisionTreeRegressor(max_depth=1).fit(X, y, sample_weight=weights)
    assert equations(model, X, y, sample_weight=weights) == set()
    if 0 not in weights:
        assert equations(model, X, y, sample_weight=weights[1::-1] + weights[2:]) == {"leaf"}
    assert refused_or_faulted(model, X, y)


def refused_or_faulted(model, X, y):
    try:
        return not audit(model, X, y).ok
    except InputError as error:
        return "sample_weight" in str(error)


def test_bags_drawn_by_weight_are_tested_against_the_weights():
    X, y = small_boston()
    model = ensemble.RandomForestRegressor(40, max_depth=1, random_state=0)
    dump = sklearn_dump(model.fit(X, y, sample_weight=[1] * 40 + [4] * 40), X, y)
    assert audit(dump).faults == []
    assert {fault.equation for fault in audit({**dump, "weights": None}).faults} == {"bootstrap"}


def test_warm_start_is_judged_while_the_settings_stay():
    X, y = small_boston()
    model = ensemble.RandomForestRegressor(30, warm_start=True, oob_score=True, random_state=0)
    model.set_params(max_depth=2).fit(X, y).set_params(n_estimators=33, oob_score=False)
    assert equations(model.fit(X, y), X, y) == set()


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (ensemble.RandomForestRegressor, {"max_depth": 2}),
        (ensemble.RandomForestRegressor, {"max_features": 1}),
        (ensemble.RandomForestRegressor, {"max_samples": 0.5}),
        (ensemble.RandomForestRegressor, {"bootstrap": False}),
        (ensemble.BaggingRegressor, {}),
    ],
)
def test_warm_start_with_a_change_is_refused_by_name(kind, change):
    X, y = small_boston()
    model = kind(n_estimators=2, warm_start=True, random_state=0).fit(X, y)
    with pytest.raises(InputError, match="warm_start"):
        audit(model.set_params(n_estimators=4, **change).fit(X, y), X, y)


def test_more_features_than_there_are_means_all():
    X, y = small_boston()
    model = ensemble.RandomForestRegressor(2, max_features=99, random_state=0).fit(X, y)
    assert equations(model, X, y) == set()


def test_an_old_version_is_refused_by_name(monkeypatch):
    X, y = small_boston()
    model = tree.DecisionTreeRegressor().fit(X, y)
    monkeypatch.setattr(sys.modules["sklearn"], "__version__", "1.3.2")
    with pytest.raises(InputError, match=r"scikit-learn 1\.3\.2: the audit needs 1\.4"):
        audit(model, X, y)


@pytest.mark.parametrize("kind", [ensemble.RandomForestRegressor, ensemble.ExtraTreesRegressor])
def test_a_wrong_count_of_features_is_caught_in_a_real_forest(kind):
    X = np.random.default_rng(0).random((200, 10))
    y = X @ np.arange(10)
    dump = sklearn_dump(kind(20, max_features=3, random_state=0).fit(X, y), X, y)
    assert audit(dump).faults == []
    dump["settings"]["max_features"] = 2 if kind is ensemble.RandomForestRegressor else 9
    assert {fault.equation for fault in audit(dump, stop_at_fault=True).faults} == {"feature-draw"}
