"""Cuts on a category, such as a colour: some of its values, or *levels*, go left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from .cuts import Cut, LevelCut
from .table import Sample, Totals, totals_by_value

FEW_LEVELS = 10


def level_cuts(sample: Sample, feature: int, node: Totals) -> Iterator[tuple[Cut, Totals]]:
    """Each cut on a category, with the totals of its left side. None stands for "missing".

    [level-cuts] missing values are one more level, before the others
    """
    by_value, missing = totals_by_value(sample, feature)
    present = {int(value): by_value[value] for value in sorted(by_value)}
    by_level: dict[int | None, Totals] = {None: missing} if missing.draws else {}
    by_level.update(present.items())
    for chosen in left_level_sets(by_level, node, len(present)):
        left = sum((by_level[level] for level in chosen), Totals())
        larger_left = 2 * left.draws >= node.draws
        left_levels = frozenset(level for level in chosen if level is not None)
        right_levels = frozenset(present) - left_levels
        missing_left = None in chosen if missing.draws else larger_left
        yield LevelCut(feature, left_levels, right_levels, missing_left, larger_left), left


def left_level_sets(
    by_level: dict[int | None, Totals], node: Totals, n_present: int
) -> Iterator[Sequence[int | None]]:
    """The sets of levels that are worth sending left.

    [level-cuts] regression, or two classes: each first part of the levels in order of mean y,
    or of the higher class's share
    more classes, up to 10 levels: each non-empty subset that leaves the highest level right
    more classes, over 10 levels: each first part of one order for each class, by its share
    """
    levels = list(by_level)
    classes = [label for label, count in enumerate(node.counts) if count]
    if len(classes) > 2 and n_present <= FEW_LEVELS:
        for size in range(1, len(levels)):
            yield from combinations(levels[:-1], size)
        return
    ordering_classes: Sequence[int | None] = classes if len(classes) > 2 else classes[-1:]
    for label in ordering_classes or [None]:
        means = {level: mean_target(totals, label) for level, totals in by_level.items()}
        order = sorted(levels, key=means.__getitem__)
        for size in range(1, len(order)):
            yield order[:size]


def mean_target(totals: Totals, label: int | None) -> Fraction:
    """The mean of y or, given a class, that class's share.

    [level-cuts] in order of mean y, or of the higher class's share
    """
    return Fraction(totals.sum if label is None else totals.counts[label], totals.draws)
