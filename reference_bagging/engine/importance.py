"""Which features matter: by what their cuts gained, or by what scrambling them costs.

Permutation importance, for each member and feature: shuffle the feature among the member's OOB
rows (permuted_predictions), and see how much its error grows (error_rise). Average over members.
estimators/permutation.py runs that loop.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from math import inf, isfinite, sqrt

from .cuts import LevelCut, goes_left
from .data import Row
from .exact import as_integers, condensed, rounded, sum_over, variance
from .oob import total_loss
from .tree import Branch, Tree, path_of

Predict = Callable[[Sequence[Row]], Sequence[float]]  # one member: rows in, predictions out


def impurity_importance(trees: Sequence[Tree], n_features: int) -> list[float]:
    """[impurity-importance] For each feature, the gains of the cuts on it, per tree."""
    gains: list[list[float]] = [[] for _ in range(n_features)]
    for tree in trees:
        for node in tree:
            if isinstance(node, Branch):
                gains[node.cut.feature].append(node.gain)
    return [sum_over(own, len(trees)) for own in gains]


def scaled_to_one(importances: Sequence[float]) -> Sequence[float | None]:
    """[impurity-importance] Shares of the total: zeros if it is zero, None if it is infinite."""
    if inf in importances:
        return [None] * len(importances)
    whole, _ = as_integers(importances)
    total = sum(whole) or 1
    return [part / total for part in whole]


def permuted_predictions(
    predict: Predict,
    rows: Sequence[Row],
    group: Collection[int],
    donors: Sequence[int],
    affected: Iterable[int],
) -> dict[int, float]:
    """[permutation-importance] [grouped-importance] Predict with borrowed values.

    Row i takes the group's features from row donors[i]. Only the affected rows are asked about.
    """
    scrambled = {place: list(rows[place]) for place in affected}
    for place, row in scrambled.items():
        for feature in group:
            row[feature] = rows[donors[place]][feature]
    return dict(zip(scrambled, predict(list(scrambled.values()))))


def error_rise(
    y: Sequence[float],
    before: Sequence[float],
    after: dict[int, float],
    n_rows: int,
    n_classes: int,
) -> float:
    """[permutation-importance] How much the error over `n_rows` rows grows when some change."""
    changed = [place for place, guess in after.items() if guess != before[place]]
    if not changed:
        return 0.0
    truths = [y[place] for place in changed]
    rise = total_loss(truths, [after[place] for place in changed], n_classes)
    rise -= total_loss(truths, [before[place] for place in changed], n_classes)
    return rounded(rise.numerator, rise.denominator * n_rows)


def rows_by_feature_asked(tree: Tree, rows: Sequence[Row]) -> dict[int, list[int]]:
    """[affected-rows] For each feature, the rows whose path asks about it; no other can change."""
    feature_at = [node.cut.feature if isinstance(node, Branch) else -1 for node in tree]
    asked: dict[int, list[int]] = {}
    for place, row in enumerate(rows):
        for feature in set(map(feature_at.__getitem__, path_of(tree, row)[:-1])):
            asked.setdefault(feature, []).append(place)
    return asked


def cells_along(tree: Tree, rows: Sequence[Row], feature: int) -> list[Hashable]:
    """[conditional-importance] Each row's place among all of the tree's cuts on one feature."""
    cuts = [node.cut for node in tree if isinstance(node, Branch) and node.cut.feature == feature]
    values = [row[feature] for row in rows]
    if not cuts or isinstance(cuts[0], LevelCut):
        sides = {x: tuple(goes_left(cut, x) for cut in cuts) for x in set(values) if x == x}
        return [sides.get(x) if cuts else None for x in values]
    thresholds = sorted(cut.threshold for cut in cuts if not isinstance(cut, LevelCut))
    return [bisect_left(thresholds, x) if x == x else None for x in values]


def donors_within(cells: Sequence[Hashable], permutation: Sequence[int]) -> list[int]:
    """[conditional-importance] Each row's donor: its own cell's rows, in permutation order."""
    queues: dict[Hashable, list[int]] = {}
    for place in reversed(permutation):
        queues.setdefault(cells[place], []).append(place)
    return [queues[cell].pop() for cell in cells]


def standard_error_and_scaled(rises: Sequence[float]) -> tuple[float | None, float | None]:
    """[scaled-importance] sd / sqrt(B) of the members' rises, and their mean divided by it."""
    if not all(map(isfinite, rises)):
        return None, None
    n, total = len(rises), sum(map(Fraction, condensed(rises)))
    squared_error = variance(rises) / n
    if squared_error == 0:
        return 0.0, None if total else 0.0
    size = sqrt(rounded(*((total / n) ** 2 / squared_error).as_integer_ratio()))
    return sqrt(rounded(*squared_error.as_integer_ratio())), -size if total < 0 else size
