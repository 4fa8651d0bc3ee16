"""Our Python export against m2cgen's, both made from the same scikit-learn trees."""

import sys

import m2cgen
from sklearn import ensemble

from reference_bagging.formats.export_python import python_source
from reference_bagging.oracle.adapters import dumps_of
from reference_bagging.oracle.checks.trees import with_shares_as_counts

from ..support import boston
from .common import heading, ratio, row, seconds, table


def loaded(source):
    names = {}
    exec(compile(source, "model", "exec"), names)
    return names


def sources(model, X, y):
    (dump,) = dumps_of(model.fit(X, y), X, y)
    forest = dump.forest
    if forest.classes:
        forest.trees[:] = map(with_shares_as_counts, dump.members)
    return python_source(forest, [f"x{j}" for j in range(len(X[0]))]), m2cgen.export_to_python(
        model
    )


def compare(name, model, X, y):
    ours, theirs = sources(model, X, y)
    predict, score = loaded(ours)["predict"], loaded(theirs)["score"]
    speed = seconds(lambda: [*map(predict, X[:200])], lambda: [*map(score, X[:200])])
    load = seconds(lambda: loaded(ours), lambda: loaded(theirs))
    row(name, ratio(*speed), f"1/{len(theirs) / len(ours):.1f}", ratio(*load))


def main():
    sys.setrecursionlimit(20_000)  # for m2cgen
    heading("Python export against m2cgen", "a row", "size", "loading")
    compare("Boston, 100 trees", ensemble.RandomForestRegressor(random_state=0), *boston())
    compare(
        "3,000 x 10, 10 trees", ensemble.RandomForestRegressor(10, random_state=0), *table(3000)
    )
    compare(
        "3 classes, 100 trees", ensemble.RandomForestClassifier(random_state=0), *table(300, 10, 3)
    )
