"""One tree, bagging and a random forest over repeated splits, beside scikit-learn's bagging."""

import math
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean, stdev

import numpy as np
from sklearn import ensemble

import reference_bagging as rb

from ..support import DATA, boston
from .common import heading, row, table

SPLITS, TREES = 30, 50


def circuit(rng, response, noise):
    """Friedman's second and third problems: the impedance and the phase of a circuit."""
    ranges = [(0, 100), (40 * math.pi, 560 * math.pi), (0, 1), (1, 11)]
    X = [[rng.uniform(*span) for span in ranges] for _ in range(1200)]
    return X, [
        response(w * inductance - 1 / (w * c), r) + rng.gauss(0, noise) for r, w, inductance, c in X
    ]


def waveform(rng):
    """Each class mixes two of three triangular waves, sampled at 21 points with unit noise."""
    waves = [[max(6 - abs(i - peak), 0) for i in range(1, 22)] for peak in (11, 15, 7)]
    y, X = [rng.randrange(3) for _ in range(1800)], []
    for label in y:
        u = rng.random()
        X.append(
            [u * a + (1 - u) * b + rng.gauss(0, 1) for a, b in zip(waves[label], waves[label - 1])]
        )
    return X, y


def shuffled(rng, X, y):
    return [*map(list, zip(*rng.sample(list(zip(X, y)), len(y))))]


def from_file(name, target, rng, ignore=()):
    X, y = rb.read_csv(DATA / f"{name}.csv", target, task="classification", ignore=ignore)
    return shuffled(rng, [list(row.values()) for row in X], y)


# name: whether it has classes, its training rows (None for nine tenths), and its source
PROBLEMS = {
    "Friedman 1": (False, 200, lambda rng: table(1200, seed=rng.random())),
    "Friedman 2": (False, 200, lambda rng: circuit(rng, math.hypot, 125)),
    "Friedman 3": (False, 200, lambda rng: circuit(rng, math.atan2, 0.1)),
    "Boston": (
        False,
        None,
        lambda rng: shuffled(rng, *map(list.__add__, boston(), boston("test"))),
    ),
    "waveform": (True, 300, waveform),
    "glass": (True, None, partial(from_file, "glass", "Type")),
    "ionosphere": (True, None, partial(from_file, "ionosphere", "Class")),
    "breast cancer": (True, None, partial(from_file, "breast_cancer", "Class", ignore=["Id"])),
}


def errors(name, split):
    classifying, n, source = PROBLEMS[name]
    X, y = source(random.Random(f"{name} {split}"))
    X, y, n = np.array(X, dtype=float), np.array(y), n or len(y) * 9 // 10
    task, settings = (
        "Classifier" if classifying else "Regressor",
        {"n_estimators": TREES, "random_state": split},
    )
    models = [
        getattr(rb, f"DecisionTree{task}")(),
        getattr(rb, f"Bagging{task}")(oob_score=False, **settings),
        getattr(rb, f"RandomForest{task}")(oob_score=False, **settings),
        getattr(ensemble, f"Bagging{task}")(**settings),
    ]
    guesses = [np.array(model.fit(X[:n], y[:n]).predict(X[n:])) for model in models]
    return [
        100 * np.mean(guess != y[n:]) if classifying else np.mean((guess - y[n:]) ** 2)
        for guess in guesses
    ]


def main():
    heading(
        "Data", "One tree", "Bagging", "Random forest", "scikit-learn's bagging", "Ours less theirs"
    )
    worse = []
    with ProcessPoolExecutor() as pool:
        for name, (classifying, *_) in PROBLEMS.items():
            results = list(pool.map(partial(errors, name), range(SPLITS)))
            gaps = [ours - theirs for _, ours, _, theirs in results]
            gap, error = fmean(gaps), stdev(gaps) / math.sqrt(SPLITS)
            unit = "%" if classifying else ""
            means = [f"{float(f'{fmean(each):.3g}'):g}{unit}" for each in zip(*results)]
            row(name, *means, f"{float(f'{gap:.2g}'):+g} ± {float(f'{error:.2g}'):g}")
            worse += [name] * (gap > 2 * error)
    if worse:
        sys.exit(f"worse than scikit-learn by over two standard errors on: {', '.join(worse)}")
