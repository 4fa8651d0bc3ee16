"""Two worker processes against none, beside the most that this machine's cores allow."""

from concurrent.futures import ProcessPoolExecutor

import reference_bagging as rb

from .common import heading, ratio, row, seconds, table


def fit(kind, trees, X, y, jobs=1):
    kind(n_estimators=trees, n_jobs=jobs).fit(X, y)


def two_halves(kind, trees, X, y):
    with ProcessPoolExecutor(2) as pool:
        for half in [pool.submit(fit, kind, trees // 2, X, y) for _ in range(2)]:
            half.result()


def compare(name, *job):
    one, two, apart = seconds(
        lambda: fit(*job), lambda: fit(*job, jobs=2), lambda: two_halves(*job), budget=40
    )
    row(name, ratio(two, one), ratio(apart, one))


def main():
    heading("against one process", "n_jobs=2", "two unrelated fits of half the trees")
    compare("regression, 3,000 x 10, 96 trees", rb.BaggingRegressor, 96, *table(3000))
    compare("3 classes, 5,000 x 20, 96 trees", rb.RandomForestClassifier, 96, *table(5000, 20, 3))
