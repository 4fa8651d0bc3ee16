"""Permutation importance in full: in groups, conditional, by class, scaled, and on held-out rows.

core/importance.py defines the plain kind. This gives the same figures through the engine.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from math import isfinite, isnan
from typing import NamedTuple, Optional

from ..core.cuts import LevelCut, ThresholdCut, goes_left
from ..core.table import Row, Table
from ..core.tree import Branch, Tree
from ..engine import api as engine
from .roots import square_root

Predict = Callable[[Sequence[Row]], Sequence[float]]
Rises = dict[Optional[int], float]  # over all rows, under None, and within each class


class PermutationImportance(NamedTuple):
    """One entry for each feature or group; None where there was no row to judge by."""

    names: Sequence[str]
    raw: Sequence[float | None]
    standard_error: Sequence[float | None]
    scaled: Sequence[float | None]
    per_class: dict[Hashable, Sequence[float | None]]


def permuted_predictions(
    predict: Predict, rows: Sequence[Row], group: Sequence[int], donors: Sequence[int]
) -> dict[int, float]:
    """What any model says when row i takes a group of features from row donors[i].

    [grouped-importance] every column of the group taken from the same donor row
    """
    scrambled = [list(row) for row in rows]
    for row, donor in zip(scrambled, donors):
        for feature in group:
            row[feature] = rows[donor][feature]
    return dict(enumerate(predict(scrambled)))


def error_rises(
    unseen: Table, before: Sequence[float], afters: Sequence[dict[int, float]]
) -> list[Rises]:
    """For each of `afters`, how much the error grows when its rows get its predictions instead.

    [permutation-importance] rise_bj = round(e_b with j permuted - e_b)
    """
    y = unseen.y
    if not unseen.n_classes:
        return [{None: rise} for rise in engine.squared_error_rises(y, before, afters)]
    class_sizes, found = Counter(y), []
    for after in afters:
        new_mistakes = dict.fromkeys(class_sizes, 0)
        for row, guess in after.items():
            new_mistakes[y[row]] += (before[row] == y[row]) - (guess == y[row])
        rises: Rises = {
            int(label): new_mistakes[label] / size for label, size in class_sizes.items()
        }
        rises[None] = sum(new_mistakes.values()) / len(y)
        found.append(rises)
    return found


def cells_along(tree: Tree, rows: Sequence[Row], feature: int) -> list[Hashable]:
    """Each row's place among all of a tree's cuts on one feature.

    [conditional-importance] two rows share a cell if every cut on the conditioning features
    sends them the same way
    """
    cuts = [node.cut for node in tree if isinstance(node, Branch) and node.cut.feature == feature]
    values = [row[feature] for row in rows]
    if not cuts:
        return [None] * len(rows)
    if isinstance(cuts[0], LevelCut):
        sides = {x: tuple(goes_left(cut, x) for cut in cuts) for x in set(values) if not isnan(x)}
        return [sides.get(x) for x in values]
    thresholds = sorted(cut.threshold for cut in cuts if isinstance(cut, ThresholdCut))
    return [None if isnan(x) else bisect_left(thresholds, x) for x in values]


def donors_within(cells: Sequence[Hashable], permutation: Sequence[int]) -> list[int]:
    """Each row's donor, when values may move only within a cell.

    [conditional-importance] the k-th row of a cell takes from the k-th of that cell's rows in the
    order pi
    """
    queues: dict[Hashable, list[int]] = {}
    for place in reversed(permutation):
        queues.setdefault(cells[place], []).append(place)
    return [queues[cell].pop() for cell in cells]


def conditional_donors(
    tree: Tree,
    rows: Sequence[Row],
    groups: Sequence[Sequence[int]],
    given: Sequence[int],
    permutation: Sequence[int],
) -> list[Sequence[int]]:
    """The donors for each group. A feature is never conditioned on itself.

    [conditional-importance] as permutation-importance, but a row's donor comes from its own cell
    """
    cells = {feature: cells_along(tree, rows, feature) for feature in given}
    donors: dict[tuple[int, ...], Sequence[int]] = {(): permutation}
    conditions = [tuple(j for j in given if j not in group) for group in groups]
    for features in conditions:
        if features not in donors:
            joint = list(zip(*(cells[feature] for feature in features)))
            donors[features] = donors_within(joint, permutation)
    return [donors[features] for features in conditions]


def standard_error_and_scaled(rises: Sequence[float]) -> tuple[float | None, float | None]:
    """How sure the mean of the rises is, and that mean in standard errors.

    [scaled-importance] v = (1/B) sum_b (rise_bj - mean)^2; standard error = root(v / B)
    scaled = sign(mean) root(mean^2 B / v)
    """
    if not rises or not all(map(isfinite, rises)):
        return None, None
    (numerators, denominator), count = engine.as_integers(rises), len(rises)
    total = sum(numerators)
    spread = count * sum([value * value for value in numerators]) - total * total
    if spread == 0:
        return 0.0, None if total else 0.0
    size = square_root(Fraction(total * total * count, spread))
    return square_root(Fraction(spread, count**3 * denominator**2)), -size if total < 0 else size


def averaged(
    names: Sequence[str], classes: Sequence[Hashable], rises: Sequence[Sequence[Rises]]
) -> PermutationImportance:
    """The importances, from each group's rises in each member or repeat.

    [permutation-importance] importance_j = round(the mean of rise_bj over b)
    """

    def means(label: int | None) -> list[float | None]:
        found: list[float | None] = []
        for of_group in rises:
            values = [rise[label] for rise in of_group if label in rise]
            found.append(engine.mean(values) if values and all(map(isfinite, values)) else None)
        return found

    spreads = [standard_error_and_scaled([rise[None] for rise in of_group]) for of_group in rises]
    return PermutationImportance(
        names,
        means(None),
        [error for error, _ in spreads],
        [scaled for _, scaled in spreads],
        {label: means(number) for number, label in enumerate(classes)},
    )


def held_out_rises(
    predict: Predict,
    held_out: Table,
    groups: Sequence[Sequence[int]],
    permutations: Sequence[Sequence[int]],
) -> list[list[Rises]]:
    """For each group and permutation, the rise in the whole model's error on rows it never saw.

    [held-out-importance] rise_rj = round(e with j permuted by pi_r - e)
    """
    before = predict(held_out.X)
    rises: list[list[Rises]] = [[] for _ in groups]
    for group, of_group in zip(groups, rises):
        for donors in permutations:
            after = permuted_predictions(predict, held_out.X, group, donors)
            of_group += error_rises(held_out, before, [after])
    return rises
