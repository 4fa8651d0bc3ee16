"""Cuts on a category: some of its levels go left, the others right."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import accumulate, combinations
from math import inf

from .cuts import LevelCut, Rules, Split
from .data import Sample, Totals, minus, plus, totals_of

MOST_LEVELS_FOR_SUBSETS = 10
MISSING = -1  # within a node, "missing" is one more level


def rows_by_level(sample: Sample, feature: int) -> dict[int, list[int]]:
    """[level-cuts] The node's rows, grouped by level."""
    column = sample.data.columns[feature]
    groups: dict[int, list[int]] = {}
    for row in sample.rows:
        groups.setdefault(MISSING if column[row] == inf else int(column[row]), []).append(row)
    return groups


def level_splits(sample: Sample, feature: int, rules: Rules) -> Iterator[Split]:
    """[level-cuts] Every candidate cut of a category that leaves both children large enough."""
    groups = rows_by_level(sample, feature)
    if len(groups) < 2:
        return
    totals = {level: totals_of(sample.data, sample.bag, groups[level]) for level in sorted(groups)}
    for order, position, left in level_divisions(totals, sample.totals):
        right = minus(sample.totals, left)
        smaller = min(left[0], right[0])
        if rules.size_in_rows:
            n_left = sum(len(groups[level]) for level in order[:position])
            smaller = min(n_left, len(sample.rows) - n_left)
        if smaller >= rules.min_samples_leaf:
            yield Split(feature, order, position, (left, right))


def level_divisions(
    totals: dict[int, Totals], whole: Totals
) -> Iterator[tuple[list[int], int, Totals]]:
    """[level-cuts] Ways to divide levels: an order of them, how many go left, and their totals."""
    # Places in the totals to order levels by: the sum of y, or each class that is present.
    places = [1] if len(whole) == 2 else [k for k in range(1, len(whole)) if whole[k]]
    if len(places) > 2 and len(totals.keys() - {MISSING}) <= MOST_LEVELS_FOR_SUBSETS:
        *movable, _stays_right = totals
        for size in range(1, len(totals)):
            for chosen in combinations(movable, size):
                order = [*chosen, *(level for level in totals if level not in chosen)]
                yield order, size, reduce(plus, map(totals.__getitem__, chosen))
        return
    for place in places if len(places) > 2 else places[-1:]:
        means = {level: Fraction(sums[place], sums[0]) for level, sums in totals.items()}
        order = sorted(totals, key=means.__getitem__)
        for size, left in enumerate(accumulate(map(totals.__getitem__, order[:-1]), plus), 1):
            yield order, size, left


def level_cut(split: Split, larger_left: bool) -> LevelCut:
    """[level-cuts] [missing] The question that makes this split of levels."""
    left, right = split.order[: split.position], split.order[split.position :]
    missing_left = MISSING in left if MISSING in split.order else larger_left
    left_levels, right_levels = frozenset(left) - {MISSING}, frozenset(right) - {MISSING}
    return LevelCut(split.feature, left_levels, right_levels, missing_left, larger_left)
