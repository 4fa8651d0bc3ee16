"""A tree while it grows: where a split becomes a branch and two leaves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from struct import Struct
from typing import Any, TypeVar, Union

from ..core.cuts import LevelCut, midpoint
from ..core.rules import Rules
from .blocks import Block
from .measures import DRAWS, LANE, Gini, SquaredError
from .packed import LEAF, PackedTree, Parts, parts_of
from .search import Search
from .splitting import Drawn, OpenLeaf, Searched, Split, written
from .tracks import Prepared

Entry = TypeVar("Entry")
Waiting = Union[list[list[OpenLeaf]], dict[int, list[OpenLeaf]]]  # a wave for each number of rows


def rising(prepared: Prepared, categories: frozenset[int]) -> list[Any]:
    """[threshold] The values of each track that is ordered, rises and has no gaps; else None."""
    return [
        track.values if j not in categories and track.values[0] < track.values[-1] else None
        for j, track in enumerate(prepared.tracks)
    ]


class Draft:
    """The fields of a PackedTree as lists, with the nodes in the order that they were made."""

    def __init__(self, search: Search, rules: Rules, n_rows: int) -> None:
        self.search, self.measure = search, search.measure
        self.smallest = max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        depth = n_rows if rules.max_depth is None else min(rules.max_depth, n_rows)
        self.too_deep = 1 << depth  # the first path at that depth
        self.has_limits = self.smallest > 2 or depth < n_rows
        prepared, categories = search.prepared, search.categories
        self.unordered = categories | prepared.table.ignored  # a threshold on these is no cut
        self.rising = prepared.once(("rising", categories), lambda: rising(prepared, categories))
        self.size, most = 1, 2 * min(n_rows, self.too_deep) - 1
        self.tests, self.draws, self.lefts = [LEAF] * most, [0] * most, [0] * most
        self.numbers, self.gains = [0.0] * most, [0.0] * most
        self.level_cuts: dict[int, LevelCut] = {}
        self.mixed: dict[int, Parts] = {}

    def cut(self, leaves: Iterable[Searched], waiting: Waiting) -> None:
        """Turn each leaf into a branch. A new leaf that may go on joins `waiting[its rows]`."""
        tests, numbers, gains, sizes = self.tests, self.numbers, self.gains, self.draws
        gain, rising_values, size = self.measure.gain, self.rising, self.size
        lefts, has_limits = self.lefts, self.has_limits
        for (place, path, total, block, _, orders), split in leaves:
            part, track, below, above, left, right = split
            gains[place] = gain(part, total)
            lefts[place] = size
            if values := rising_values[track]:
                tests[place] = 2 * track + (2 * (part & DRAWS) >= sizes[place])
                numbers[place] = midpoint(values[below], values[above])
            elif self.write_goes_right(place, block, split, total):
                part, left, right = total - part, right, left
            answers, path = block.answers, 2 * path
            for rows in left, right:
                sizes[size] = part & DRAWS
                if answers[rows[0]] == answers[rows[-1]]:
                    numbers[size] = answers[rows[0]]
                elif has_limits and (sizes[size] < self.smallest or path >= self.too_deep):
                    self.close(size, part)
                else:
                    waiting[len(rows)].append((size, path, part, block, rows, orders))
                size += 1
                path += 1
                part = total - part
        self.size = size

    def write_goes_right(self, place: int, block: Block, split: Split, total: int) -> bool:
        """Write any kind of cut, and say whether the split's first part goes right."""
        track = self.search.prepared.tracks[split[1]]
        self.tests[place], cut, falls = written(track, block, split, total)
        if isinstance(cut, float):
            self.numbers[place] = cut
        else:
            self.level_cuts[place] = cut
        return falls

    def cut_pairs(self, leaves: Iterable[Drawn]) -> list[Drawn]:
        """[ideal-cut] Cut each leaf of two rows that a threshold parts first. Return the others."""
        tests, numbers, gains, sizes = self.tests, self.numbers, self.gains, self.draws
        X, unordered = self.search.prepared.table.X, self.unordered
        lefts, gain, size, others = self.lefts, self.measure.gain, self.size, []
        for leaf, draw in leaves:
            place, _, total, block, (left, right), _ = leaf
            first, second, lower, upper = X[block.ids[left]], X[block.ids[right]], 0.0, 0.0
            for feature in draw[1]:
                lower, upper = first[feature], second[feature]
                if lower != upper:
                    break
            if lower > upper:
                lower, upper, left, right = upper, lower, right, left
            if not lower < upper or feature in unordered:
                others.append((leaf, draw))
                continue
            gains[place] = gain(block.totals[left], total)
            lefts[place] = size
            numbers[place] = midpoint(lower, upper)
            sizes[size] = n_left = block.times[left]
            numbers[size] = block.answers[left]
            size += 1
            sizes[size] = n_right = block.times[right]
            numbers[size] = block.answers[right]
            size += 1
            tests[place] = 2 * feature + (n_left >= n_right)
        self.size = size
        return others

    def close(self, place: int, total: int) -> None:
        """core.tree.leaf_for, for a leaf that is not pure."""
        measure = self.measure
        if isinstance(measure, SquaredError):
            self.numbers[place] = (total >> LANE) / ((total & DRAWS) * measure.denominator)
        elif isinstance(measure, Gini):
            counts = measure.counts(total)
            self.numbers[place] = counts.index(max(counts))
            self.mixed[place] = parts_of(counts)

    def by_levels(self) -> tuple[list[int], list[int]]:
        """[waves] The places a level at a time, and where each one's left child then stands."""
        order, lefts, old_lefts = [0], [], self.lefts
        for place in order:
            if left := old_lefts[place]:
                lefts.append(len(order))
                order += left, left + 1
            else:
                lefts.append(0)
        return order, lefts

    def packed(self, order: Sequence[int], lefts: list[int]) -> PackedTree:
        """[flat-tree] The finished tree, with its nodes in this order."""
        tree = PackedTree(len(order), self.search.prepared.table.n_classes)
        pick: Any = itemgetter(*order) if len(order) > 1 else itemgetter(slice(1))
        fields = [*map(pick, (self.tests, self.numbers, self.gains, self.draws)), lefts]
        fields.append([left and left + 1 for left in lefts])
        for each, field in zip(tree.arrays(), fields):
            writer(len(order), each.typecode)(each, 0, *field)
        tree.level_cuts, tree.mixed = moved(self.level_cuts, order), moved(self.mixed, order)
        return tree


@lru_cache(maxsize=256)
def writer(count: int, code: str) -> Callable[..., None]:
    """[flat-tree] What fills an array with so many numbers, quicker than its own methods do."""
    return Struct(f"{count}{code}").pack_into


def moved(by_place: dict[int, Entry], order: Sequence[int]) -> dict[int, Entry]:
    """[waves] The same entries, under the places that their nodes have in this order."""
    return by_place and {to: by_place[old] for to, old in enumerate(order) if old in by_place}
