"""How one node finds its cut: the screen proposes, and exact gains decide."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from math import inf, isnan
from operator import mul
from typing import Union

from ..core.cuts import LevelCut, midpoint
from ..core.rules import Rules
from .blocks import SEPARATOR, Block, Orders, Rows
from .categories import level_cut, level_sets
from .draws import first_shuffled, lazily_shuffled, node_key
from .measures import DRAWS, LANE, Entropy, Gini, SquaredError
from .scans import Estimate, Lines, scan_entropy, scan_gini, scan_numbers
from .tracks import Prepared

IDEAL_ROWS = 7  # in a larger node, some feature seldom makes the ideal cut

# The total of a cut's first part, its track, an order of rows (or of a category's ranks), and how
# many of those are in the first part.
Contender = tuple[int, int, Rows, int]
# The gain, the test as a PackedTree holds it, the threshold or cut, the left total, and the rows
# of both sides.
Split = tuple[float, int, Union[float, LevelCut], int, Rows, Rows]


class Search:
    """What all the nodes of one tree share."""

    def __init__(
        self, prepared: Prepared, rules: Rules, categories: frozenset[int], key: int
    ) -> None:
        self.prepared, self.categories, self.key = prepared, categories, key
        self.tracks, self.ranks, self.features = prepared.tracks, prepared.ranks, prepared.features
        self.measure = prepared.measures[rules.criterion]
        self.gain = self.measure.gain
        self.fewest = rules.min_samples_leaf
        self.m = min(rules.max_features or len(self.features), len(self.features))
        self.draws_all = self.m == len(self.features)
        self.lowest_wins = rules.tie_break == "first"
        self.awkward = categories.union(prepared.second_track)

    def split(
        self, block: Block, rows: Rows, orders: Orders, total: int, path: int
    ) -> Split | None:
        """core.splits.best_cut, for a node that is not pure."""
        drawn = None
        if not self.draws_all:
            drawn = first_shuffled(node_key(self.key, path), self.features.copy(), self.m)
            if self.lowest_wins:
                drawn.sort()
        if len(rows) <= IDEAL_ROWS and (split := self.ideal(block, rows, total, path, drawn)):
            return split
        gain, tied = self.best(block, rows, orders, total, drawn)
        if not tied and drawn:
            for feature in islice(self.shuffled(path), self.m, None):
                if self.varies(feature, block, rows):
                    drawn = [feature]
                    gain, tied = self.best(block, rows, orders, total, drawn)
                    if tied:
                        break
        if not tied:
            return None
        winner = (
            tied[0] if len(tied) == 1 else self.earliest(block, tied, drawn or self.turns(path))
        )
        return self.split_for(block, rows, total, gain, winner)

    def shuffled(self, path: int) -> Iterable[int]:
        """The node's feature order."""
        return lazily_shuffled(node_key(self.key, path), self.features.copy())

    def turns(self, path: int) -> Iterable[int]:
        """All the features, in the order that settles a tie."""
        return self.features if self.lowest_wins else self.shuffled(path)

    def varies(self, feature: int, block: Block, rows: Rows) -> bool:
        rank, ids = self.ranks[feature], block.ids
        first = rank[ids[rows[0]]]
        for row in rows:  # noqa: SIM110 (a generator would cost more than the loop)
            if rank[ids[row]] != first:
                return True
        return False

    def ideal(
        self, block: Block, rows: Rows, total: int, path: int, drawn: list[int] | None
    ) -> Split | None:
        """[ideal-cut] The best of all divisions of the rows, if a drawn feature makes it."""
        ids, totals, units = block.ids, block.totals, self.measure.units
        order = sorted(rows, key=lambda row: units[ids[row]])
        best, part, position, unique = -1.0, 0, 0, False
        previous = units[ids[order[0]]]
        for place, row in enumerate(order):
            unit = units[ids[row]]
            if unit != previous:
                if position and block.labels:
                    return None  # a third class
                gain = self.gain(part, total)
                if gain > best:
                    best, position, low_total, unique = gain, place, part, True
                elif gain == best:
                    unique = False
                previous = unit
            part += totals[row]
        if not unique or not self.fewest <= low_total & DRAWS <= (total & DRAWS) - self.fewest:
            return None
        lanes, tops, width = self.prepared.rank_lanes
        low, high = order[:position], order[position:]
        rising = falling = tops
        for row in low:
            mine = lanes[ids[row]]
            for other in high:
                theirs = lanes[ids[other]]
                rising &= ~((mine | tops) - theirs)
                falling &= ~((theirs | tops) - mine)
        able = rising | falling
        if not able and not self.categories:
            return None
        for feature in drawn or self.turns(path):
            if feature in self.awkward:
                if self.parts_awkwardly(feature, block, low, high, able):
                    gain, tied = self.best(block, rows, None, total, [feature])
                    return self.split_for(block, rows, total, gain, tied[0])
            elif able >> width * feature + width - 1 & 1:
                rank = self.ranks[feature]
                if not rising >> width * feature + width - 1 & 1:
                    low, high, low_total = high, low, total - low_total
                below = max([rank[ids[row]] for row in low])
                above = min([rank[ids[row]] for row in high])
                if type(rows) is bytes:
                    low, high = bytes(low), bytes(high)
                return self.between(feature, below, above, low, high, low_total, total, best)
        return None

    def parts_awkwardly(self, feature, block, low, high, able) -> bool:
        if feature in self.categories:
            rank, ids = self.ranks[feature], block.ids
            return {rank[ids[row]] for row in low}.isdisjoint([rank[ids[row]] for row in high])
        width = self.prepared.rank_lanes[2]
        return any(
            able >> width * track + width - 1 & 1
            for track in (feature, self.prepared.second_track[feature])
        )

    def best(
        self, block: Block, rows: Rows, orders: Orders, total: int, drawn: Sequence[int] | None
    ) -> tuple[float, list[Contender]]:
        """[best-split] The largest gain on these features, or on all, and the cuts that have it."""
        estimates = self.screened(block, rows, self.lines(block, rows, orders, drawn), total)
        found = contenders(block, estimates)
        if self.categories:
            fewest, most = self.fewest, (total & DRAWS) - self.fewest
            for feature in (
                self.categories if drawn is None else self.categories.intersection(drawn)
            ):
                for part, order, size in level_sets(
                    self.tracks[feature], block, rows, self.measure
                ):
                    if fewest <= part & DRAWS <= most:
                        found.append((part, feature, order, size))
        if len(found) < 2:
            return self.gain(found[0][0], total) if found else 0.0, found
        gains = {part: 0.0 for part, _, _, _ in found}
        for part in gains:
            gains[part] = self.gain(part, total)
        bar = max(gains.values()) * (1 - 2.0**-50) - self.measure.doubt
        first, *others = [part for part, gain in gains.items() if gain >= bar]
        winners = {first}
        for part in others:
            order = (
                0 if part + first == total else self.measure.compare((part, total), (first, total))
            )
            if order > 0:
                first, winners = part, {part}
            elif order == 0:
                winners.add(part)
        return gains[first], [each for each in found if each[0] in winners]

    def lines(self, block: Block, rows: Rows, orders: Orders, drawn: Sequence[int] | None) -> Lines:
        """The tracks of these features, each with the node's rows in its order."""
        if type(orders) is bytes:
            orders = orders.split(SEPARATOR)
        if orders is not None and not self.awkward:
            return enumerate(orders) if drawn is None else [(j, orders[j]) for j in drawn]
        lines = []
        ids = block.ids
        for feature in self.features if drawn is None else drawn:
            if feature not in self.categories:
                order = self.order(feature, block, rows) if orders is None else orders[feature]
                lines.append((feature, order))
                second = self.prepared.second_track.get(feature)
                if second and self.ranks[second][ids[order[-1]]] == 0:  # a row here has a gap
                    order = self.order(second, block, rows) if orders is None else orders[second]
                    lines.append((second, order))
        return lines

    def order(self, track: int, block: Block, rows: Rows) -> Rows:
        if type(rows) is not bytes:
            return self.tracks[track].sorted_rows(rows)
        rank, ids = self.ranks[track], block.ids
        return bytes(sorted(rows, key=lambda row: rank[ids[row]]))

    def screened(self, block: Block, rows: Rows, lines: Lines, total: int) -> list[Estimate]:
        """[screen] The cuts along these lines that may have the largest gain."""
        measure, draws, fewest = self.measure, total & DRAWS, float(self.fewest)
        if isinstance(measure, SquaredError):
            mean = ((total >> LANE) - measure.median * draws) / (measure.scale * draws)
            return scan_numbers(block, rows, lines, self.ranks, float(draws), fewest, mean)
        assert isinstance(measure, Gini)
        counts = measure.counts(total)
        if isinstance(measure, Entropy):
            return scan_entropy(block, rows, lines, self.ranks, counts, fewest)
        if len(counts) - counts.count(0) > 2:
            return scan_gini(block, rows, lines, self.ranks, counts, fewest)
        mean = sum(map(mul, counts, range(len(counts)))) / draws  # two classes are two numbers
        return scan_numbers(block, rows, lines, self.ranks, float(draws), fewest, mean)

    def earliest(self, block: Block, tied: list[Contender], turns: Iterable[int]) -> Contender:
        """[tie-break] Of equally good cuts, the earliest feature's, and of those the lowest."""
        by_feature: dict[int, list[Contender]] = {}
        for each in tied:
            by_feature.setdefault(self.tracks[each[1]].feature, []).append(each)
        if len(by_feature) > 1:
            tied = by_feature[next(filter(by_feature.__contains__, turns))]
        if len(tied) == 1 or tied[0][1] in self.categories:
            return tied[0]

        def last_value(contender: Contender) -> float:
            _, track, order, position = contender
            value = self.tracks[track].values[self.ranks[track][block.ids[order[position - 1]]]]
            return inf if isnan(value) else value

        return min(tied, key=last_value)

    def split_for(
        self, block: Block, rows: Rows, total: int, gain: float, winner: Contender
    ) -> Split:
        """The cut that a contender stands for, and the rows on each side of it."""
        part, place, order, position = winner
        track, ids = self.tracks[place], block.ids
        rank = track.ranks
        if place in self.categories:
            chosen = set(order[:position])
            left = [row for row in rows if rank[ids[row]] in chosen]
            right = [row for row in rows if rank[ids[row]] not in chosen]
            larger_left = 2 * (part & DRAWS) >= total & DRAWS
            cut = level_cut(track, chosen, {rank[ids[row]] for row in right}, larger_left)
            return (
                gain,
                2 * place + cut.missing_left,
                cut,
                part,
                type(rows)(left),
                type(rows)(right),
            )
        first, rest = order[:position], order[position:]
        below, above = rank[ids[first[-1]]], rank[ids[rest[0]]]
        if track.has_tail:
            if type(rows) is bytes:
                rest = rows.translate(None, first)
            else:
                rest = [row for row in rows if rank[row] > below]
        elif track.has_gaps:
            values = track.values
            if isnan(values[rank[ids[order[0]]]]) or isnan(values[rank[ids[order[-1]]]]):
                threshold = inf if isnan(values[above]) else midpoint(values[below], values[above])
                return (
                    gain,
                    2 * track.feature + (place != track.feature),
                    threshold,
                    part,
                    first,
                    rest,
                )
        return self.between(place, below, above, first, rest, part, total, gain)

    def between(
        self,
        feature: int,
        below: int,
        above: int,
        first: Rows,
        rest: Rows,
        part: int,
        total: int,
        gain: float,
    ) -> Split:
        """[threshold] The cut between two ranks, in a node where the feature has no gap."""
        values = self.tracks[feature].values
        lower, upper = values[below], values[above]
        if lower > upper:
            lower, upper, first, rest, part = upper, lower, rest, first, total - part
        test = 2 * feature + (2 * (part & DRAWS) >= total & DRAWS)
        return gain, test, midpoint(lower, upper), part, first, rest


def contenders(block: Block, estimates: list[Estimate]) -> list[Contender]:
    """[packed-totals] The exact total before each cut, carried from one cut to the next."""
    found, total_of, last_order = [], block.totals.__getitem__, None
    for _, track, order, row in estimates:
        if order is not last_order:
            last_order, start, part = order, 0, 0
        position = order.index(row, start)
        part = sum(map(total_of, order[start:position]), part)
        found.append((part, track, order, position))
        start = position
    return found
