"""Two worker processes against none."""

import reference_bagging as rb

from .common import heading, ratio, row, seconds, table


def compare(name, kind, trees, X, y):
    row(
        name,
        ratio(
            *seconds(
                *(
                    lambda jobs=jobs: kind(n_estimators=trees, n_jobs=jobs).fit(X, y)
                    for jobs in (2, 1)
                )
            )
        ),
    )


def main():
    heading("n_jobs=2", "against one process")
    compare("regression, 3,000 x 10, 72 trees", rb.BaggingRegressor, 72, *table(3000))
    compare(
        "3 classes, 5,000 x 20, forest, 96 trees",
        rb.RandomForestClassifier,
        96,
        *table(5000, 20, 3),
    )
