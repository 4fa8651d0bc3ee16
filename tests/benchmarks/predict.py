"""Predicting with 100 trees, each library with its own forest on the same data."""

import pickle
import random

import numpy as np

import reference_bagging as rb

from ..support import boston
from . import real
from .common import heading, ratio, row, seconds, table
from .fit import as_array, cartlet_forest, forests


def new_rows(X):
    rng = random.Random(0)
    return [[x * rng.uniform(0.9, 1.1) for x in rng.choice(X)] for _ in range(10_000)]


def compare(name, X, y, classifying):
    settings = X, y, classifying, 100, len(X[0])
    ours, sklearn, theirs = (fit() for fit in (*forests(*settings), cartlet_forest(*settings)))
    rows = new_rows(X)
    array = np.array(rows)
    one = seconds(
        lambda: [ours.predict([x]) for x in rows[:50]],
        lambda: [sklearn.predict(array[i : i + 1]) for i in range(50)],
        lambda: [theirs.predict(x) for x in rows[:50]],
    )
    row(f"one row, {name}", f"{one[0] * 20:.3f}", ratio(one[0], one[1]), "", ratio(one[0], one[2]))
    compare_batch(name, rows, ours, sklearn)


def compare_batch(name, rows, ours, sklearn):
    array, unused = as_array(rows), [pickle.loads(pickle.dumps(ours)) for _ in range(4)]
    many = seconds(lambda: ours.predict(rows), lambda: sklearn.predict(array), budget=3)
    first = seconds(lambda: unused.pop().predict(rows), lambda: sklearn.predict(array), budget=0)
    row(f"10,000 rows, {name}", f"{many[0] * 1000:.0f}", ratio(*many), ratio(*first), "")


def fitted(*settings):
    return [fit() for fit in forests(*settings)]


def compare_votes(name, X, y, **settings):
    soft, hard = (rb.RandomForestClassifier(voting=kind, **settings) for kind in ("soft", "hard"))
    rows = new_rows(X)
    cells = []
    for job in [
        lambda model: model.fit(X, y),
        lambda model: [model.predict([x]) for x in rows[:200]],
        lambda model: model.predict(rows),
    ]:
        times = seconds(lambda job=job: job(soft), lambda job=job: job(hard), budget=1)
        cells.append(f"{times[0] / times[1]:.2f}")
    row(name, *cells)


def main():
    heading("predict", "ms", "against scikit-learn", "on a first call", "against cartlet")
    compare("Boston", *boston(), False)
    compare("3 classes", *table(300, 10, 3), True)
    X, y = real.modeldata("credit_data", "Status")
    compare_batch("credit", (X * 3)[:10_000], *fitted(X, y, True, 100, 3))
    X, y = real.digits()
    compare_batch("digits", (X * 6)[:10_000], *fitted(X, y, True, 100, 8))
    rows = table(10_000, seed=2)[0]
    compare_batch("30 trees on 3,000 x 10", rows, *fitted(*table(3000), False, 30, 10))
    heading("time of the soft vote, in hard votes", "fit with OOB", "one row", "10,000 rows")
    compare_votes("3 classes, full trees", *table(300, 10, 3))
    compare_votes("3 classes, leaves of 5 draws", *table(300, 10, 3), min_samples_leaf=5)
