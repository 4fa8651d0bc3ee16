"""The audit of scikit-learn's 100 trees on 20,000 x 20: time against two fits, and memory."""

import multiprocessing
import resource
from time import process_time

import numpy as np
from sklearn import ensemble

import reference_bagging as rb
from reference_bagging.oracle import audit

from .common import heading, row, table

SAMPLE = 5


def measured(job):
    """A job's processor time, and how far it raises the peak memory, in a process of its own."""
    ours, theirs = multiprocessing.Pipe()

    def run():
        memory, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, process_time()
        job()
        seconds = process_time() - started
        theirs.send((seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory))

    worker = multiprocessing.get_context("fork").Process(target=run)
    worker.start()
    theirs.close()
    result = ours.recv()
    worker.join()
    return result


def compare(kind, classes, m):
    X, y = table(20_000, 20, classes)
    data, started = (np.array(X), np.array(y)), process_time()
    model = getattr(ensemble, kind)(100, max_features=m, random_state=0).fit(*data)
    their_fit = process_time() - started
    few = getattr(ensemble, kind)(10, max_features=m, random_state=0).fit(*data)
    sampled, _ = measured(lambda: audit(model, *data, sample=SAMPLE))
    _, memory_for_ten = measured(lambda: audit(few, *data))
    full, memory = measured(lambda: audit(model, *data))
    our_fit, _ = measured(lambda: getattr(rb, kind)(100, max_features=m).fit(X, y))
    ratios = sampled / their_fit, full / our_fit, memory / memory_for_ten
    row(f"{kind}, m = {m}", *(f"{ratio:.2f}" for ratio in ratios), f"{full:.0f}", memory // 1024)


def main():
    heading(
        "audit of 100 trees",
        f"{SAMPLE} trees / their fit",
        "all / our fit",
        "memory / that for 10 trees",
        "seconds for all",
        "MB",
    )
    compare("RandomForestClassifier", 2, 4)
    compare("RandomForestRegressor", 0, 20)
