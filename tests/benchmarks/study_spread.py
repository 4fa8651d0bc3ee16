"""Do intervals cover, and are error bars near the truth? Both over many fresh training sets."""

import math
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean, median, stdev

import reference_bagging as rb
from reference_bagging.analysis.uncertainty import members_for_error_bars

from ..support import boston
from .common import heading, row, table

LEVELS, TRAINING_SETS, POINTS = (0.5, 0.8, 0.9, 0.95), 30, 20


def friedman(n, seed):
    return table(n, seed=seed)


def sine(n, seed):
    rng = random.Random(seed)
    X = [[10 * rng.random()] for _ in range(n)]
    return X, [math.sin(x) + rng.gauss(0, 0.4) for (x,) in X]


def mostly_noise(n, seed):
    rng = random.Random(seed)
    X = [[rng.random() for _ in range(5)] for _ in range(n)]
    return X, [x[0] + rng.gauss(0, 1) for x in X]


def all_of_boston(n, seed):
    pairs = [*zip(*boston()), *zip(*boston("test"))]
    return [*map(list, zip(*random.Random(seed).sample(pairs, n)))]


def coverage(source, n, seed):
    X, y = source(n + 250, seed)
    model = rb.RandomForestRegressor(random_state=seed).fit(X[:n], y[:n])
    spans = (model.predict_interval(X[n:], level) for level in LEVELS)
    return [fmean(low <= v <= high for v, (low, high) in zip(y[n:], each)) for each in spans]


def predictions_and_bars(kind, source, n, seed):
    members, points = members_for_error_bars(n, "average"), source(POINTS, -1)[0]
    model = kind(n_estimators=members, oob_score=False, random_state=seed).fit(*source(n, seed + 2))
    return model.predict(points), model.predict_standard_error(points)


def study_intervals(pool):
    heading("Coverage of the interval at level", *(f"{level:.0%}" for level in LEVELS))
    for name, source, n in [
        ("Friedman 1, 300 rows", friedman, 300),
        ("noisy sine, 100 rows", sine, 100),
        ("Boston, 256 rows", all_of_boston, 256),
    ]:
        runs = pool.map(partial(coverage, source, n), range(TRAINING_SETS))
        covered = list(map(fmean, zip(*runs)))
        row(name, *(f"{share:.1%}" for share in covered))
        if any(abs(share - level) > 0.03 for share, level in zip(covered, LEVELS)):
            yield f"coverage on {name}"


def study_error_bars(pool):
    heading("Standard errors", "Rows", "Members", "Within a factor of 2", "Median over the truth")
    every = []
    for name, kind, source, n in [
        ("Friedman 1, bagging", rb.BaggingRegressor, friedman, 50),
        ("Friedman 1, bagging", rb.BaggingRegressor, friedman, 150),
        ("Friedman 1, forest", rb.RandomForestRegressor, friedman, 150),
        ("Friedman 1, forest", rb.RandomForestRegressor, friedman, 800),
        ("mostly noise, forest", rb.RandomForestRegressor, mostly_noise, 150),
        ("noisy sine, bagging", rb.BaggingRegressor, sine, 150),
    ]:
        runs = pool.map(partial(predictions_and_bars, kind, source, n), range(TRAINING_SETS))
        predictions, bars = zip(*runs)
        truths = list(map(stdev, zip(*predictions)))
        ratios = [bar / truth for each in bars for bar, truth in zip(each, truths)]
        every.append(fmean(0.5 <= ratio <= 2 for ratio in ratios))
        row(
            name,
            n,
            members_for_error_bars(n, "average"),
            f"{every[-1]:.0%}",
            f"{median(ratios):.2f}",
        )
    row("all of these", "", "", f"{fmean(every):.0%}", "")
    if fmean(every) < 0.8:
        yield "error bars"


def main():
    with ProcessPoolExecutor() as pool:
        missed = [*study_intervals(pool), *study_error_bars(pool)]
    if missed:
        sys.exit(f"beyond its limit: {', '.join(missed)}")
