"""core.tree.grow, in waves of leaves that are about the same size."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, cmp_to_key
from heapq import heappop, heappush
from operator import itemgetter, mul
from typing import Any

from ..core.bootstrap import Bag
from ..core.rules import Rules
from . import blocks, draws, screening
from .categories import safe_categories
from .draft import Draft
from .measures import DRAWS
from .one_node import is_identifier, table_block
from .packed import PackedTree
from .search import Search
from .small import ideal_splits, lone_splits
from .splitting import Drawn, OpenLeaf, Searched
from .tracks import Prepared

IDEAL_ROWS = 7  # in a larger node, a feature seldom makes the ideal cut
FEW_DRAWN = 8  # up to so many features are quicker to draw for a whole wave at once,
FEWEST_LEAVES = 4  # if it has at least so many leaves


class Grower:
    """One tree's search, and its draft."""

    def __init__(self, prepared: Prepared, bag: Bag, rules: Rules, key: int) -> None:
        rows = [row for row in prepared.by_target if bag[row]]
        categories = prepared.table.categories
        if categories and rules.many_levels == "auto":
            doubtful, categories = categories, safe_categories(prepared, rows)
            ignored = [j for j in doubtful - categories if is_identifier(prepared, rows, j)]
            prepared = prepared.ignoring(frozenset(ignored))
        self.search = search = Search(prepared, rules, categories, key)
        self.draft = draft = Draft(search, rules, len(rows))
        self.sorter, self.n_rows, turns = search.screens.sorter, len(rows), search.turns
        # Whether the first feature drawn wins a tie, and may leave one row on a side.
        self.first_leads = search.fewest == 1.0 and not turns.lowest_wins
        lucky_rows = 3 if prepared.table.n_classes else 3 + turns.m // 2
        self.ideal_rows = IDEAL_ROWS if turns.draws_all else min(IDEAL_ROWS, lucky_rows)
        product = cache(mul) if prepared.table.n_classes else mul  # equal totals are shared
        totals = [*map(product, search.measure.units, bag), 0]
        weights = [*map({count: float(count) for count in set(bag)}.get, bag), 0.0]
        self.table = table = table_block(search, [*bag, 0], weights, totals, [0] * len(totals))
        total = sum(totals)
        draft.draws[0] = total & DRAWS
        self.roots: list[OpenLeaf] = []
        if table.answers[rows[0]] == table.answers[rows[-1]]:
            draft.numbers[0] = table.answers[rows[0]]
        elif total & DRAWS < draft.smallest or rules.max_depth == 0:
            draft.close(0, total)
        else:
            search.start(table, rows, total)
            if len(rows) > search.direct_rows:
                table, rows = self.sorter.root(table, rows)
            self.roots.append(self.settled((0, 1, total, table, rows, None)))

    def settled(self, leaf: OpenLeaf) -> OpenLeaf:
        """[byte-rows] A leaf that is small enough lets go of a large ancestor's orders."""
        place, path, total, block, rows, _ = leaf
        if type(rows) is bytes or len(rows) > max(blocks.BLOCK_ROWS, self.search.direct_rows):
            return leaf
        if len(rows) > self.search.direct_rows:
            block, rows = blocks.renumbered(block, rows)
        return place, path, total, block, rows, None

    def with_draws(self, leaves: list[OpenLeaf], n_rows: int) -> list[Drawn]:
        """Leaves of about so many rows, with as many features drawn as they are likely to use."""
        turns = self.search.turns
        if n_rows > 3 and turns.m <= FEW_DRAWN and not turns.draws_all:
            count = turns.m
        else:  # the first few settle most ties, which are rare in a larger node
            count = n_rows <= self.ideal_rows and min(n_rows, 3)
        if not count or len(leaves) < FEWEST_LEAVES:
            return [(leaf, (leaf[1], ())) for leaf in leaves]
        return list(zip(leaves, turns.draws([leaf[1] for leaf in leaves], count)))

    def searched(self, leaves: list[Drawn], n_rows: int) -> list[Searched]:
        """Of some leaves with about so many rows, those that have a cut. The others are closed."""
        search = self.search
        found: list[Searched] = []
        if n_rows <= self.ideal_rows:
            is_lone = n_rows <= 3 and self.first_leads
            found, leaves = (lone_splits if is_lone else ideal_splits)(search, leaves)
        if not leaves:
            return found
        ready: list[Drawn] = []
        for (place, path, total, block, rows, orders), draw in leaves:
            if n_rows > search.direct_rows:
                orders = self.sorter.inherited(block, rows, orders)
            elif type(rows) is bytes:
                block, rows, orders = self.table, list(itemgetter(*rows)(block.ids)), None
            ready.append(((place, path, total, block, rows, orders), draw))
        more, stuck = search.splits(ready, n_rows <= search.direct_rows)
        for place, _, total, *_ in stuck:
            self.draft.close(place, total)
        return found + more

    def cut_in_waves(self) -> None:
        """[waves] Cut every leaf, taking together those that are searched in the same way."""
        search, draft = self.search, self.draft
        scan_rows = screening.FEWEST_LANES // search.turns.m - 1
        ends = {2, 3, self.ideal_rows, scan_rows, search.direct_rows, blocks.BLOCK_ROWS}
        waves: list[list[OpenLeaf]] = []
        waiting: list[list[OpenLeaf]] = []  # for each number of rows, its wave
        for end in [*sorted(end for end in ends if 2 <= end < self.n_rows), self.n_rows]:
            waves.append([])
            waiting += [waves[-1]] * (end + 1 - len(waiting))
        while self.roots:
            waves[-1].append(self.roots.pop())
        while leaves := next_wave(waves):
            n_rows = len(leaves[0][4])
            drawn = self.with_draws(leaves, n_rows)
            if n_rows == 2 and self.first_leads:
                drawn = draft.cut_pairs(drawn)
            if n_rows <= blocks.BLOCK_ROWS:
                draft.cut(self.searched(drawn, n_rows), waiting)
            else:
                children = self.children(self.searched(drawn, n_rows))
                # The smaller is cut first, so that few large leaves wait with their sums.
                for leaf in sorted(children, key=lambda leaf: -len(leaf[4])):
                    waiting[len(leaf[4])].append(leaf)

    def children(self, leaves: list[Searched]) -> list[OpenLeaf]:
        """Cut these leaves, and return the new ones that may go on."""
        found: list[OpenLeaf] = []
        self.draft.cut(leaves, defaultdict(lambda: found))
        return list(map(self.settled, found))

    def cut_best_first(self, n_leaves: int) -> None:
        """[leaf-budget] While allowed, cut the leaf that gains most; the earliest on a tie."""

        def later(first: Searched, second: Searched) -> int:
            (leaf, split), (rival, other) = first, second
            order = self.search.measure.compare((other[0], rival[2]), (split[0], leaf[2]))
            return order or leaf[0] - rival[0]

        turn, leaves = cmp_to_key(later), self.roots
        waiting: list[tuple[Any, Searched]] = []
        while self.draft.size != 2 * n_leaves - 1:
            for leaf in leaves:
                for each in self.searched([(leaf, (leaf[1], ()))], len(leaf[4])):
                    heappush(waiting, (turn(each), each))
            if not waiting:
                return
            leaves = self.children([heappop(waiting)[1]])
        for place, _, total, *_ in [*leaves, *[leaf for _, (leaf, _) in waiting]]:
            self.draft.close(place, total)


def next_wave(waves: list[list[OpenLeaf]]) -> list[OpenLeaf]:
    """[waves] Take the largest leaves, unless enough smaller ones wait to fill the lanes."""
    chosen = waves[0]
    for chosen in filter(None, waves):
        if len(chosen) >= draws.MOST_LANES:
            break
    count = 1 if chosen and len(chosen[-1][4]) > blocks.BLOCK_ROWS else draws.MOST_LANES
    leaves = chosen[-count:]
    del chosen[-count:]
    return leaves


def grow(prepared: Prepared, bag: Bag, rules: Rules, key: int) -> PackedTree:
    """[grow] core.tree.grow."""
    grower = Grower(prepared, bag, rules, key)
    draft = grower.draft
    if rules.max_leaf_nodes is None:
        grower.cut_in_waves()
        return draft.packed(*draft.by_levels())
    grower.cut_best_first(rules.max_leaf_nodes)
    return draft.packed(range(draft.size), draft.lefts[: draft.size])
