"""Which screen suits which track, and the exact totals of the cuts that the screens let through."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..core.rules import Rules
from . import bounds, lanes
from .blocks import BLOCK_NUMBERS, SEPARATOR, Block, Orders, Rows, narrowed
from .bounds import (
    classes_judge,
    halving_screen,
    numbers_judge,
    runs_by_value,
    runs_of_lines,
    with_squares,
    without_squares,
)
from .categories import level_sets
from .ladders import Histogram, ladders_for
from .lanes import screen_classes, screen_numbers
from .measures import DRAWS, LANE, Entropy, Gini, SquaredError
from .scans import Contender, Estimate, Lines, scan_entropy, scan_gini, scan_numbers
from .tracks import Prepared

FEWEST_LANES = 60  # for each class; fewer cuts are quicker to visit one by one
KEEP_LISTS = 2  # a large node that draws under one feature in so many sorts its rows afresh
KEEP_BYTES = 5  # a node of a block then narrows the orders of the drawn features alone
SOME_VALUES = 32  # or, for classes, adds up by value a track that has at most so many
ROWS_BY_VALUE = 20  # if the node has more rows than this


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
        self.categories = categories
        self.histogram: Histogram | None = None
        self.laddered: dict[int, range] = {}
        self.lined: list[int] = []  # the tracks whose orders are kept
        self.halves = False
        self.second_track = prepared.second_track
        self.is_plain = not categories and not self.second_track

    def start(self, block: Block, rows: list[int], draws: int) -> None:
        """Get ready for a whole tree."""
        if self.keeps_bytes and not self.is_entropy and (ladders := ladders_for(self.prepared)):
            self.histogram = Histogram(ladders, block, rows, draws)
            self.laddered, self.is_plain = ladders.cuts, False
        prepared, measure = self.prepared, self.measure
        self.second_track = {j: k for j, k in self.second_track.items() if j not in self.categories}
        self.halves = len(rows) > bounds.FEWEST_ROWS
        if isinstance(measure, SquaredError):
            self.halves = self.halves and measure.exact_unit > 0
            if self.halves:
                self.squared = with_squares(measure, block, rows)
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
            return orders.translate(None, BLOCK_NUMBERS.translate(None, rows))
        if not self.keeps_lists:
            return None
        return narrowed(orders or [self.tracks[j].order for j in self.lined], rows, self.marks)

    def lines(self, block: Block, rows: Rows, orders: Orders, places: Sequence[int]) -> Lines:
        """Some tracks, each with the node's rows in its order."""
        tracks = self.tracks
        if orders:
            lines = list(zip(self.lined, orders))
            return (
                lines if places is self.lined else list(zip(places, map(dict(lines).get, places)))
            )
        if type(rows) is list:
            return [(j, tracks[j].sorted_rows(rows)) for j in places]
        absent, ids = BLOCK_NUMBERS.translate(None, rows), block.ids
        lines = []
        for j in places:
            if len(tracks[j].values) > SOME_VALUES:
                lines.append((j, block.order(j, tracks[j]).translate(None, absent)))
            else:  # few nodes want this order, so the block's would be wasted
                ranks = tracks[j].ranks
                lines.append((j, bytes(sorted(rows, key=lambda row: ranks[ids[row]]))))
        return lines

    def contenders(
        self, block: Block, rows: Rows, orders: Orders, total: int, features: Sequence[int] | None
    ) -> list[Contender]:
        """[screen] The cuts on these features, or on all, that may have the largest gain."""
        if type(orders) is bytes:
            orders = orders.split(SEPARATOR)
        draws, (mean, counts) = total & DRAWS, self.targets(block, rows, total)
        found: list[Contender] = []
        if self.is_plain and orders:
            lines = (
                list(enumerate(orders)) if features is None else [(j, orders[j]) for j in features]
            )
            return self.along(block, rows, lines, total, mean, counts)[0]
        places, categories, laddered = self.sorted_out(block, rows, features)
        if counts and len(rows) > ROWS_BY_VALUE and not (orders or self.histogram):
            if few := {
                j: self.tracks[j] for j in places if len(self.tracks[j].values) <= SOME_VALUES
            }:
                places = [j for j in places if j not in few]
                runs, judge = (
                    runs_by_value(block, rows, few, total),
                    classes_judge(self.measure, total, counts),
                )
                found += halving_screen(runs, total, judge, self.fewest) or ()
        along_lines: list[Contender] = []
        floor = 0.0
        if places:
            lines = self.lines(block, rows, orders, places)
            along_lines, floor = self.along(block, rows, lines, total, mean, counts)
        if self.histogram and mean is not None and (laddered != [] or categories):
            ids = block.ids
            steps, categories, _ = self.histogram.screen(
                map(ids.__getitem__, rows),
                laddered,
                categories,
                draws + 0.0,
                mean,
                self.fewest,
                floor,
            )
            found = [self.step_total(block, rows, place, rank) for _, place, rank in steps]
        found += along_lines
        for feature in categories:
            found += self.on_category(block, rows, total, feature)
        return found

    def targets(self, block: Block, rows: Rows, total: int) -> tuple[float | None, Sequence[int]]:
        """The mean of the screens' y, if one number can stand for a target; and the class counts."""
        measure, draws = self.measure, total & DRAWS
        if isinstance(measure, SquaredError):
            return ((total >> LANE) - measure.median * draws) / (measure.scale * draws), ()
        assert isinstance(measure, Gini)
        counts = measure.counts(total)
        lowest, highest = block.labels[rows[0]], block.labels[rows[-1]]
        if self.is_entropy or counts[lowest] + counts[highest] != draws:
            return None, counts
        return lowest + (highest - lowest) * counts[highest] / draws, counts

    def sorted_out(
        self, block: Block, rows: Rows, features: Sequence[int] | None
    ) -> tuple[Sequence[int], Iterable[int], list[int] | None]:
        """These features' tracks that need an order, that are categories, and that have ladders."""
        second_track, categories, laddered = self.second_track, self.categories, self.laddered
        if features is None:
            if not second_track:
                return self.lined, categories, None
            features = self.prepared.features
        places = [j for j in features if j not in categories] if categories else features
        if second_track:
            ids = [block.ids[row] for row in rows]
            seconds = filter(None, map(second_track.get, places))
            places = [
                *places,
                *[j for j in seconds if not all(map(self.ranks[j].__getitem__, ids))],
            ]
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
        total: int,
        mean: float | None,
        counts: Sequence[int],
    ) -> tuple[list[Contender], float]:
        """[screen] The cuts along these lines that may gain most, and a floor for the best."""
        node, floor, draws = (block, rows, self.ranks, self.fewest), 0.0, total & DRAWS
        if self.halves and type(rows) is list and len(rows) > bounds.FEWEST_ROWS:
            found = self.by_halving(block, rows, lines, total, counts)
            if found is not None:
                return found, floor
        if self.is_entropy:
            return self.totalled(block, scan_entropy(node, lines, counts)), floor
        estimates: list[Estimate] = []
        if len(lines) * len(rows) > 2 * FEWEST_LANES and type(rows) is bytes:
            dense, sparse = (
                self.dense_and_sparse(block, lines) if self.prepared.has_ties else (lines, [])
            )
            cost = FEWEST_LANES * (len(counts) - counts.count(0) if counts else 6)
            if draws <= lanes.MOST_DRAWS and len(dense) * len(rows) > cost and block.weight_table:
                screened = (
                    screen_classes(node, dense, draws, counts)
                    if counts
                    else screen_numbers(node, dense, draws, mean)
                )
                if screened:
                    (estimates, floor), lines = screened, sparse
        if lines and mean is None:
            estimates += scan_gini(node, lines, counts, floor)
        elif lines:
            more, floor = scan_numbers(node, lines, draws + 0.0, mean, floor)
            estimates += more
        return self.totalled(block, estimates), floor

    def by_halving(
        self, block: Block, rows: list[int], lines: Lines, total: int, counts: Sequence[int]
    ) -> list[Contender] | None:
        """[stretch-bound] The contenders along a large node's lines, unless a scan is quicker."""
        patience = len(rows) / bounds.ROWS_A_STEP
        if isinstance(self.measure, Gini):
            judge = classes_judge(self.measure, total, counts)
            return halving_screen(
                runs_of_lines(block.totals, lines, self.ranks), total, judge, self.fewest, patience
            )
        totals, shift = self.squared
        total = sum(map(totals.__getitem__, rows))
        runs = runs_of_lines(totals, lines, self.ranks)
        found = halving_screen(runs, total, numbers_judge(total, shift), self.fewest, patience)
        return found and [(without_squares(part, shift), *rest) for part, *rest in found]

    def dense_and_sparse(self, block: Block, lines: Lines) -> tuple[Lines, Lines]:
        """The lines that hold all the rows and are not constant, and those that leave out a tail."""
        ranks, ids, tails = self.ranks, block.ids, self.prepared.sparse_tracks
        dense, sparse = [], []
        for line in lines:
            place, order = line
            if place in tails:
                sparse.append(line)
            elif ranks[place][ids[order[0]]] != ranks[place][ids[order[-1]]]:
                dense.append(line)
        return dense, sparse

    def totalled(self, block: Block, estimates: list[Estimate]) -> list[Contender]:
        """[packed-totals] The exact total before each cut, carried from one cut to the next."""
        found, totals, ids, last_track = [], block.totals, block.ids, -1
        for _, track, order, first_after in estimates:
            if track != last_track:
                last_track, start, part, rank = track, 0, 0, self.ranks[track]
            position = order.index(first_after, start)
            part = sum(map(totals.__getitem__, order[start:position]), part)
            first = order[:position] if type(order) is bytes else None
            found.append(
                (part, track, rank[ids[order[position - 1]]], rank[ids[first_after]], first)
            )
            start = position
        return found

    def step_total(self, block: Block, rows: Rows, place: int, below: int) -> Contender:
        """[ladders] The cut after a rank that some row has."""
        ranks, ids, totals, part, above = self.ranks[place], block.ids, block.totals, 0, DRAWS
        for row in rows:
            rank = ranks[ids[row]]
            if rank <= below:
                part += totals[row]
            elif rank < above:
                above = rank
        return part, place, below, above, None

    def on_category(self, block: Block, rows: Rows, total: int, feature: int) -> list[Contender]:
        """[level-cuts] Every allowed cut on a category."""
        ranks, ids, totals = self.ranks[feature], block.ids, block.totals
        by_level: dict[int, int] = {}
        for row in rows:
            level = ranks[ids[row]]
            by_level[level] = by_level.get(level, 0) + totals[row]
        if len(by_level) < 2:
            return []
        fewest, most = self.fewest, (total & DRAWS) - self.fewest
        return [
            (part, feature, order, size, None)
            for part, order, size in level_sets(self.tracks[feature], by_level, self.measure)
            if fewest <= part & DRAWS <= most
        ]
