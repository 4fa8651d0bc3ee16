"""Which features matter: by what their cuts gained, or by what scrambling them costs."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction
from math import inf, isfinite

from .aggregation import mean
from .exact import rounded
from .oob import loss
from .table import Row, Table
from .tree import Branch, Tree, leaf_reached


def impurity_importance(trees: Sequence[Tree], n_features: int) -> list[float]:
    """Credit each feature with the gains of the cuts on it.

    [impurity-importance] importance_j = round((1/B) sum over trees of the reported gains of the
    branches that cut j)
    """
    gains: list[list[float]] = [[] for _ in range(n_features)]
    for tree in trees:
        for node in tree:
            if isinstance(node, Branch):
                gains[node.cut.feature].append(node.gain)
    importances = []
    for feature_gains in gains:
        if inf in feature_gains:  # a gain that was too large for a double
            importances.append(inf)
        else:
            importances.append(rounded(sum(map(Fraction, feature_gains), Fraction(0)) / len(trees)))
    return importances


def scrambled(row: Row, donor: Row, features: Collection[int]) -> Row:
    """A row that takes its values of some features from another row.

    [grouped-importance] every column of the group taken from the same donor row
    """
    return [donor[j] if j in features else row[j] for j in range(len(row))]


def error_rise(tree: Tree, unseen: Table, features: Collection[int], donors: list[int]) -> float:
    """How much a tree's error grows when row i takes some features from row donors[i].

    If the tree relies on those features, it now goes astray. If not, nothing changes.
    In the formula, e_b is tree b's error on these rows.

    [permutation-importance] rise_bj = round(e_b with j permuted - e_b)
    """
    rise = Fraction(0)
    for row, truth, donor in zip(unseen.X, unseen.y, donors):
        before = leaf_reached(tree, row).value
        after = leaf_reached(tree, scrambled(row, unseen.X[donor], features)).value
        rise += loss(truth, after, unseen.n_classes) - loss(truth, before, unseen.n_classes)
    return rounded(rise / len(donors))


def mean_rise(rises: Sequence[float]) -> float | None:
    """One feature's importance; None if no tree had OOB rows, or a rise is too large to hold.

    [permutation-importance] importance_j = round(the mean of rise_bj over b)
    """
    return mean(rises) if rises and all(map(isfinite, rises)) else None
