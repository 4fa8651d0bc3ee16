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

from ..oracle.confirm import is_true_fault
from ..support import ROOT, boston, column, run

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def seeded_fit(seed):
    """One of six kinds of model, with varied settings, on part of Boston."""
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
    }
    settings = {name: rng.choice(own) for name, own in options.items() if rng.random() < 0.3}
    model = getattr(tree, f"DecisionTree{task}")(random_state=seed, **settings)
    bags = {"n_estimators": rng.choice([3, 20]), "oob_score": True, "random_state": seed}
    if seed % 3 == 1:
        model = getattr(ensemble, f"RandomForest{task}")(
            max_samples=rng.choice([None, 0.7]), **bags, **settings
        )
    elif seed % 3 == 2:
        model = getattr(ensemble, f"Bagging{task}")(
            model, max_features=rng.choice([1.0, 0.5]), **bags
        )
    y = np.array(["low", "mid", "high"])[(y > 18).astype(int) + (y > 25)] if seed % 2 else y
    return model, X, y


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_ordinary_fits_raise_only_true_faults(first):
    for seed in range(first, first + 50):
        model, X, y = seeded_fit(seed)
        dump = sklearn_dump(model.fit(X, y), X, y)
        assert [fault for fault in audit(dump).faults if not is_true_fault(dump, fault)] == [], seed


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
