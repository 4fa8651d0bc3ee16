"""Everything else that a user waits for, against our own fit of the same forest."""

import tempfile
from pathlib import Path

import reference_bagging as rb
from reference_bagging import plots

from ..support import boston
from .common import heading, row, seconds, table


def compare(name, model, X, y, folder):
    lines = [
        [*(f"x{j}" for j in range(len(X[0]))), "y"],
        *([*x, target] for x, target in zip(X, y)),
    ]
    (folder / "d.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    fit, *others = seconds(
        lambda: model.fit(X, y),
        lambda: model.permutation_importance(X, y),
        lambda: model.save(folder / "m"),
        lambda: rb.load(folder / "m"),
        lambda: plots.report(model, X, y),
        lambda: rb.read_csv(folder / "d.csv", "y", task="regression"),
    )
    row(name, *(f"{time / fit:.2f}" for time in others))


def main():
    heading(
        "time, as a multiple of the fit",
        "permutation",
        "save",
        "load",
        "report",
        "read CSV",
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare("Boston, bagging, 100 trees", rb.BaggingRegressor(), *boston(), folder)
        compare("Boston, forest, 100 trees", rb.RandomForestRegressor(), *boston(), folder)
        compare(
            "5,000 x 20, 3 classes, 20 trees",
            rb.RandomForestClassifier(20),
            *table(5000, 20, 3),
            folder,
        )
        compare(
            "500 x 200, forest, 20 trees", rb.RandomForestRegressor(20), *table(500, 200), folder
        )
