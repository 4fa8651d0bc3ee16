"""Other bags and readings of a forest, each at two sizes beside its peer. Forests have 20 trees."""

import tempfile
from pathlib import Path

import numpy as np
from quantile_forest import RandomForestQuantileRegressor
from sklearn import ensemble, inspection

import reference_bagging as rb

from ..support import run
from .common import heading, ratio, row, seconds, table

SIZES, TREES = (500, 5000), 20
RANDOM_FOREST = """
suppressMessages(library(randomForest))
table <- read.csv(commandArgs(trailingOnly = TRUE)[1], header = FALSE)
x <- table[-1]; y <- factor(table$V1)
fit <- randomForest(x, y, ntree = 20)
cat(system.time(outlier(predict(fit, x, proximity = TRUE)$proximity, y))[["elapsed"]])
"""


def outliers_in_r(X, y):
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "fit.R"), Path(folder, "table.csv")
        script.write_text(RANDOM_FOREST)
        np.savetxt(data, np.column_stack([y, X]), delimiter=",")
        return float(run("Rscript", script, data).stdout)


def timings(n):
    """For each feature: our seconds, the peer's, and the peer's name."""
    (X, y), labels = map(np.array, table(n)), np.array(table(n, classes=3)[1])
    weights, groups, grid = 1 + X[:, 0], np.arange(n) // 5, np.linspace(0, 1, 10)
    ours = rb.RandomForestRegressor(TREES, min_samples_leaf=5).fit(X, y)
    theirs = ensemble.RandomForestRegressor(TREES, max_features=3, min_samples_leaf=5).fit(X, y)
    quantile = RandomForestQuantileRegressor(
        TREES, max_features=3, min_samples_leaf=5, max_samples_leaf=None
    ).fit(X, y)

    def our_fit(stratify=False, **plan):
        return rb.RandomForestClassifier(TREES, stratify=stratify).fit(X, labels, **plan)

    def their_fit(**plan):
        return ensemble.RandomForestClassifier(TREES, oob_score=True).fit(X, labels, **plan)

    def their_quantiles():
        return quantile.predict(X, [0.05, 0.5, 0.95], weighted_leaves=True)

    jobs = {
        "weighted fit": (
            lambda: our_fit(sample_weight=weights),
            lambda: their_fit(sample_weight=weights),
        ),
        "stratified fit (peer: plain)": (lambda: our_fit(stratify=True), their_fit),
        "grouped fit (peer: plain)": (lambda: our_fit(groups=groups), their_fit),
        "apply": (lambda: ours.apply(X), lambda: theirs.apply(X)),
        "interval (peer: predict)": (lambda: ours.predict_interval(X), lambda: theirs.predict(X)),
        "partial dependence": (
            lambda: ours.partial_dependence(X, 0, grid),
            lambda: inspection.partial_dependence(theirs, X, 0, method="brute", grid_resolution=10),
        ),
        "held-out importance": (
            lambda: ours.held_out_importance(X, y, repeats=1),
            lambda: inspection.permutation_importance(theirs, X, y, n_repeats=1),
        ),
        "quantiles": (lambda: ours.predict_quantiles(X, X, y), their_quantiles),
    }
    for name, pair in jobs.items():
        yield (
            name,
            *seconds(*pair, budget=0),
            "quantile-forest" if name == "quantiles" else "scikit-learn",
        )
    voter = our_fit()
    (outliers,) = seconds(lambda: voter.outlier_scores(X, labels), budget=0)
    yield "proximities and outliers", outliers, outliers_in_r(X, labels), "randomForest"


def main():
    heading("feature", "peer", *(f"{n:,} rows" for n in SIZES), "our time grows")
    for small, large in zip(*[list(timings(n)) for n in SIZES]):
        row(
            small[0],
            small[3],
            ratio(*small[1:3]),
            ratio(*large[1:3]),
            f"{large[1] / small[1]:.0f}x",
        )
