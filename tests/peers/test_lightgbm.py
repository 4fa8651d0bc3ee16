import random

import lightgbm
import numpy as np
import pytest

from reference_bagging import InputError
from reference_bagging.oracle import audit
from reference_bagging.oracle.adapters import lightgbm_dumps

from ..oracle.confirm import is_true_fault
from .seeded_tables import BOSTON, false_alarms, seeded_table, some_of

FOREST = {
    "boosting_type": "rf",
    "subsample": 0.632,
    "subsample_freq": 1,
    "verbose": -1,
    "n_jobs": 1,
}
OPTIONS = {
    "num_leaves": [4, 9],
    "max_depth": [2, 4],
    "max_bin": [8, 31],
    "min_data_in_bin": [1],
    "reg_lambda": [0.5, 10],
    "min_split_gain": [0.05],
    "min_child_weight": [2],
    "colsample_bytree": [0.7],
    "feature_fraction_bynode": [0.5],
    "subsample": [0.9],
    "subsample_freq": [2],
}


def seeded_fit(seed):
    """Every fourth fit has the default settings."""
    rng, n_classes = random.Random(seed), [0, 2, 3][seed % 3]
    X, y = seeded_table(rng, n_classes)
    settings = (
        {"min_child_samples": rng.choice([1, 5]), **some_of(rng, OPTIONS)} if seed % 4 else {}
    )
    kind = lightgbm.LGBMClassifier if n_classes else lightgbm.LGBMRegressor
    return kind(n_estimators=3, random_state=seed, **{**FOREST, **settings}).fit(X, y), X, y


@pytest.mark.parametrize("first", [0, 50])
def test_ordinary_fits_raise_only_true_faults(first):
    for seed in range(first, first + 50):
        for dump in lightgbm_dumps(*seeded_fit(seed)):
            assert false_alarms(dump) == [], seed


def test_a_default_forest_passes_with_all_its_bags_recovered():
    report = audit(lightgbm.LGBMRegressor(**FOREST).fit(*BOSTON), *BOSTON)
    assert (report.faults, report.checked["bags"], report.inconclusive) == ([], 100, [])


def test_a_booster_on_more_rows_than_one_probe_takes():
    X = np.random.default_rng(0).normal(size=(2300, 2))
    y = X[:, 0] * X[:, 1]
    booster = lightgbm.train(FOREST, lightgbm.Dataset(X, y), 2)
    report = audit(booster, X, y)
    assert (report.faults, report.checked["bags"]) == ([], 2)
    assert not audit(booster, X, y + (X[:, 0] > 1)).ok


def test_an_uncut_tree_after_the_first_predicts_zero():
    X, y = np.arange(30.0).reshape(-1, 1), np.arange(100.0, 130.0)
    model = lightgbm.LGBMRegressor(n_estimators=4, **FOREST).fit(X, y)
    (dump,) = lightgbm_dumps(model, X, y)
    faults = audit(dump).faults
    assert model.predict(X)[0] < 30
    assert {fault.equation for fault in faults} == {"leaf"}
    assert all(is_true_fault(dump, fault) for fault in faults)


@pytest.mark.parametrize(
    ("settings", "fitting", "name"),
    [
        ({"boosting_type": "gbdt"}, {}, "boosting"),
        ({"reg_alpha": 1}, {}, "lambda_l1"),
        ({"objective": "huber"}, {}, "objective"),
        ({"extra_trees": True}, {}, "extra_trees"),
        ({}, {"categorical_feature": [3]}, "categorical_feature"),
        ({}, {"sample_weight": np.arange(253) % 3 + 1}, "sample_weight"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(settings, fitting, name):
    model = lightgbm.LGBMRegressor(n_estimators=2, **{**FOREST, **settings})
    with pytest.raises(InputError, match=name):
        audit(model.fit(*BOSTON, **fitting), *BOSTON)


def test_a_feature_that_gained_nothing_at_the_parent_is_never_tried_again():
    X, y = np.array([[1.0, 1], [1, 2], [2, 1], [2, 2]]), np.array([0.0, 1, 5, 4])
    settings = {"min_child_samples": 1, "min_data_in_bin": 1, "subsample": 0.99999}
    model = lightgbm.LGBMRegressor(n_estimators=1, **{**FOREST, **settings}).fit(X, y)
    (dump,) = lightgbm_dumps(model, X, y)
    faults = audit(dump).faults
    assert model.predict(X).tolist() == pytest.approx([0.5, 0.5, 4.5, 4.5])
    assert [(fault.equation, is_true_fault(dump, fault)) for fault in faults] == [
        ("stop", True)
    ] * 2
