"""The audit of scikit-learn's 100 trees on 20,000 x 20: time against two fits, and memory."""

import sys
import tracemalloc
from time import process_time

import numpy as np
from sklearn import ensemble

import reference_bagging as rb
from reference_bagging.oracle import audit

from .common import heading, row, table

SAMPLE = 5


def timed(job):
    before = process_time()
    result = job()
    return process_time() - before, result


def peak_memory(model, X, y):
    """The most that the audit holds at once, beyond the model and the data."""
    tracemalloc.start()
    audit(model, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare(task, classes, m, n_trees):
    X, y = table(20_000, 20, classes)
    kind, arrays = getattr(ensemble, f"RandomForest{task}"), (np.array(X), np.array(y))
    their_fit, model = timed(lambda: kind(n_trees, max_features=m, random_state=0).fit(*arrays))
    our_fit, _ = timed(lambda: getattr(rb, kind.__name__)(n_trees, max_features=m).fit(X, y))
    sampled, _ = timed(lambda: audit(model, *arrays, sample=SAMPLE))
    full, report = timed(lambda: audit(model, *arrays))
    row(task, m, f"{sampled / their_fit:.2f}", f"{full / our_fit:.2f}", len(report.faults))
    return model, arrays


def main(n_trees=100):
    heading("default forest", "m", f"{SAMPLE} trees / their fit", "full audit / our fit", "faults")
    compare("Regressor", 0, 20, n_trees)
    model, arrays = compare("Classifier", 2, 4, n_trees)
    few = ensemble.RandomForestClassifier(n_trees // 10, random_state=0).fit(*arrays)
    heading("peak memory of a full audit", "MB", "against a tenth of the trees")
    many, tenth = peak_memory(model, *arrays), peak_memory(few, *arrays)
    row(f"Classifier, {n_trees} trees", f"{many / 1e6:.0f}", f"{many / tenth:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
