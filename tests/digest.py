"""Prints one checksum of many seeded results, to compare between interpreters."""

import hashlib

import reference_bagging as rb
from reference_bagging.core.randomness import word

EXPECTED = "599ba5d1c0600b0af75be952f3ef4d9b"


def digest():
    cells = [[word(row, column) for column in range(5)] for row in range(80)]
    X = [
        [a / 2**64, b % 7, None if c % 5 == 0 else c % 50, "abcde"[d % 5]]
        for a, b, c, d, _ in cells
    ]
    y = [x[0] * x[1] + noise / 2**63 for x, (*_, noise) in zip(X, cells)]
    labels = [["pear", "fig", "plum"][int(value) % 3] for value in y]
    results = []
    for model, targets in [
        (rb.BaggingRegressor(n_estimators=6), y),
        (rb.RandomForestRegressor(6, max_leaf_nodes=9, max_samples=0.5, bootstrap=False), y),
        (rb.RandomForestClassifier(6, random_state=2**64 - 1), labels),
        (rb.RandomForestClassifier(6, criterion="entropy", voting="soft", max_depth=3), labels),
    ]:
        model.fit(X, targets)
        results += [
            model.predict(X),
            model.oob_curve_,
            model.impurity_importance_,
            model.permutation_importance(X, targets, scaled=True),
        ]
    return hashlib.sha256(repr(results).encode()).hexdigest()[:32]


if __name__ == "__main__":
    print(digest())
