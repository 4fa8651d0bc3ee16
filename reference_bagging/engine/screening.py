"""Which screen suits which track, and the exact totals of the cuts that the screens let through."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from ..core.rules import Rules
from . import lanes
from .blocks import EVERY_BYTE, SEPARATOR, Block, Orders, Rows, narrowed
from .categories import level_sets
from .histograms import (
    Histogram,
    Step,
    best_over_levels,
    by_rank,
    cells_of,
    screen_classes_by_value,
)
from .lanes import screen_classes, screen_numbers
from .measures import DRAWS, LANE, Entropy, Gini, SquaredError
from .scans import CLOSE, Estimate, Lines, scan_entropy, scan_gini, scan_numbers
from .tracks import Prepared

FEWEST_LANES = 100  # for each class; fewer cuts are quicker to visit one by one
KEEP_LISTS = 2  # a large node that draws under one feature in so many sorts its rows afresh
KEEP_BYTES = 5  # a node of a block then narrows the orders of the drawn features alone
SOME_VALUES = 32  # and adds up by value a track that has at most so many,
ROWS_BY_VALUE = 24  # if it has more rows than this

# The total of a cut's first part, its track, an order of rows (or of a category's ranks), and how
# many of those are in the first part.
Contender = tuple[int, int, Rows, int]


class Screens:
    """The ways in which one tree's nodes look along each track."""

    def __init__(
        self, prepared: Prepared, rules: Rules, categories: frozenset[int], m: int
    ) -> None:
        self.prepared, self.tracks, self.ranks = prepared, prepared.tracks, prepared.ranks
        self.measure, self.fewest = (
            prepared.measures[rules.criterion],
            float(rules.min_samples_leaf),
        )
        self.is_entropy = isinstance(self.measure, Entropy)
        self.keeps_lists = m * KEEP_LISTS > len(prepared.features)
        self.keeps_bytes = m * KEEP_BYTES >= len(prepared.features)
        self.categories, self.histogram = categories, None
        self.laddered: frozenset[int] = frozenset()
        self.lined: list[int] = []  # the tracks whose orders are kept
        self.is_plain = not categories and not prepared.second_track

    def start(self, block: Block, rows: list[int], draws: int) -> None:
        """Get ready for a whole tree."""
        prepared = self.prepared
        if self.keeps_bytes and not self.is_entropy and prepared.ladders:
            self.histogram = Histogram(prepared.ladders, block, rows, draws)
            self.laddered, self.is_plain = frozenset(prepared.ladders.spans), False
        self.lined = [
            place
            for place, track in enumerate(self.tracks)
            if place not in self.laddered and track.feature not in self.categories
        ]
        self.marks = [False] * (len(block.ids) - 1) + [True]  # the stand-in is in every node

    def orders_of(self, block: Block, rows: Rows, orders: Orders) -> Orders:
        """[sort-once] [byte-rows] A node's orders, from an ancestor's; None if none are kept."""
        if type(rows) is bytes:
            if orders is None:
                if not self.keeps_bytes or not self.lined:
                    return None
                orders = SEPARATOR.join([block.order(j, self.tracks[j]) for j in self.lined])
            return orders.translate(None, EVERY_BYTE[2:-1].translate(None, rows))
        if not self.keeps_lists:
            return None
        return narrowed(orders or [self.tracks[j].order for j in self.lined], rows, self.marks)

    def order(self, block: Block, rows: Rows, place: int) -> Rows:
        """A node's rows along a track whose order is not kept."""
        track = self.tracks[place]
        if type(rows) is list:
            return track.sorted_rows(rows)
        if len(track.values) > SOME_VALUES:
            return block.order(place, track).translate(None, EVERY_BYTE[2:].translate(None, rows))
        rank, ids = track.ranks, block.ids
        return bytes(sorted(rows, key=lambda row: rank[ids[row]]))

    def contenders(
        self, block: Block, rows: Rows, orders: Orders, total: int, features: Sequence[int] | None
    ) -> list[Contender]:
        """[screen] The cuts on these features, or on all, that may have the largest gain."""
        if type(orders) is bytes:
            orders = orders.split(SEPARATOR)
        mean, counts = self.targets(block, rows, total)
        if self.is_plain and orders:
            lines = (
                list(enumerate(orders)) if features is None else [(j, orders[j]) for j in features]
            )
            return totalled(
                block, self.along(block, rows, lines, total & DRAWS, mean, counts, 0.0)[0]
            )
        places, categories, laddered = self.sorted_out(block, rows, features)
        steps: list[Step] = []
        floor, ids = 0.0, block.ids
        if self.histogram and mean is not None and laddered != []:
            row_ids = [ids[row] for row in rows]
            steps, floor = self.histogram.screen(
                row_ids, laddered, total & DRAWS, mean, self.fewest
            )
        if orders:
            lines = list(zip(self.lined, orders))
            if places is not self.lined:
                lines = [*map(dict(lines).__getitem__, places)]
                lines = list(zip(places, lines))
        else:
            if counts and len(rows) > ROWS_BY_VALUE and not self.is_entropy and not self.histogram:
                few = [j for j in places if len(self.tracks[j].values) <= SOME_VALUES]
                places = [j for j in places if j not in few]
                pick, totals = (
                    itemgetter(*[ids[row] for row in rows]),
                    [block.totals[row] for row in rows],
                )
                columns = [(j, pick(self.ranks[j])) for j in few]
                steps, _ = screen_classes_by_value(
                    columns, totals, total, self.measure, self.fewest
                )
            lines = [(j, self.order(block, rows, j)) for j in places]
        estimates, bar = self.along(block, rows, lines, total & DRAWS, mean, counts, floor)
        if steps and not (self.histogram and self.histogram.beaten(steps, bar, total & DRAWS)):
            estimates += self.estimates_for(block, rows, steps)
        found = totalled(block, estimates)
        if categories:
            found += self.on_categories(block, rows, total, categories, mean, max(bar, floor))
        return found

    def targets(self, block: Block, rows: Rows, total: int) -> tuple[float | None, Sequence[int]]:
        """The mean of the screens' y, if one number can stand for a target; and the class counts."""
        measure, draws = self.measure, total & DRAWS
        if isinstance(measure, SquaredError):
            return ((total >> LANE) - measure.median * draws) / (measure.scale * draws), ()
        assert isinstance(measure, Gini)
        counts = measure.counts(total)
        lowest, highest = block.labels[rows[0]], block.labels[rows[-1]]
        if self.is_entropy or counts[lowest] + counts[highest] != draws or lowest == highest:
            return None, counts
        return lowest + (highest - lowest) * counts[highest] / draws, counts

    def sorted_out(
        self, block: Block, rows: Rows, features: Sequence[int] | None
    ) -> tuple[Sequence[int], Iterable[int], list[int] | None]:
        """These features' tracks that need an order, that are categories, and that have ladders."""
        second_track, categories = self.prepared.second_track, self.categories
        if features is None:
            if not second_track:
                return self.lined, categories, None
            features = self.prepared.features
        places = [j for j in features if j not in categories]
        if second_track:
            pick = itemgetter(-1, *[block.ids[row] for row in rows])
            seconds = filter(None, map(second_track.get, places))
            places += [j for j in seconds if 0 in pick(self.ranks[j])[1:]]  # if a row has a gap
        laddered = self.laddered
        return (
            [j for j in places if j not in laddered] if laddered else places,
            categories and [j for j in features if j in categories],
            [j for j in places if j in laddered] if laddered else [],
        )

    def along(
        self,
        block: Block,
        rows: Rows,
        lines: Lines,
        draws: int,
        mean: float | None,
        counts: Sequence[int],
        floor: float,
    ) -> tuple[list[Estimate], float]:
        """[screen] The cuts along these lines that may gain most, and a floor for the best."""
        if not lines:
            return [], floor
        node = block, rows, self.ranks, self.fewest
        if self.is_entropy:
            return scan_entropy(node, lines, counts), 0.0
        estimates: list[Estimate] = []
        if len(lines) * len(rows) > FEWEST_LANES and type(rows) is bytes:
            ranks, ids, sparse = self.ranks, block.ids, self.prepared.sparse_tracks
            dense = (
                [
                    (j, order)
                    for j, order in lines
                    if j not in sparse and ranks[j][ids[order[0]]] != ranks[j][ids[order[-1]]]
                ]
                if self.prepared.has_ties
                else lines
            )
            cost = FEWEST_LANES * (len(counts) - counts.count(0) if counts else 3) // 2
            if (
                draws <= lanes.MOST_DRAWS
                and len(dense) * (len(rows) - 2) > cost
                and block.weight_table
            ):
                screened = (
                    screen_classes(node, dense, draws, counts)
                    if counts
                    else screen_numbers(node, dense, draws, mean)
                )
                if screened:
                    estimates, bar = screened
                    if counts and mean is not None:
                        bar *= (block.y[rows[-1]] - block.y[rows[0]]) ** 2
                    floor, lines = (
                        max(floor, bar),
                        sparse and [line for line in lines if line[0] in sparse],
                    )
                    if not lines:
                        return estimates, floor
        if mean is None:
            return estimates + scan_gini(node, lines, counts, floor), floor
        more, floor = scan_numbers(node, lines, draws + 0.0, mean, floor)
        return estimates + more, floor

    def estimates_for(self, block: Block, rows: Rows, steps: list[Step]) -> list[Estimate]:
        """[by-value] The same cuts, as places in an order."""
        found, last_place = [], -1
        for estimate, place, rank in steps:
            if place != last_place:
                order, last_place = self.order(block, rows, place), place
                ranks = [self.ranks[place][block.ids[row]] for row in order]
            found.append((estimate, place, order, order[bisect_right(ranks, rank)]))
        return found

    def on_categories(
        self,
        block: Block,
        rows: Rows,
        total: int,
        categories: Iterable[int],
        mean: float | None,
        floor: float,
    ) -> list[Contender]:
        """[level-bound] The cuts on these categories, unless they cannot reach `floor`."""
        if len(rows) < 2:
            return []
        draws, pick = total & DRAWS, itemgetter(*[block.ids[row] for row in rows])
        columns = [
            (j, ranks)
            for j in categories
            if (ranks := pick(self.ranks[j])).count(ranks[0]) < len(rows)
        ]
        if mean is not None and columns:
            cells, slack = cells_of(block, rows, draws, mean)
            bar, bests = floor * CLOSE - slack, []
            for _, ranks in columns:
                bests.append(best := best_over_levels(ranks, cells, draws + 0.0, bar))
                if self.fewest == 1.0 and best * CLOSE - slack > bar:
                    bar = best * CLOSE - slack
            columns = [column for column, best in zip(columns, bests) if best >= bar]
        found, fewest, most = [], self.fewest, draws - self.fewest
        for j, ranks in columns:
            by_level = by_rank(ranks, [block.totals[row] for row in rows])
            for part, order, size in level_sets(self.tracks[j], by_level, self.measure):
                if fewest <= part & DRAWS <= most:
                    found.append((part, j, order, size))
        return found


def totalled(block: Block, estimates: list[Estimate]) -> list[Contender]:
    """[packed-totals] The exact total before each cut, carried from one cut to the next."""
    found, totals, last_track = [], block.totals, -1
    for _, track, order, first_after in estimates:
        if track != last_track:
            last_track, start, part = track, 0, 0
        position = order.index(first_after, start)
        for row in order[start:position]:
            part += totals[row]
        found.append((part, track, order, position))
        start = position
    return found
