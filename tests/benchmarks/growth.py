"""Time and peak memory when one dimension grows tenfold. Each fit has a process of its own."""

import random
import sys
import time
import tracemalloc

import reference_bagging as rb

from ..support import run
from .common import heading, one_hot_noise, row, table


def with_outlier(rows):
    X, y = table(rows)
    return X, [1e9, *(value / 15 for value in y[1:])]


def with_levels(rows):
    rng = random.Random(1)
    levels = [rng.randrange(rows // 20) for _ in range(rows)]
    return [[f"level {k}", rng.random()] for k in levels], [k % 7 + rng.random() for k in levels]


def regressor(trees=2, **settings):
    return rb.BaggingRegressor(n_estimators=trees, **settings)


def classifier(trees=2, **settings):
    return rb.RandomForestClassifier(trees, max_features=None, **settings)


# What grows, its first size, and the model and table for a size.
SHAPES = {
    "rows, of 20 columns": (10_000, lambda n: (regressor(), *table(n, 20))),
    "columns, of 5,000 rows": (20, lambda n: (regressor(), *table(5000, n))),
    "columns, of 20 rows": (1000, lambda n: (regressor(20), *table(20, n))),
    "classes, in 10,000 x 20": (10, lambda n: (classifier(), *table(10_000, 20, n))),
    "classes, for three stumps on 10,000 x 5": (
        100,
        lambda n: (classifier(3, max_depth=1), *table(10_000, 5, n)),
    ),
    "trees, on 2,000 x 10": (10, lambda n: (regressor(n), *table(2000))),
    "rows, of 10 columns": (2000, lambda n: (regressor(), *table(n))),
    "the same, one target 1e9": (2000, lambda n: (regressor(), *with_outlier(n))),
    "rows, tied": (2000, lambda n: (regressor(), *table(n, kind="tied"))),
    "rows, 200 one-hot columns": (1000, lambda n: (regressor(), *one_hot_noise(n))),
    "rows, 20 to each level": (2000, lambda n: (regressor(), *with_levels(n))),
    "rows, where every cut ties by entropy": (
        8000,
        lambda n: (
            rb.DecisionTreeClassifier(criterion="entropy", max_depth=1),
            [[i // 2] for i in range(n)],
            [i % 2 for i in range(n)],
        ),
    ),
}


def megabytes(name):
    with open("/proc/self/status") as status:
        return int(next(line for line in status if name in line).split()[1]) / 1024


def fit_once(shape, size):
    before = megabytes("VmRSS")
    model, X, y = SHAPES[shape][1](size)
    started = time.process_time()
    model.fit(X, y)
    print(time.process_time() - started, megabytes("VmHWM") - before)


def measure(shape, size):
    return [*map(float, run(sys.executable, "-m", __name__, shape, size).stdout.split())]


def bytes_a_node():
    """What each node of twenty more trees adds to a fitted model."""
    X, y = table(500)
    held = []
    for trees in 30, 10, 30:  # the first fit fills the caches
        tracemalloc.start()
        model = regressor(trees, oob_score=False).fit(X, y)
        held.append((tracemalloc.get_traced_memory()[0], sum(map(len, model.trees_))))
        tracemalloc.stop()
    return (held[2][0] - held[1][0]) / (held[2][1] - held[1][1])


def main():
    heading("tenfold, with OOB", "from", "seconds", "MB, with the table", "time", "memory")
    for shape, (size, _) in SHAPES.items():
        (t0, m0), (t1, m1) = measure(shape, size), measure(shape, 10 * size)
        seconds, memory = f"{t0:.2f} to {t1:.2f}", f"{m0:.0f} to {m1:.0f}"
        row(shape, f"{size:,}", seconds, memory, f"{t1 / t0:.1f}x", f"{m1 / m0:.1f}x")
    print(f"\nA fitted node takes {bytes_a_node():.0f} bytes.")


if __name__ == "__main__":
    fit_once(sys.argv[1], int(sys.argv[2]))
