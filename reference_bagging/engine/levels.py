"""Cuts on a category: some of its levels go left, the others right."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import inf, lcm

from .cuts import LevelCut, Rules, Split
from .data import Halves, Sample, Totals, classes_present, minus, plus, totals_of
from .impurity import largest_gains

MOST_LEVELS_FOR_SUBSETS = 10


def level_groups(sample: Sample, feature: int) -> list[list[int]]:
    """[level-cuts] The node's rows by level: the missing ones first, then in order of level."""
    column = sample.data.columns[feature]
    groups: dict[float, list[int]] = {}
    for row in sample.rows:
        groups.setdefault(column[row], []).append(row)
    missing = [groups.pop(inf)] if inf in groups else []
    return missing + [groups[level] for level in sorted(groups)]


def tries_subsets(sample: Sample, feature: int) -> bool:
    """[level-cuts] Whether the node has more than two classes, and few enough levels."""
    if not sample.data.n_classes or classes_present(sample.totals) <= 2:
        return False
    levels = set(map(sample.data.columns[feature].__getitem__, sample.rows)) - {inf}
    return len(levels) <= MOST_LEVELS_FOR_SUBSETS


def level_orders(sample: Sample, feature: int) -> Iterator[list[int]]:
    """[level-cuts] The rows, with their levels in order of mean y or of one class's share."""
    groups, whole = level_groups(sample, feature), sample.totals
    if len(groups) < 2 or tries_subsets(sample, feature):
        return
    totals = [totals_of(sample.data, sample.bag, group) for group in groups]
    common = lcm(*[own[0] for own in totals])  # means over one denominator compare as integers
    places = [k for k in range(1, len(whole)) if whole[k] or not sample.data.n_classes]
    for place in places if len(places) > 2 else places[-1:]:
        means = [own[place] * (common // own[0]) for own in totals]
        ranked = sorted(range(len(groups)), key=means.__getitem__)
        yield [row for level in ranked for row in groups[level]]


def subset_splits(sample: Sample, feature: int, rules: Rules, every: bool = False) -> list[Split]:
    """[level-cuts] The best cuts, or every cut, that send a subset of the levels left."""
    groups, whole = level_groups(sample, feature), sample.totals
    totals = [totals_of(sample.data, sample.bag, group) for group in groups]
    sizes = [len(group) if rules.size_in_rows else own[0] for group, own in zip(groups, totals)]
    sums: dict[tuple[int, ...], Totals] = {(): minus(whole, whole)}
    allowed: list[tuple[tuple[int, ...], Halves]] = []
    for count in range(1, len(groups)):
        for chosen in combinations(range(len(groups) - 1), count):  # the last level stays right
            sums[chosen] = left = plus(sums[chosen[:-1]], totals[chosen[-1]])
            size = sum(map(sizes.__getitem__, chosen))
            if min(size, sum(sizes) - size) >= rules.min_samples_leaf:
                allowed.append((chosen, (left, minus(whole, left))))
    splits = []
    for chosen, halves in allowed if every else largest_gains(rules.criterion, allowed):
        left_rows = [row for level in chosen for row in groups[level]]
        others = [row for level, group in enumerate(groups) if level not in chosen for row in group]
        splits.append(Split(feature, left_rows + others, len(left_rows), halves))
    return splits


def level_cut(split: Split, column: list[float], larger_left: bool) -> LevelCut:
    """[level-cuts] [missing] The question that makes this split."""
    left = frozenset(map(column.__getitem__, split.order[: split.position]))
    right = frozenset(map(column.__getitem__, split.order[split.position :]))
    missing_left = inf in left or (larger_left and inf not in right)
    left, right = (frozenset(map(int, side - {inf})) for side in (left, right))
    return LevelCut(split.feature, left, right, missing_left, larger_left)
