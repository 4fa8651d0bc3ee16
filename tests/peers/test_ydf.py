import random

import numpy as np
import pandas
import pytest
import ydf

from reference_bagging import InputError
from reference_bagging.oracle import audit
from reference_bagging.oracle.adapters import ydf_dump

from ..support import ROOT
from .seeded_tables import BOSTON, false_alarms, seeded_table, some_of

OPTIONS = {
    "max_depth": [3, -1],
    "min_examples": [1, 9],
    "num_candidate_attributes": [-1, 1],
    "winner_take_all": [False],
    "bootstrap_size_ratio": [0.6],
}


def trained(X, y, task="REGRESSION", **settings):
    learner = ydf.RandomForestLearner("y", ydf.Task[task], num_threads=1, **settings)
    data = {**{f"x{j}": np.ascontiguousarray(x) for j, x in enumerate(X.T)}, "y": y}
    return learner.train(data, verbose=0), X, y, learner


def one_more_feature(dump):
    """The dump with the number of features that YDF really tries at a node."""
    m = min(dump["settings"]["max_features"] + 1, len(dump["X"][0]))
    return {**dump, "settings": {**dump["settings"], "max_features": m}}


def seeded_fit(seed):
    """Every fourth fit has the default settings."""
    rng, n_classes = random.Random(seed), [0, 2, 3][seed % 3]
    X, y = seeded_table(rng, n_classes)
    settings = some_of(rng, OPTIONS) if seed % 4 else {}
    if "bootstrap_size_ratio" in settings:
        settings["sampling_with_replacement"] = rng.random() < 0.5
    task = "CLASSIFICATION" if n_classes else "REGRESSION"
    return trained(X, y, task, num_trees=3, random_seed=seed, **settings)


@pytest.mark.parametrize("first", [0, 50])
def test_ordinary_fits_raise_only_true_faults(first):
    for seed in range(first, first + 50):
        assert false_alarms(one_more_feature(ydf_dump(*seeded_fit(seed)))) == [], seed


def test_a_default_forest_tries_one_feature_more_than_it_says():
    model, X, y, _ = trained(BOSTON[0][:, [0, 4, 5, 6, 7, 11]], BOSTON[1], num_trees=30)
    dump = ydf_dump(model, X, y)
    (fault,) = audit(dump).faults
    assert (fault.found[:19], fault.expected) == ("draws of 3 features", "2 different ones")
    report = audit(one_more_feature(dump))
    assert (report.faults, report.checked["bags"]) == ([], 30)


def test_the_extra_feature_shows_without_the_audit():
    X = np.array([[i, i * 7 % 20] for i in range(20)], dtype=float)
    settings = {"num_candidate_attributes": 1, "bootstrap_training_dataset": False}
    model, *_ = trained(X, X[:, 0], num_trees=100, compute_oob_performances=False, **settings)
    roots = {tree.root.condition.attribute for tree in model.iter_trees()}
    assert roots == {model.input_features()[0].column_idx}  # one draw would give each about 50


@pytest.mark.parametrize("label", ["Sales", "US", "ShelveLoc"])
def test_a_frame_with_categories_booleans_and_gaps(label):
    frame = pandas.read_csv(ROOT / "tests/data/carseats.csv")[:150]
    frame = frame[["Sales", "Price", "ShelveLoc", "Urban", "US"]].assign(Urban=frame.Urban == "Yes")
    frame["Urban"] = frame.Urban.astype(bool)
    frame.loc[::9, "Price"] = np.nan
    task = ydf.Task.REGRESSION if label == "Sales" else ydf.Task.CLASSIFICATION
    learner = ydf.RandomForestLearner(label, task, num_trees=4, num_candidate_attributes=-1)
    model = learner.train(frame, verbose=0)
    report = audit(model, frame.drop(columns=label), frame[label], learner=learner)
    assert (report.faults, report.checked["bags"]) == ([], 4)


def test_settings_that_cannot_be_known_are_asked_for():
    model, X, y, learner = trained(*BOSTON, num_trees=2, min_examples=9)
    with pytest.raises(InputError, match="learner=learner"):
        audit(model, X, y)
    assert audit(model, X, y, learner=learner).ok


@pytest.mark.parametrize(
    "settings",
    [{"split_axis": "SPARSE_OBLIQUE"}, {"honest": True}, {"growing_strategy": "BEST_FIRST_GLOBAL"}],
)
def test_what_is_not_modelled_is_refused_by_name(settings):
    model, X, y, learner = trained(*BOSTON, num_trees=2, **settings)
    with pytest.raises(InputError, match=next(iter(settings))):
        audit(model, X, y, learner=learner)
