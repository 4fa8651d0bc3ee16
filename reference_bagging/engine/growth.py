"""core.tree.grow, a level at a time, writing straight into a PackedTree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cmp_to_key
from heapq import heappop, heappush
from operator import mul
from typing import Any

from ..core.bootstrap import Bag
from ..core.cuts import Cut, ThresholdCut, midpoint
from ..core.impurity import gini
from ..core.rules import Rules
from . import blocks, direct
from .blocks import Block, Rows
from .categories import safe_categories
from .draws import first_draws
from .measures import DRAWS, LANE, Gini, SquaredError
from .orders import Orders
from .packed import PackedTree, parts_of
from .search import Search
from .small import ideal_split
from .splitting import Split
from .sums import as_integers
from .tracks import Prepared

IDEAL_ROWS = 7  # in a larger node, a feature seldom makes the ideal cut

# A leaf that has no reason to stop: its place, path and total; its block and rows; and the orders
# of an ancestor. Once it is searched, its split stands in place of its rows.
OpenLeaf = tuple[int, int, int, Block, Rows, Orders]
Searched = tuple[int, int, int, Block, Split, Orders]


class Grower:
    """A tree while it grows."""

    def __init__(self, prepared: Prepared, bag: Bag, rules: Rules, key: int) -> None:
        rows = [row for row in prepared.by_target if bag[row]]
        categories = prepared.table.categories
        if categories and rules.many_levels == "auto":
            doubtful, categories = categories, safe_categories(prepared, rows)
            ignored = [j for j in doubtful - categories if is_identifier(prepared, rows, j)]
            prepared = prepared.ignoring(frozenset(ignored))
        self.search, self.key = Search(prepared, rules, categories), key
        self.measure = measure = self.search.measure
        self.has_budget = rules.max_leaf_nodes is not None
        self.smallest = max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        depth = len(rows) if rules.max_depth is None else min(rules.max_depth, len(rows))
        self.too_deep = 1 << depth  # the first path at that depth
        self.tree, self.size = PackedTree(2 * len(rows) - 1, prepared.table.n_classes), 1
        self.arrays, self.X = self.tree.arrays(), prepared.table.X
        product = cache(mul) if prepared.table.n_classes else mul  # equal totals are shared
        totals = [*map(product, measure.units, bag), 0]
        weights = [*map({count: float(count) for count in set(bag)}.get, bag), 0.0]
        block = table_block(self.search, [*bag, 0], weights, totals, [0] * len(totals))
        total = sum(totals)
        self.tree.draws[0] = total & DRAWS
        self.roots: list[OpenLeaf] = []
        if block.answers[rows[0]] == block.answers[rows[-1]]:
            self.tree.numbers[0] = block.answers[rows[0]]
        elif total & DRAWS < self.smallest or not depth:
            self.close(0, total)
        else:
            self.search.start(block, rows, total)
            self.roots.append((0, 1, total, *self.search.screens.sorter.root(block, rows), None))

    def searched(self, leaves: list[OpenLeaf]) -> Iterator[Searched]:
        """The leaves that have a cut still to make. The others are closed, or cut at once."""
        search, block_rows, direct_rows = self.search, blocks.BLOCK_ROWS, self.search.direct_rows
        draws = first_draws(self.key, [leaf[1] for leaf in leaves], len(search.features))
        at_once, sorter = search.first_leads and not self.has_budget, search.screens.sorter
        for (place, path, total, block, rows, orders), draw in zip(leaves, draws):
            n_rows, split = len(rows), None
            if n_rows == 2 and at_once and self.cut_pair(place, total, block, rows, draw[1]):
                continue
            if n_rows <= direct_rows and total & DRAWS <= direct.MOST_DRAWS:
                split = search.direct_split(block, rows, total, draw)
            else:
                if n_rows <= block_rows:
                    if type(rows) is list:
                        (block, rows), orders = sorter.new_block(block, rows, orders), None
                    if n_rows <= IDEAL_ROWS:
                        split = ideal_split(search, block, rows, total, draw)
                if split is None:
                    orders = sorter.inherited(block, rows, orders)
                    split = search.split(block, rows, orders, total, draw)
            if split is None:
                self.close(place, total)
            else:
                yield place, path, total, block, split, orders

    def cut_pair(self, place: int, total: int, block: Block, rows: Rows, feature: int) -> bool:
        """[ideal-cut] If a threshold on this feature parts two rows, make the branch and leaves."""
        left, right = rows
        lower, upper = self.X[block.ids[left]][feature], self.X[block.ids[right]][feature]
        if lower > upper:
            lower, upper, left, right = upper, lower, right, left
        if not lower < upper or feature in self.search.unordered:
            return False
        tests, numbers, gains, sizes, lefts, rights = self.arrays
        size, part = self.size, block.totals[left]
        self.size = size + 2
        sizes[size] = n_left = part & DRAWS
        sizes[size + 1] = n_right = sizes[place] - n_left
        tests[place] = 2 * feature + (n_left >= n_right)
        gains[place] = self.measure.gain(part, total)
        lefts[place] = size
        rights[place] = size + 1
        numbers[place] = midpoint(lower, upper)
        numbers[size] = block.answers[left]
        numbers[size + 1] = block.answers[right]
        return True

    def cut(self, leaves: Iterable[Searched]) -> list[OpenLeaf]:
        """Turn each leaf into a branch with two new leaves, and return those that may go on."""
        tests, numbers, gains, sizes, lefts, rights = self.arrays
        gain, smallest, too_deep = self.measure.gain, self.smallest, self.too_deep
        children = []
        for place, path, total, block, (test, threshold, part, left, right), orders in leaves:
            size = self.size
            self.size = size + 2
            tests[place] = test
            gains[place] = gain(part, total)
            lefts[place] = size
            rights[place] = size + 1
            if isinstance(threshold, float):
                numbers[place] = threshold
            else:
                self.tree.level_cuts[place] = threshold
            answers, path = block.answers, 2 * path
            for rows in left, right:
                sizes[size] = n_draws = part & DRAWS
                if answers[rows[0]] == answers[rows[-1]]:
                    numbers[size] = answers[rows[0]]
                elif n_draws < smallest or path >= too_deep:
                    self.close(size, part)
                else:
                    children.append((size, path, part, block, rows, orders))
                size += 1
                path += 1
                part = total - part
        return children

    def close(self, place: int, total: int) -> None:
        """core.tree.leaf_for, for a leaf that is not pure."""
        measure = self.measure
        if isinstance(measure, SquaredError):
            self.tree.numbers[place] = (total >> LANE) / ((total & DRAWS) * measure.denominator)
        elif isinstance(measure, Gini):
            counts = measure.counts(total)
            self.tree.numbers[place] = counts.index(max(counts))
            self.tree.mixed[place] = parts_of(counts)

    def cut_best_first(self, leaves: list[OpenLeaf], n_leaves: int) -> None:
        """[leaf-budget] While allowed, cut the leaf that gains most; the earliest on a tie."""

        def later(first: Searched, second: Searched) -> int:
            order = self.measure.compare((second[4][2], second[2]), (first[4][2], first[2]))
            return order or first[0] - second[0]

        turn = cmp_to_key(later)
        waiting: list[tuple[Any, Searched]] = []
        while self.size != 2 * n_leaves - 1:
            for leaf in self.searched(leaves):
                heappush(waiting, (turn(leaf), leaf))
            if not waiting:
                return
            leaves = self.cut([heappop(waiting)[1]])
        for place, _, total, *_ in [*leaves, *[leaf for _, leaf in waiting]]:
            self.close(place, total)


def table_block(search: Search, times: Any, weights: Any, totals: Any, scratch: Any) -> Block:
    """[sort-once] What a large node reads, under the table's own row numbers."""
    prepared, measure = search.prepared, search.measure
    columns = times, weights, totals, measure.y, prepared.answers, measure.labels
    return Block(prepared.numbers, *columns, prepared.ranks, scratch, search.fewest)


def grow(prepared: Prepared, bag: Bag, rules: Rules, key: int) -> PackedTree:
    """[grow] core.tree.grow."""
    grower = Grower(prepared, bag, rules, key)
    leaves = grower.roots
    if rules.max_leaf_nodes is None:
        while leaves:
            leaves = grower.cut(grower.searched(leaves))
    else:
        grower.cut_best_first(leaves, rules.max_leaf_nodes)
    for each in grower.arrays:
        del each[grower.size :]
    return grower.tree


def best_cut(
    prepared: Prepared, bag: Bag, rows: list[int], features: Sequence[int], rules: Rules
) -> tuple[Cut, Fraction] | None:
    """[best-split] One of the best cuts of these rows on these features, and its gain."""
    return best_of(Search(prepared, rules, prepared.table.categories), bag, rows, features)


def is_identifier(prepared: Prepared, rows: list[int], feature: int) -> bool:
    """[many-levels] core.many_levels.is_identifier."""
    sizes = Counter(map(prepared.ranks[feature].__getitem__, rows))
    if 2 * list(sizes.values()).count(1) <= len(rows):
        return False
    table, y = prepared.table, [prepared.table.y[row] for row in rows]
    if table.n_classes:
        criterion, impurity = "gini", gini(list(Counter(y).values()))
    else:
        numerators, denominator = as_integers(y)
        squares = sum(map(mul, numerators, numerators)) - Fraction(sum(numerators) ** 2, len(y))
        criterion, impurity = "squared_error", squares / denominator**2
    if not impurity:
        return True
    search = Search(prepared, Rules(criterion), frozenset())
    best = best_of(search, [1] * len(table.y), rows, [feature])
    return best is None or best[1] * (len(rows) + 30) <= 15 * impurity


def best_of(
    search: Search, bag: Bag, rows: list[int], features: Sequence[int]
) -> tuple[Cut, Fraction] | None:
    """[best-split] The same as best_cut, for a search that is already set up."""
    prepared = search.prepared
    measure, stand_in = search.measure, prepared.numbers[-1]
    rows = sorted(rows, key=prepared.answers.__getitem__)
    totals = {row: measure.units[row] * bag[row] for row in rows}
    times = {stand_in: 0, **{row: bag[row] for row in rows}}
    weights = {row: float(count) for row, count in times.items()}
    block = table_block(search, times, weights, totals, {stand_in: 0})
    total = sum(totals.values())
    found = search.screens.contenders(block, rows, None, total, features)
    if not found:
        return None
    winner = search.earliest(search.best(found, total), features)
    test, threshold, part, _, _ = search.split_for(block, rows, total, winner)
    gain = Fraction(*measure.ratio(part, total))
    if isinstance(threshold, float):
        return ThresholdCut(test >> 1, threshold, test & 1 == 1), gain
    return threshold, gain
