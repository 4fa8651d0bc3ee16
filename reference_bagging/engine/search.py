"""How one node finds its cut: the screens propose, and exact gains decide."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf, isnan
from operator import itemgetter

from ..core.rules import Rules
from .blocks import Block, Orders, Rows
from .draws import later_features
from .screening import Screens
from .scans import Contender
from .splitting import Split, level_split, threshold_split
from .tracks import Prepared


class Search:
    """What all the nodes of one tree share."""

    def __init__(self, prepared: Prepared, rules: Rules, categories: frozenset[int]) -> None:
        self.prepared, self.categories = prepared, categories
        self.tracks, self.ranks, self.features = prepared.tracks, prepared.ranks, prepared.features
        self.measure = prepared.measures[rules.criterion]
        self.fewest = float(rules.min_samples_leaf)
        self.m = min(rules.max_features or len(self.features), len(self.features))
        self.draws_all = self.m == len(self.features)
        # If every feature competes, a node draws one, and more only as a tie needs them.
        self.draws_later = self.draws_all and rules.tie_break != "first"
        self.awkward = categories.union(prepared.second_track)
        self.screens = Screens(prepared, rules, categories, self.m)

    def split(
        self, block: Block, rows: Rows, orders: Orders, total: int, key: int, drawn: Sequence[int]
    ) -> Split | None:
        """core.splits.best_cut."""
        found = self.screens.contenders(
            block, rows, orders, total, None if self.draws_all else drawn
        )
        if not found and not self.draws_all:
            pick = itemgetter(*[block.ids[row] for row in rows])
            for feature in later_features(key, self.features, drawn):
                ranks = pick(self.ranks[feature])
                if ranks.count(ranks[0]) < len(ranks):
                    if found := self.screens.contenders(block, rows, orders, total, [feature]):
                        break
        if len(found) == 1:
            return self.split_for(block, rows, total, found[0])
        if not found:
            return None
        later = later_features(key, self.features, drawn) if self.draws_later else ()
        winner = self.earliest(self.best(found, total), chain(drawn, later))
        return self.split_for(block, rows, total, winner)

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

        def last_value(contender: Contender) -> tuple[float, int]:
            _, track, below, _, _ = contender
            value = self.tracks[track].values[below]
            return inf if isnan(value) else value, track

        return min(tied, key=last_value)

    def split_for(self, block: Block, rows: Rows, total: int, winner: Contender) -> Split:
        """The cut that a contender stands for."""
        part, place, below, above, first = winner
        track, ids = self.tracks[place], block.ids
        rank = track.ranks
        if place in self.categories:
            chosen = set(below[:above])
            left = [row for row in rows if rank[ids[row]] in chosen]
            right = [row for row in rows if rank[ids[row]] not in chosen]
            return level_split(track, block, type(rows)(left), type(rows)(right), part, total)
        if type(rows) is list:
            first = [row for row in rows if rank[row] <= below]
            rest = [row for row in rows if rank[row] > below]
        else:
            rest = rows.translate(None, first or bytes([row for row in rows if rank[ids[row]] <= below]))
            first = rows.translate(None, rest)
        return threshold_split(track, block, below, above, first, rest, part, total)
