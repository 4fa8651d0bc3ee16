import random

import numpy as np
import pytest
import xgboost

from reference_bagging import InputError
from reference_bagging.oracle import audit
from reference_bagging.oracle.adapters import xgboost_dumps

from .seeded_tables import BOSTON, false_alarms, seeded_table, some_of

OPTIONS = {
    "max_depth": [2, 9],
    "max_leaves": [5, 9],
    "grow_policy": ["lossguide"],
    "max_bin": [8, 32],
    "reg_lambda": [0, 1, 10],
    "gamma": [0.5],
    "min_child_weight": [0, 3],
    "colsample_bytree": [0.7],
    "colsample_bynode": [0.4, 1],
    "subsample": [0.5, 1],
    "base_score": [0.25],
}


def seeded_fit(seed):
    """Every fourth fit has the default settings."""
    rng, n_classes = random.Random(seed), [0, 2, 3][seed % 3]
    X, y = seeded_table(rng, n_classes)
    settings = some_of(rng, OPTIONS) if seed % 4 else {}
    kind = xgboost.XGBRFClassifier if n_classes else xgboost.XGBRFRegressor
    return kind(n_estimators=3, random_state=seed, n_jobs=1, **settings).fit(X, y), X, y


@pytest.mark.parametrize("first", [0, 50])
def test_ordinary_fits_raise_only_true_faults(first):
    for seed in range(first, first + 50):
        for dump in xgboost_dumps(*seeded_fit(seed)):
            assert false_alarms(dump) == [], seed


def test_a_default_forest_passes_with_all_its_bags_recovered():
    report = audit(xgboost.XGBRFRegressor(n_jobs=1).fit(*BOSTON), *BOSTON)
    assert (report.faults, report.checked["bags"]) == ([], 100)


def test_a_booster_on_more_rows_than_one_probe_takes():
    X = np.random.default_rng(0).normal(size=(2300, 2))
    y = X[:, 0] * X[:, 1]
    settings = {"eta": 1, "num_parallel_tree": 2, "subsample": 0.6, "max_depth": 4, "nthread": 1}
    booster = xgboost.train(settings, xgboost.DMatrix(X, y), 1)
    report = audit(booster, X, y)
    assert (report.faults, report.checked["bags"]) == ([], 2)
    assert not audit(booster, X, y + (X[:, 0] > 1)).ok


def test_a_fault_names_the_forest_of_its_class():
    X, y = BOSTON[0], np.digitize(BOSTON[1], [20, 25])
    model = xgboost.XGBRFClassifier(n_estimators=2, subsample=1, n_jobs=1).fit(X, y)
    swapped = y.copy()  # each class keeps its size, and so the bags still fit the roots
    first, second = np.flatnonzero(y == 1)[:20], np.flatnonzero(y == 2)[:20]
    swapped[first], swapped[second] = 2, 1
    assert {fault.forest for fault in audit(model, X, swapped).faults} == {1, 2}


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (xgboost.XGBRegressor(n_estimators=2, learning_rate=1), "num_boost_round"),
        (xgboost.XGBRFRegressor(n_estimators=2, learning_rate=0.5), "eta"),
        (xgboost.XGBRFRegressor(n_estimators=2, reg_alpha=1), "reg_alpha"),
        (xgboost.XGBRFRegressor(n_estimators=2, colsample_bylevel=0.5), "colsample_bylevel"),
        (xgboost.XGBRFRegressor(n_estimators=2, tree_method="approx"), "tree_method"),
        (xgboost.XGBRFRegressor(n_estimators=2, objective="reg:absoluteerror"), "objective"),
        (xgboost.XGBRFRegressor(n_estimators=2, missing=0), "missing"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(model, name):
    with pytest.raises(InputError, match=name):
        audit(model.fit(*BOSTON), *BOSTON)


def test_weights_are_refused_or_else_leave_the_bags_unknown():
    weights = np.arange(253) % 3 + 1
    model = xgboost.XGBRFRegressor(n_estimators=2).fit(*BOSTON, sample_weight=weights)
    with pytest.raises(InputError, match="sample_weight"):
        audit(model, *BOSTON, sample_weight=weights)
    report = audit(model, *BOSTON)
    assert report.ok and "the bags are hidden" in str(report)
