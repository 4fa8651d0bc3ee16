"""The rows of findings.md that need a whole Python model. The brute force gives the right answer."""

import re

import lightgbm
import numpy as np
import pytest
import xgboost
from sklearn import ensemble

from reference_bagging.oracle import audit

from .. import brute
from ..support import ROOT, column


def lightgbm_tree(X, y, **settings):
    settings = {
        **{"boosting": "rf", "objective": "regression", "feature_fraction": 0.99},
        **{"min_data_in_bin": 1, "verbosity": -1, "num_threads": 1, **settings},
    }
    return lightgbm.train(settings, lightgbm.Dataset(X, y, params=settings), 1)


def xgboost_tree(X, y):
    return xgboost.XGBRFRegressor(n_estimators=1, subsample=1, colsample_bynode=1).fit(X, y)


def extra_tree(X, y):
    return ensemble.ExtraTreesRegressor(1, random_state=0).fit(X, y)


# name: the fit, x, y, the least size of a leaf, and the entry that the audit must name
FAULTS = {
    "extra-trees-neighbours": (extra_tree, [1, 1 + 2**-23], [0, 1], 1, "stop"),
    "lightgbm-uncut-tree": (lightgbm_tree, [1, 2], [4, 6], 20, "leaf"),
    "lightgbm-filtered-feature": (
        lambda X, y: lightgbm_tree(X, y, min_data_in_leaf=2),
        *([1, 2, 2, None], [0, 1, 1, 0], 2, "stop"),
    ),
    "xgboost-small-gain": (xgboost_tree, [1, 2, 3, 4], [0, 0, 0.0005, 0.0005], 1, "stop"),
}


def is_right(model, x, y, least_leaf):
    tree = brute.grow(list(zip(column(*x), y)), min_samples_leaf=least_leaf)
    right = [brute.predict([tree], row) for row in column(*x)]
    predicted = model.predict(np.array(column(*x), dtype=float))
    return predicted.tolist() == pytest.approx(right, abs=max(y) / 1000)


@pytest.mark.parametrize("name", FAULTS)
def test_the_audit_and_the_brute_force_agree_on_a_fault(name):
    fit, x, y, least_leaf, equation = FAULTS[name]
    X = np.array(column(*x), dtype=float)
    model = fit(X, y)
    assert not is_right(model, x, y, least_leaf)
    assert equation in [fault.equation for fault in audit(model, X, y).faults]


def test_lightgbm_makes_the_cut_without_its_filter():
    _, x, y, least_leaf, _ = FAULTS["lightgbm-filtered-feature"]
    X = np.array(column(*x), dtype=float)
    model = lightgbm_tree(X, y, min_data_in_leaf=least_leaf, feature_pre_filter=False)
    assert is_right(model, x, y, least_leaf)


def test_xgboost_makes_the_cut_on_larger_targets():
    x, y = [1, 2, 3, 4], [0, 0, 0.002, 0.002]
    assert is_right(xgboost_tree(np.array(column(*x)), y), x, y, 1)


def test_uncut_trees_drag_lightgbms_forest_towards_zero():
    X, settings = np.arange(60.0).reshape(-1, 1), {"verbosity": -1, "random_state": 0}
    model = lightgbm.LGBMRegressor(boosting_type="rf", subsample=0.632, subsample_freq=1, **settings)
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
    assert [name for name in names if f'"{name}' not in sources] == []
