"""How one node finds its cut: the screens propose, and exact gains decide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import inf, isnan
from operator import itemgetter

from ..core.rules import Rules
from . import direct
from .blocks import Block, Rows
from .draws import Draw, first_shuffled, lazily_drawn, words
from .measures import Gini
from .orders import Orders
from .scans import Contender
from .screening import Screens
from .splitting import Split, level_split, threshold_split
from .tracks import Prepared, Track

ROWS_TO_SUBTRACT = 12  # a smaller node's ladders are as quick to add up afresh


class Search:
    """What all the nodes of one tree share."""

    def __init__(self, prepared: Prepared, rules: Rules, categories: frozenset[int]) -> None:
        self.prepared, self.categories = prepared, categories
        self.tracks, self.features = prepared.tracks, prepared.features
        self.second_track = prepared.second_track
        self.measure = prepared.measures[rules.criterion]
        self.fewest = float(rules.min_samples_leaf)
        self.m = min(rules.max_features or len(self.features), len(self.features))
        self.draws_all = self.m == len(self.features)
        self.lowest_wins = rules.tie_break == "first"
        # Whether the first feature drawn wins a tie, and may leave one row on a side.
        self.first_leads = self.fewest == 1.0 and not self.lowest_wins
        self.unordered = categories | prepared.table.ignored  # a threshold on these is no cut
        self.screens = Screens(prepared, self.measure, categories, self.m)
        self.direct_rows = 0  # a node of at most so many rows needs no screen

    def start(self, table: Block, rows: list[int], total: int) -> None:
        """Set up what only repays its cost over a whole tree, whose root this is."""
        self.screens.start(table, rows, total)
        if type(self.measure) is Gini:
            self.direct = direct.Direct(self.prepared, table, self.measure, self.categories)
            self.direct_rows = self.measure.n_classes // direct.CLASSES_A_ROW
            if not self.draws_all:
                self.direct_rows = max(self.direct_rows, direct.MOST_VISITS // self.m)

    def drawn(self, draw: Draw) -> list[int]:
        """The features that a node draws, in the order that settles a tie."""
        if self.draws_all and self.lowest_wins:
            return self.features
        drawn = first_shuffled(words(draw[0], self.m), self.features.copy())
        return sorted(drawn) if self.lowest_wins else drawn

    def turns(self, draw: Draw) -> Iterable[int]:
        """The same, for a reader that will not go far."""
        return self.drawn(draw) if self.lowest_wins else lazily_drawn(draw, self.features, self.m)

    def split(
        self, block: Block, rows: Rows, orders: Orders, total: int, draw: Draw
    ) -> Split | None:
        """core.splits.best_cut."""
        drawn = None if self.draws_all else self.drawn(draw)
        found = self.screens.contenders(block, rows, orders, total, drawn)
        if drawn and not found:
            for feature in self.drawn_later(itemgetter(*rows)(block.ids), draw):
                if found := self.screens.contenders(block, rows, orders, total, [feature]):
                    break
        if len(found) > 1:
            found = [self.earliest(self.best(found, total), drawn or self.turns(draw))]
        if not found:
            return None
        split = self.split_for(block, rows, total, found[0])
        if self.screens.histogram:
            fewest_rows = max(ROWS_TO_SUBTRACT, self.direct_rows)
            self.screens.histogram.hand_down(block, rows, split[3], split[4], fewest_rows)
        return split

    def direct_split(self, block: Block, rows: Rows, total: int, draw: Draw) -> Split | None:
        """[small-counts] The same, with no screen."""
        ids = rows if type(rows) is list else itemgetter(*rows)(block.ids)
        found = self.direct.best(ids, total, self.drawn(draw))
        if not found:
            for feature in self.drawn_later(ids, draw):
                if found := self.direct.best(ids, total, [feature]):
                    break
            else:
                return None
        winner = found[0] if len(found) == 1 else self.earliest(found, ())
        return self.split_for(block, rows, total, winner)

    def drawn_later(self, ids: Sequence[int], draw: Draw) -> Iterator[int]:
        """[feature-draw] The features after the m drawn, if they vary among these table rows."""
        pick, order = itemgetter(*ids), lazily_drawn(draw, self.features, len(self.features))
        for feature in islice(order, self.m, None):
            ranks = pick(self.prepared.ranks[feature])
            if ranks.count(ranks[0]) < len(ranks):
                yield feature

    def best(self, found: list[Contender], total: int) -> list[Contender]:
        """[best-split] The contenders that have the largest gain."""
        first = found[0][0]
        parts = {part for part, _, _, _, _ in found} - {first, total - first}
        if not parts:  # every contender parts the draws alike
            return found
        measure = self.measure
        gains = {part: measure.gain(part, total) for part in (first, *parts)}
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

    def earliest(self, tied: list[Contender], turns: Iterable[int]) -> Contender:
        """[tie-break] Of equally good cuts, the earliest feature's, and of those the lowest."""
        if len(tied) > 1:
            tracks = self.tracks
            features = [tracks[place].feature for _, place, _, _, _ in tied]
            first = features[0]
            if features.count(first) < len(tied):
                first = next(filter(set(features).__contains__, turns))
                if features.count(first) == 1:
                    return tied[features.index(first)]
                tied = [each for each, feature in zip(tied, features) if feature == first]
        if len(tied) == 1 or tied[0][1] in self.categories:
            return tied[0]

        def lower_value(contender: Contender) -> tuple[float, int]:
            _, track, below, above, _ = contender
            values = self.tracks[track].values
            return inf if isnan(values[above]) else min(values[below], values[above]), track

        return min(tied, key=lower_value)

    def split_for(self, block: Block, rows: Rows, total: int, winner: Contender) -> Split:
        """The cut that a contender stands for."""
        part, place, below, above, first = winner
        track = self.tracks[place]
        if place in self.categories:
            first, rest = parted(block, rows, track, frozenset(below[:above]))
            return level_split(track, block, first, rest, part, total)
        if first:
            rest = rows.translate(None, first)
            first = rows.translate(None, rest)
        elif type(rows) is list:
            rank = track.ranks
            first = [row for row in rows if rank[row] <= below]
            rest = [row for row in rows if rank[row] > below]
        else:
            rank, ids = track.ranks, block.ids
            first = bytes([row for row in rows if rank[ids[row]] <= below])
            rest = rows.translate(None, first)
        return threshold_split(track, block, below, above, first, rest, part, total)


def parted(block: Block, rows: Rows, track: Track, chosen: frozenset[int]) -> tuple[Rows, Rows]:
    """[level-cuts] The rows that have one of the chosen ranks, and the others."""
    rank, ids = track.ranks, block.ids
    first = [row for row in rows if rank[ids[row]] in chosen]
    if type(rows) is list:
        return first, [row for row in rows if rank[row] not in chosen]
    return bytes(first), rows.translate(None, bytes(first))
