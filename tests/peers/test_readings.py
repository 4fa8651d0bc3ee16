"""From a peer's own trees, our readings of a forest are the peer's."""

import json
from fractions import Fraction

import numpy as np
import pytest
from quantile_forest import RandomForestQuantileRegressor
from sklearn import ensemble, metrics
from sklearn.inspection import partial_dependence

import reference_bagging as rb
from reference_bagging.analysis import dependence, intervals, proximity
from reference_bagging.plots.summary import summarize

from ..support import boston, run

PROXIMITIES = """
suppressMessages(library(randomForest)); set.seed(1)
glass <- read.csv("tests/data/glass.csv"); y <- factor(glass$Type)
x <- glass[names(glass) != "Type"]
fit <- randomForest(x, y, ntree = 60, proximity = TRUE, oob.prox = %s, keep.inbag = TRUE)
cat(jsonlite::toJSON(digits = NA, list(
  leaves = t(attr(predict(fit, x, nodes = TRUE), "nodes")), bags = t(fit$inbag),
  labels = as.integer(y), proximity = fit$proximity, outliers = outlier(fit))))
"""


@pytest.mark.parametrize("oob", [False, True])
def test_proximities_and_outliers_equal_random_forests(oob, rscript, tmp_path):
    (tmp_path / "fit.R").write_text(PROXIMITIES % str(oob).upper())
    theirs = json.loads(run(rscript, tmp_path / "fit.R").stdout)
    by_row = list(proximity.proximities(theirs["leaves"], theirs["bags"] if oob else None))
    rows = range(len(by_row))
    table = [[1 if i == j else by_row[i].get(j, 0) for j in rows] for i in rows]
    assert np.array(table) == pytest.approx(np.array(theirs["proximity"]), abs=1e-12)
    found = proximity.outlier_scores(iter(by_row), theirs["labels"])
    assert found == pytest.approx(theirs["outliers"], rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(("leaf_size", "kept", "slack"), [(1, 1, 0), (5, None, 0.01)])
def test_quantiles_equal_quantile_forests(leaf_size, kept, slack):
    """It places a level at q (W - 1) in the total weight W, where we use q W.

    With 31 pure leaves both name the same target. With larger leaves they may differ by a place.
    """
    (X, y), (X_new, _) = boston(), boston("test")
    forest = RandomForestQuantileRegressor(
        31, min_samples_leaf=leaf_size, max_samples_leaf=kept, random_state=0
    ).fit(X, y)
    contents = [
        intervals.leaf_contents(leaves, np.bincount(sample, minlength=len(y)).tolist(), y)
        for leaves, sample in zip(forest.apply(X).T.tolist(), forest.estimators_samples_)
    ]
    levels = [Fraction(1, 10), Fraction(1, 2), Fraction(9, 10)]
    ours = [
        intervals.weighted_quantiles(
            intervals.forest_weights([tree[leaf] for tree, leaf in zip(contents, leaves)]), levels
        )
        for leaves in forest.apply(X_new).tolist()
    ]
    lower, higher = (
        forest.predict(
            X_new, [q + shift for q in (0.1, 0.5, 0.9)], "nearest", weighted_leaves=leaf_size > 1
        )
        for shift in (-slack, slack)
    )
    assert ((lower <= ours) & (ours <= higher)).all()


@pytest.mark.parametrize("classifying", [False, True])
def test_partial_dependence_equals_scikit_learns_brute_method(classifying):
    X, y = map(np.array, boston())
    if classifying:
        forest = ensemble.RandomForestClassifier(10, random_state=0).fit(X, y // 20)
        outputs = forest.predict_proba
    else:
        forest = ensemble.RandomForestRegressor(10, random_state=0).fit(X, y)

        def outputs(rows):
            return forest.predict(rows)[:, None]

    theirs = partial_dependence(forest, X, [5], method="brute", grid_resolution=8)
    ours = [
        dependence.partial_dependence(outputs, X.tolist(), 5, value)
        for value in theirs["grid_values"][0]
    ]
    assert pytest.approx(theirs["average"], rel=1e-12) == np.array(ours).T


def test_measures_for_rare_classes_equal_scikit_learns():
    X, y = map(np.array, boston())
    rare = y > 40
    model = rb.RandomForestClassifier(40).fit(X, rare)
    summary, chances = summarize(model.fit_, X, rare), model.oob_decision_function_[:, 1]
    assert [summary[name] for name in ("balanced_error", "brier_score", "auc")] == pytest.approx(
        [
            1 - metrics.balanced_accuracy_score(rare, model.oob_prediction_),
            metrics.brier_score_loss(rare, chances),
            metrics.roc_auc_score(rare, chances),
        ]
    )
    assert summary["guessing_error"] == pytest.approx(rare.mean())
