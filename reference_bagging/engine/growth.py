"""core.tree.grow, writing straight into a PackedTree."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cmp_to_key
from heapq import heappop, heappush
from itertools import compress
from math import inf
from operator import mul

from ..core.bootstrap import Bag
from ..core.cuts import Cut, ThresholdCut
from ..core.rules import Rules
from . import blocks
from .blocks import Block, Orders, Rows, as_bytes, narrowed, renumbered
from .categories import safe_categories
from .measures import DRAWS, LANE, Gini, SquaredError
from .packed import PackedTree, parts_of
from .search import Search, Split
from .tracks import Prepared

KEEP_ORDERS = 5  # a node that draws under one feature in so many sorts its rows afresh
OpenLeaf = tuple[int, int, Block, Orders, int, Split]  # place, path, block, orders, total, split


class Grower:
    """A tree while it grows."""

    def __init__(self, prepared: Prepared, bag: Bag, rules: Rules, key: int) -> None:
        rows = list(compress(prepared.numbers, bag))
        categories = prepared.table.categories
        if categories and rules.many_levels == "auto":
            categories = safe_categories(prepared, rows)
        self.search = Search(prepared, rules, categories, key)
        self.measure = measure = self.search.measure
        self.y = prepared.table.y
        self.smallest = max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        self.deepest = inf if rules.max_depth is None else rules.max_depth
        self.tree = PackedTree(2 * len(rows) - 1, prepared.table.n_classes)
        self.size = 1
        self.open_leaves: deque[OpenLeaf] = deque()
        self.marks = [0] * len(bag) + [1]  # the stand-in is in every node
        self.sources = [None if track.feature in categories else track for track in prepared.tracks]
        times = cache(mul) if prepared.table.n_classes > 32 else mul  # long totals are shared
        totals = [*map(times, measure.units, bag), 0]
        labels = [*measure.labels, 0] if isinstance(measure, Gini) else None
        weights = [*map(float, bag), 0.0]
        block = Block(
            prepared.numbers, weights, totals, [*measure.y, 0.0], labels, [0] * len(totals)
        )
        orders = None
        if self.search.m * KEEP_ORDERS >= len(prepared.features):
            orders = [track.order if track else [len(bag)] for track in self.sources]
        self.add_leaf(0, 1, block, rows, orders, sum(totals), bag)

    def add_leaf(
        self,
        place: int,
        path: int,
        block: Block,
        rows: Rows,
        orders: Orders,
        total: int,
        others: Rows,
    ) -> None:
        """A new leaf. `orders` are its parent's, and `others` its sibling's rows."""
        self.tree.draws[place] = draws = total & DRAWS
        y, ids = self.y, block.ids
        value = y[ids[rows[0]]]
        if len(rows) == 1 or (value == y[ids[rows[-1]]] and self.is_pure(block, rows, total)):
            self.tree.numbers[place] = value + 0.0
            return
        if draws >= self.smallest and path.bit_length() <= self.deepest:
            if type(orders) is bytes:
                orders = orders.translate(None, others)
            elif orders is not None:
                block, rows, orders = self.inherited(block, rows, orders, len(others))
            split = self.search.split(block, rows, orders, total, path)
            if split:
                self.open_leaves.append((place, path, block, orders, total, split))
                return
        self.close(place, total)

    def is_pure(self, block: Block, rows: Rows, total: int) -> bool:
        units, ids = self.measure.units, block.ids
        unit = units[ids[rows[0]]]
        if total != unit * (total & DRAWS):
            return False
        return bool(block.labels) or all(units[ids[row]] == unit for row in rows)

    def inherited(
        self, block: Block, rows: list[int], orders: list[list[int]], n_others: int
    ) -> tuple[Block, Rows, Orders]:
        """A node's block, rows and orders, from those of a large parent."""
        if n_others > 4 * len(rows):
            stand_in = [len(block.ids) - 1]
            orders = [track.sorted_rows(rows) if track else stand_in for track in self.sources]
        if len(rows) > blocks.BLOCK_ROWS:
            return block, rows, narrowed(orders, rows, self.marks)
        numbers = bytes(range(2, len(rows) + 2))
        return renumbered(block, rows), numbers, as_bytes(orders, rows, self.marks)

    def close(self, place: int, total: int) -> None:
        """core.tree.leaf_for, for a leaf that is not pure."""
        measure = self.measure
        if isinstance(measure, SquaredError):
            self.tree.numbers[place] = (total >> LANE) / ((total & DRAWS) * measure.denominator)
        elif isinstance(measure, Gini):
            counts = measure.counts(total)
            self.tree.numbers[place] = counts.index(max(counts))
            self.tree.mixed[place] = parts_of(counts)

    def cut(self, leaf: OpenLeaf) -> None:
        """Turn a leaf into a branch with two new leaves."""
        place, path, block, orders, total, (gain, test, threshold, part, left, right) = leaf
        tree, size = self.tree, self.size
        tree.tests[place] = test
        tree.gains[place] = gain
        tree.lefts[place] = size
        tree.rights[place] = size + 1
        if isinstance(threshold, float):
            tree.numbers[place] = threshold
        else:
            tree.level_cuts[place] = threshold
        self.size = size + 2
        self.add_leaf(size, 2 * path, block, left, orders, part, right)
        self.add_leaf(size + 1, 2 * path + 1, block, right, orders, total - part, left)

    def cut_best_first(self, n_leaves: int) -> None:
        """[leaf-budget] Cut the leaf that gains most, the earliest on a tie, until there are enough."""

        def later(first: OpenLeaf, second: OpenLeaf) -> int:
            order = self.measure.compare((second[5][3], second[4]), (first[5][3], first[4]))
            return order or first[0] - second[0]

        turn, waiting = cmp_to_key(later), []
        while True:
            while self.open_leaves:
                leaf = self.open_leaves.pop()
                heappush(waiting, (turn(leaf), leaf))
            if not waiting or self.size == 2 * n_leaves - 1:
                break
            self.cut(heappop(waiting)[1])
        for _, (place, _, _, _, total, _) in waiting:
            self.close(place, total)


def grow(prepared: Prepared, bag: Bag, rules: Rules, key: int) -> PackedTree:
    """[grow] core.tree.grow."""
    grower = Grower(prepared, bag, rules, key)
    if rules.max_leaf_nodes is not None:
        grower.cut_best_first(rules.max_leaf_nodes)
    open_leaves = grower.open_leaves
    while open_leaves:
        grower.cut(open_leaves.popleft())
    for each in grower.tree.arrays():
        del each[grower.size :]
    return grower.tree


def best_cut(
    prepared: Prepared, bag: Bag, rows: list[int], features: Sequence[int], rules: Rules
) -> tuple[Cut, Fraction] | None:
    """[best-split] One of the best cuts of these rows on these features, and its gain."""
    search = Search(prepared, rules, prepared.table.categories, key=0)
    measure, stand_in = search.measure, len(prepared.numbers) - 1
    totals = {row: measure.units[row] * bag[row] for row in rows}
    weights = {stand_in: 0.0, **{row: float(bag[row]) for row in rows}}
    labels = (
        {stand_in: 0, **{row: measure.labels[row] for row in rows}}
        if isinstance(measure, Gini)
        else None
    )
    block = Block(prepared.numbers, weights, totals, measure.y, labels, {stand_in: 0})
    total = sum(totals.values())
    gain, tied = search.best(block, rows, None, total, features)
    if not tied:
        return None
    winner = search.earliest(block, tied, features)
    _, test, threshold, part, _, _ = search.split_for(block, rows, total, gain, winner)
    cut = (
        ThresholdCut(test >> 1, threshold, test & 1 == 1)
        if isinstance(threshold, float)
        else threshold
    )
    return cut, Fraction(*measure.ratio(part, total))
