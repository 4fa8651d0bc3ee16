"""Everything else that a user waits for, against our own fit of the same forest."""

import tempfile
from pathlib import Path

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.formats.records import open_records
from reference_bagging.formats.table import Choices, read_table
from reference_bagging.oracle import audit

from ..support import boston
from .common import heading, row, seconds, table


def read(path):
    with open_records(str(path), ["y"]) as records:
        return read_table(records, Choices("y", "regression")).rows


def compare(name, model, X, y, folder):
    lines = [[*range(len(X[0])), "y"], *([*x, target] for x, target in zip(X, y))]
    (folder / "d.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    fit, *others = seconds(
        lambda: model.fit(X, y),
        lambda: model.permutation_importance(X, y),
        lambda: audit(model, X, y),
        lambda: model.save(folder / "m"),
        lambda: rb.load(folder / "m"),
        lambda: plots.report(model, X, y),
        lambda: read(folder / "d.csv"),
    )
    row(name, *(f"{own / fit:.2f}" for own in others))


def main():
    heading(
        "time, as a multiple of the fit",
        "permutation",
        "audit",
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
