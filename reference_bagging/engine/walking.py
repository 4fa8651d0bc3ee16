"""Rows go down a tree one at a time, at one comparison a level."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from math import inf, isnan
from typing import Any

from ..core.cuts import LevelCut
from ..core.table import Row
from .packed import LEAF, PackedTree

Linked = tuple[int, Any, Any, Any]  # a place in the row, the threshold or answer, and two children


class Levels(frozenset[float]):
    """Stands where a threshold would: `x <= levels` asks whether x is one of them."""

    __slots__ = ()
    __ge__ = frozenset.__contains__


def odd_levels(cut: LevelCut) -> Levels:
    """[linked-route] The levels that do not go where an unseen one does. Missing is -infinity."""
    levels = cut.right_levels - cut.left_levels if cut.unseen_left else cut.left_levels
    return Levels(levels if cut.missing_left == cut.unseen_left else [*levels, -inf])


def readable(rows: Sequence[Row]) -> tuple[Sequence[Row], int]:
    """[linked-route] If any row has a gap, each is followed by a copy with -infinity for missing.

    Where that copy starts is returned too; it is 0 if the rows serve as their own copies.
    """
    totals = list(map(sum, rows))
    if not any(map(isnan, totals)):
        return rows, 0
    return [
        [*row, *([x if x == x else -inf for x in row] if isnan(total) else row)]
        for row, total in zip(rows, totals)
    ], len(rows[0])


def linked(packed: PackedTree, copy_at: int, answers: Sequence[Any]) -> list[Linked]:
    """[linked-route] Each node, holding its children themselves. A leaf holds its answer."""
    tests, lefts, rights = packed.tests, packed.lefts, packed.rights
    numbers, level_cuts = packed.numbers, packed.level_cuts
    links: list[Any] = [None] * len(tests)
    order = [0]
    for place in order:  # parents before children, however the tree numbers them
        if tests[place] == LEAF:
            links[place] = 0, answers[place], None, None
        else:
            order += lefts[place], rights[place]
    for place in reversed(order):
        if (test := tests[place]) == LEAF:
            continue
        left, right = links[lefts[place]], links[rights[place]]
        if place in level_cuts:
            if level_cuts[place].unseen_left:
                left, right = right, left
            links[place] = (test >> 1) + copy_at, odd_levels(level_cuts[place]), left, right
        else:
            links[place] = (test >> 1) + copy_at * (test & 1), numbers[place], left, right
    return links


def answers_of_trees(roots: Iterable[Linked], row: Row) -> list[Any]:
    """[linked-route] Each tree's answer for one readable row."""
    found = []
    for at, value, left, right in roots:
        while left is not None:
            at, value, left, right = left if row[at] <= value else right
        found.append(value)
    return found


def answers_of_rows(starts: Iterable[Linked], rows: Iterable[Row]) -> list[Any]:
    """[linked-route] One tree's answer for each readable row, from where that row starts."""
    found = []
    for (at, value, left, right), row in zip(starts, rows):
        while left is not None:
            at, value, left, right = left if row[at] <= value else right
        found.append(value)
    return found


def held_at_leaves(packed: PackedTree, rows: Sequence[Row], held: Sequence[Any]) -> list[Any]:
    """[linked-route] For each row, the entry of `held` at the place of its leaf."""
    rows, copy_at = readable(rows)
    return answers_of_rows(repeat(linked(packed, copy_at, held)[0]), rows) if rows else []


def permuted_answers(
    packed: PackedTree,
    rows: Sequence[Row],
    groups: Sequence[Sequence[int]],
    donors: Sequence[Sequence[int]],
) -> tuple[list[float], list[dict[int, float]]]:
    """[affected-rows] Each row's leaf value and, for each group, the values that may change
    when row i takes the features of group g from row donors[g][i]."""
    changes: list[dict[int, float]] = [{} for _ in groups]
    if not rows:
        return [], changes
    n_features, values = len(rows[0]), []
    rows, copy_at = readable(rows)
    root = linked(packed, copy_at, packed.values())[0]
    groups_at: list[list[Any]] = [[] for _ in range(n_features + copy_at)]
    for group, order, changed in zip(groups, donors, changes):
        places = {*group, *[feature + copy_at for feature in group]}
        for at in places:
            groups_at[at].append((places, order, changed))
    for number, row in enumerate(rows):
        at, value, left, right = root
        while left is not None:
            goes_left = row[at] <= value
            for places, order, changed in groups_at[at]:
                donor = rows[order[number]]
                if (donor[at] <= value) != goes_left and number not in changed:  # they part here
                    place, answer, first, second = right if goes_left else left
                    while first is not None:
                        x = donor[place] if place in places else row[place]
                        place, answer, first, second = first if x <= answer else second
                    changed[number] = answer
            at, value, left, right = left if goes_left else right
        values.append(value)
    return values, changes
