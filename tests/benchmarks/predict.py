"""Predicting with 100 trees, each library with its own forest on the same data."""

import random

import numpy as np

from ..support import boston
from .common import heading, ratio, row, seconds, table
from .fit import peers


def compare(name, X, y, classifying):
    ours, sklearn, theirs = (fit() for fit in peers(X, y, classifying, 100, len(X[0])))
    rng = random.Random(0)
    rows = [[x * rng.uniform(0.9, 1.1) for x in rng.choice(X)] for _ in range(10_000)]
    array = np.array(rows)
    one = seconds(
        lambda: [ours.predict([x]) for x in rows[:50]],
        lambda: [sklearn.predict(array[i : i + 1]) for i in range(50)],
        lambda: [theirs.predict(x) for x in rows[:50]],
    )
    row(f"one row, {name}", f"{one[0] * 20:.3f}", ratio(one[0], one[1]), ratio(one[0], one[2]))
    many = seconds(lambda: ours.predict(rows), lambda: sklearn.predict(array))
    row(f"10,000 rows, {name}", f"{many[0] * 1000:.0f}", ratio(*many), "")


def main():
    heading("predict", "ms", "against scikit-learn", "against cartlet")
    compare("Boston", *boston(), False)
    compare("3 classes", *table(300, 10, 3), True)
