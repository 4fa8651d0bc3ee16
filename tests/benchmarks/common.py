"""Inputs, timing and printing for the benchmarks."""

import math
import random
from bisect import bisect_left
from time import perf_counter


def table(rows, columns=10, classes=0, kind="continuous", seed=1):
    """Friedman's first function; for classes, its values cut into equal groups."""
    rng = random.Random(seed)
    X = [[rng.random() for _ in range(columns)] for _ in range(rows)]
    y = [
        10 * math.sin(math.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e + rng.gauss(0, 1)
        for a, b, c, d, e, *_ in X
    ]
    if kind == "tied":
        X = [[float(int(x * 5)) for x in row] for row in X]
    if kind == "categories":
        X = [["abcdef"[int(x * 6)] if j % 2 else x for j, x in enumerate(row)] for row in X]
    ranked = sorted(y)
    return X, [bisect_left(ranked, value) * classes // rows for value in y] if classes else y


def one_hot_noise(rows, classes=0, categories=10, levels=20):
    """A column of 0s and 1s for each level of each category, and a target that none predicts."""
    rng = random.Random(1)
    picks = [[rng.randrange(levels) for _ in range(categories)] for _ in range(rows)]
    X = [[float(pick == level) for pick in each for level in range(levels)] for each in picks]
    return X, [rng.randrange(classes) if classes else rng.random() for _ in X]


def with_levels_of_classes(rows, levels, classes):
    """Nine columns of noise and a category, each of whose levels mostly has one class."""
    rng = random.Random(1)
    usual = [rng.randrange(classes) for _ in range(levels)]
    picks = [rng.randrange(levels) for _ in range(rows)]
    X = [[f"level {pick}", *[rng.random() for _ in range(9)]] for pick in picks]
    return X, [usual[pick] if rng.random() < 0.6 else rng.randrange(classes) for pick in picks]


def mostly(usual, share, X, y):
    """The same table with that share of its cells replaced by one value, such as None or 0."""
    rng = random.Random(1)
    return [[usual if rng.random() < share else x for x in row] for row in X], y


def seconds(*jobs, budget=4.0, least_rounds=4):
    """Each job's best time, taking turns so that a busy moment hits all of them alike."""
    best, started, rounds = [math.inf] * len(jobs), perf_counter(), 0
    while rounds < least_rounds or (perf_counter() - started < budget and rounds < 200):
        for place, job in enumerate(jobs):
            before = perf_counter()
            job()
            best[place] = min(best[place], perf_counter() - before)
        rounds += 1
    return best


def ratio(ours, theirs):
    return f"{theirs / ours:.1f}x faster" if ours <= theirs else f"{ours / theirs:.1f}x slower"


def heading(*names):
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
