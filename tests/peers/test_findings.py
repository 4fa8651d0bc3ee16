"""The rows of findings.md that need a Python model. The brute force gives the right answer."""

import re

import lightgbm
import numpy as np
import pytest
import ydf
from sklearn import ensemble

from reference_bagging.oracle import audit

from .. import brute
from ..support import ROOT, column


def lightgbm_tree(X, y, least_leaf, **settings):
    settings["min_data_in_leaf"] = least_leaf
    settings = {
        **{"boosting": "rf", "objective": "regression", "feature_fraction": 0.99},
        **{"min_data_in_bin": 1, "verbosity": -1, "num_threads": 1, **settings},
    }
    return lightgbm.train(settings, lightgbm.Dataset(X, y, params=settings), 1)


def extra_tree(X, y, least_leaf):
    return ensemble.ExtraTreesRegressor(1, min_samples_leaf=least_leaf, random_state=0).fit(X, y)


SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
# name: the fit, X, y, the least size of a leaf, and the entry that the audit must name
FAULTS = {
    "extra-trees-neighbours": (extra_tree, column(1, 1 + 2**-23), [0, 1], 1, "stop"),
    "lightgbm-uncut-tree": (lightgbm_tree, column(1, 2), [4, 6], 20, "leaf"),
    "lightgbm-dropped-feature": (lightgbm_tree, SQUARE, [0, 1, 3, 2], 1, "stop"),
    "lightgbm-filtered-feature": (lightgbm_tree, column(1, 2, 2, None), [0, 1, 1, 0], 2, "stop"),
}


def is_right(model, X, y, least_leaf):
    tree = brute.grow(list(zip(X, y)), min_samples_leaf=least_leaf)
    right = [brute.predict([tree], row) for row in X]
    predicted = model.predict(np.array(X, dtype=float))
    return predicted.tolist() == pytest.approx(right, abs=max(y) / 1000)


@pytest.mark.parametrize("name", FAULTS)
def test_the_audit_and_the_brute_force_agree_on_a_fault(name):
    fit, X, y, least_leaf, equation = FAULTS[name]
    model = fit(np.array(X, dtype=float), y, least_leaf)
    assert not is_right(model, X, y, least_leaf)
    assert equation in [fault.equation for fault in audit(model, X, y).faults]


def test_lightgbm_makes_the_cut_without_its_filter():
    _, X, y, least_leaf, _ = FAULTS["lightgbm-filtered-feature"]
    model = lightgbm_tree(np.array(X, dtype=float), y, least_leaf, feature_pre_filter=False)
    assert is_right(model, X, y, least_leaf)


@pytest.mark.parametrize(
    ("x", "y", "theirs", "right"),
    [
        ([1, 2, 3, 4, 5, 6], [1.6e7 + step for step in (3, 0, 1, 3, 0, 0)], 1.5, 4.5),
        ([-(2.0**127), 2.0**127], [0.0, 1.0], None, 0),
    ],
    ids=["ydf-offset", "ydf-wide-gap"],
)
def test_ydfs_first_cut_is_wrong(x, y, theirs, right):
    settings = {"bootstrap_training_dataset": False, "compute_oob_performances": False}
    learner = ydf.RandomForestLearner(
        "y", ydf.Task.REGRESSION, num_trees=1, min_examples=1, **settings
    )
    data = {"x": np.array(x, dtype=float), "y": np.array(y)}
    model = learner.train(data, verbose=0)
    root = model.get_tree(0).root
    assert (None if root.is_leaf else root.condition.threshold) == theirs
    assert brute.grow(list(zip(column(*x), y)))[0]["cut"]["threshold"] == right
    assert audit(model, data, y, learner=learner).faults[0].node == 0


def test_uncut_trees_drag_lightgbms_forest_towards_zero():
    X, settings = np.arange(60.0).reshape(-1, 1), {"subsample": 0.632, "subsample_freq": 1}
    model = lightgbm.LGBMRegressor(boosting_type="rf", verbosity=-1, random_state=0, **settings)
    trees = model.fit(X, 100 + X[:, 0]).booster_.dump_model()["tree_info"]
    assert sum(tree["num_leaves"] == 1 for tree in trees) == 72
    assert round(model.booster_.predict(X).mean()) == 36


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(
    "kind",
    [ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier],
    ids=lambda kind: f"importance-without-gain-{kind.__name__}",
)
def test_scikit_learns_importance_is_not_a_number(kind):
    X, y = column(0, 0, 1, 1), [0, 1, 0, 1]
    model = kind(1, bootstrap=False, random_state=0).fit(X, y)
    assert brute.impurity_importance([brute.grow(list(zip(X, y)), "gini")], 1) == [0]
    assert np.isnan(model.feature_importances_[0])
    assert [fault.equation for fault in audit(model, X, y).faults] == ["impurity-importance"]


def test_every_test_that_the_page_names_exists():
    sources = "".join(path.read_text() for path in (ROOT / "tests" / "peers").glob("test_*.py"))
    names = re.findall(r"test \*(\S+)\* \|$", (ROOT / "spec/guide/findings.md").read_text(), re.M)
    assert names
    assert [name for name in names if not re.search(f'("|def test_){name}', sources)] == []
