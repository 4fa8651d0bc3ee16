"""How a node finds its cut: the screens propose, and exact gains decide."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from ..core.rules import Rules
from . import direct_classes, direct_numbers
from .blocks import Block, Rows
from .measures import DRAWS, Gini
from .orders import Orders
from .scans import Contender
from .screening import Screens
from .splitting import Drawn, OpenLeaf, Searched, lowest_cut, split_for
from .tracks import Prepared
from .turns import Draw, Turns

# From a node's block, rows, orders and total, and some features: the cuts that may win.
Proposer = Callable[[Block, Rows, Orders, int, Any], list[Contender]]


class Search:
    """What all the nodes of one tree share."""

    def __init__(
        self, prepared: Prepared, rules: Rules, categories: frozenset[int], key: int
    ) -> None:
        self.prepared, self.categories = prepared, categories
        self.measure = prepared.measures[rules.criterion]
        self.turns = Turns(prepared.features, rules, key)
        self.fewest = float(rules.min_samples_leaf)
        self.screens = Screens(prepared, self.measure, categories, self.turns.m)
        # A node of at most so many rows is searched directly, by the table's row numbers.
        self.direct_rows = 0
        self.direct: Proposer = self.screens.contenders

    def start(self, table: Block, rows: list[int], total: int) -> None:
        """Set up what only repays its cost over a whole tree, whose root this is."""
        prepared, measure, m = self.prepared, self.measure, self.turns.m
        if type(measure) is Gini:
            self.direct = direct_classes.DirectClasses(self.screens, measure).contenders
            draws_a_row = (total & DRAWS) / len(rows)
            self.direct_rows = direct_classes.most_rows(measure.n_classes, self.turns, draws_a_row)
        elif not prepared.table.n_classes and not self.turns.draws_all:
            self.direct = direct_numbers.DirectNumbers(self.screens).contenders
            self.direct_rows = direct_numbers.most_rows(m)
        self.direct_rows = self.screens.start(table, rows, total, self.direct_rows)

    def splits(self, leaves: list[Drawn], is_direct: bool) -> tuple[list[Searched], list[OpenLeaf]]:
        """core.splits.best_cut for each leaf of a wave; and the leaves that have no cut."""
        turns, propose = self.turns, self.direct if is_direct else self.screens.contenders
        in_any_order = turns.draws_all and not is_direct
        if not in_any_order and (turns.lowest_wins or len(leaves[0][1][1]) < turns.m):
            leaves = [(leaf, (draw[0], turns.drawn(draw))) for leaf, draw in leaves]
        proposed = [
            propose(block, rows, orders, total, None if in_any_order else draw[1])
            for (_, _, total, block, rows, orders), draw in leaves
        ]
        searched, stuck = [], []
        for (leaf, draw), found in zip(leaves, proposed):
            if not (found := found or self.further(propose, leaf)):
                stuck.append(leaf)
                continue
            _, _, total, block, rows, _ = leaf
            winner = found[0] if len(found) == 1 else self.winner(found, total, draw)
            split = split_for(block, rows, winner, winner[1] in self.categories)
            searched.append((leaf, split))
        for sums in self.screens.node_sums:
            for (_, _, _, block, rows, _), (_, _, _, _, left, right) in searched:
                if len(rows) > sums.few_rows:
                    sums.hand_down(block, rows, left, right)
        return searched, stuck

    def further(self, propose: Proposer, leaf: OpenLeaf) -> list[Contender]:
        """[feature-draw] The contenders of the first undrawn feature that has any."""
        if self.turns.draws_all:
            return []
        _, path, total, block, rows, orders = leaf
        pick = itemgetter(*itemgetter(*rows)(block.ids))
        for feature in self.turns.undrawn(path):
            ranks = pick(block.ranks[feature])
            varies = ranks.count(ranks[0]) < len(ranks)
            if varies and (found := propose(block, rows, orders, total, [feature])):
                return found
        return []

    def winner(self, found: list[Contender], total: int, draw: Draw) -> Contender:
        """[best-split] The contender that has the largest gain, or the earliest of those."""
        part = found[0][0]
        rest = total - part
        for each in found:
            if each[0] != part and each[0] != rest:  # often, all of them part the draws alike
                found = self.best(found, total)
                break
        return self.earliest(found, draw) if len(found) > 1 else found[0]

    def best(self, found: list[Contender], total: int) -> list[Contender]:
        """[best-split] The contenders that have the largest gain."""
        measure = self.measure
        gains = {part: measure.gain(part, total) for part in {each[0] for each in found}}
        bar = max(gains.values()) * (1 - 2.0**-50) - measure.doubt
        first, *others = [part for part, gain in gains.items() if gain >= bar]
        winners = {first, total - first}
        for part in others:
            order = 0 if part in winners else measure.compare((part, total), (first, total))
            if order > 0:
                first, winners = part, set()
            if order >= 0:
                winners |= {part, total - part}
        return [each for each in found if each[0] in winners]

    def earliest(self, tied: Sequence[Contender], draw: Draw) -> Contender:
        """[tie-break] Of equally good cuts, the earliest feature's, and of those the lowest."""
        feature_of = self.prepared.feature_of
        features = [feature_of[each[1]] for each in tied]
        if features.count(features[0]) < len(tied):
            first = self.turns.first_among(features, draw)
            tied = [each for each in tied if feature_of[each[1]] == first]
        if len(tied) == 1 or tied[0][1] in self.categories:
            return tied[0]
        return lowest_cut(self.prepared, tied)
