"""Ordinary tables and varied settings, for checking that an adapter raises no false alarm."""

import numpy as np

from reference_bagging.oracle import audit

from ..oracle.confirm import is_true_fault
from ..support import boston

BOSTON = tuple(map(np.array, boston()))


def seeded_table(rng, n_classes, gaps=True):
    """Some rows and columns of Boston, perhaps centred and perhaps with gaps; 0 is regression."""
    rows = rng.sample(range(len(BOSTON[1])), rng.randint(50, 110))
    X, y = BOSTON[0][rows][:, rng.sample(range(12), rng.randint(3, 6))], BOSTON[1][rows]
    if rng.random() < 0.3:
        X = X - np.median(X, axis=0)
    if gaps and rng.random() < 0.2:
        X[np.random.default_rng(rng.getrandbits(32)).random(X.shape) < 0.1] = np.nan
    return X, np.digitize(y, [20, 25][: n_classes - 1]) if n_classes else y


def some_of(rng, options):
    """About a third of the settings, each with one of its values."""
    return {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.3}


def false_alarms(dump):
    """The faults that the brute force does not confirm. The bags must have been recovered."""
    assert dump["settings"]["sampling"] != "hidden"
    return [str(fault) for fault in audit(dump).faults if not is_true_fault(dump, fault)]
