"""Which screen suits which track of a node. Together they return every cut that could win."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..core.rules import Rules
from . import bounds, lanes, orders
from .blocks import Block, Rows
from .bounds import Halver, classes_judge, halving_screen, runs_by_value
from .categories import level_contenders
from .ladders import Histogram, ladders_for
from .measures import DRAWS, LANE, Entropy, Gini, SquaredError
from .orders import Orders, Sorter
from .scans import Contender, Estimate, Lines, Node, scan_entropy, scan_gini, scan_numbers, totalled
from .tracks import Prepared

FEWEST_LANES = 60  # for each class; fewer cuts are quicker to visit one by one
NUMBERS_COST = 6  # to round y for lanes costs as much as so many classes
ROWS_BY_VALUE = 20  # a smaller node is quicker to sort than to add up by value

Targets = tuple[int, "float | None", Sequence[int]]  # a node's total, mean and class counts


class Screens:
    """The ways in which one tree's nodes look along each track."""

    def __init__(
        self, prepared: Prepared, rules: Rules, categories: frozenset[int], m: int
    ) -> None:
        self.prepared, self.categories = prepared, categories
        self.tracks, self.ranks = prepared.tracks, prepared.ranks
        self.measure = prepared.measures[rules.criterion]
        self.is_entropy = isinstance(self.measure, Entropy)
        self.fewest = float(rules.min_samples_leaf)
        self.second_track = prepared.second_track
        self.sorter = Sorter(prepared, m)
        self.histogram: Histogram | None = None
        self.halver: Halver | None = None
        self.laddered: dict[int, range] = {}
        self.is_plain = False

    def start(self, block: Block, rows: list[int], draws: int) -> None:
        """Set up the screens that only repay their cost over a whole tree."""
        categories = self.categories
        if (
            self.sorter.keeps_bytes
            and not self.is_entropy
            and (ladders := ladders_for(self.prepared))
        ):
            self.histogram, self.laddered = Histogram(ladders, block, rows, draws), ladders.cuts
        if len(rows) > bounds.FEWEST_ROWS and self.measure.is_tame:
            self.halver = Halver(self.measure, block, rows)
        self.second_track = {j: k for j, k in self.second_track.items() if j not in categories}
        self.is_plain = not (categories or self.second_track or self.histogram)
        kept = [
            place
            for place, track in enumerate(self.tracks)
            if place not in self.laddered and track.feature not in categories
        ]
        self.sorter.keep(kept, len(block.ids) - 1)

    def contenders(
        self, block: Block, rows: Rows, kept: Orders, total: int, features: Sequence[int] | None
    ) -> list[Contender]:
        """[screen] The cuts on these features, or on all, that may have the largest gain."""
        node, targets = (block, rows, self.ranks, self.fewest), self.targets(block, rows, total)
        if self.is_plain and kept:
            lines = self.sorter.lines(block, rows, kept, features or self.sorter.kept)
            return self.along(node, lines, targets)[0]
        tracks, laddered, categories = self.sorted_out(block, rows, features)
        found: list[Contender] = []
        floor, (_, mean, counts) = 0.0, targets
        if counts and len(rows) > ROWS_BY_VALUE and not (kept or self.histogram):
            found, tracks = self.by_value(block, rows, tracks, targets)
        if tracks:
            more, floor = self.along(node, self.sorter.lines(block, rows, kept, tracks), targets)
            found += more
        if self.histogram and mean is not None and (laddered != [] or categories):
            more, categories = self.histogram.screen(
                node, laddered, categories, total & DRAWS, mean, floor
            )
            found += more
        for feature in categories:
            found += level_contenders(node, self.tracks[feature], total, self.measure)
        return found

    def targets(self, block: Block, rows: Rows, total: int) -> Targets:
        """The mean is of the screens' y, and is None unless one number can stand for a target."""
        measure, draws = self.measure, total & DRAWS
        if isinstance(measure, SquaredError):
            return total, ((total >> LANE) - measure.median * draws) / (measure.scale * draws), ()
        assert isinstance(measure, Gini)
        counts = measure.counts(total)
        lowest, highest = block.labels[rows[0]], block.labels[rows[-1]]
        if self.is_entropy or counts[lowest] + counts[highest] != draws:
            return total, None, counts
        return total, lowest + (highest - lowest) * counts[highest] / draws, counts

    def sorted_out(
        self, block: Block, rows: Rows, features: Sequence[int] | None
    ) -> tuple[Sequence[int], list[int] | None, Iterable[int]]:
        """The tracks that need an order; those with ladders (None for all); the categories."""
        categories, laddered = self.categories, self.laddered
        if features is None:
            if not self.second_track:
                return self.sorter.kept, None, categories
            features = self.prepared.features
        tracks = [j for j in features if j not in categories]
        if self.second_track:  # a second track counts only if some row here has a gap, of rank 0
            ids = [block.ids[row] for row in rows]
            seconds = filter(None, map(self.second_track.get, tracks.copy()))
            tracks += [j for j in seconds if not all(map(self.ranks[j].__getitem__, ids))]
        return (
            [j for j in tracks if j not in laddered] if laddered else tracks,
            [j for j in tracks if j in laddered] if laddered else [],
            [j for j in features if j in categories] if categories else (),
        )

    def by_value(
        self, block: Block, rows: Rows, tracks: Sequence[int], targets: Targets
    ) -> tuple[list[Contender], Sequence[int]]:
        """[by-value] The contenders on those tracks that have few values; and the other tracks."""
        few = {
            j: self.tracks[j] for j in tracks if len(self.tracks[j].values) <= orders.SOME_VALUES
        }
        if not few:
            return [], tracks
        assert isinstance(self.measure, Gini)
        total, _, counts = targets
        runs, judge = (
            runs_by_value(block, rows, few, total),
            classes_judge(self.measure, total, counts),
        )
        return halving_screen(runs, total, judge, self.fewest) or [], [
            j for j in tracks if j not in few
        ]

    def along(self, node: Node, lines: Lines, targets: Targets) -> tuple[list[Contender], float]:
        """[screen] The contenders along these lines, and a floor under the best one's estimate."""
        (total, mean, counts), rows = targets, node[1]
        estimates: list[Estimate] = []
        floor = 0.0
        if type(rows) is list:
            if (
                self.halver
                and (found := self.halver.screen(node, lines, total, counts)) is not None
            ):
                return found, floor
        elif len(lines) * len(rows) > 2 * FEWEST_LANES and not self.is_entropy:
            estimates, floor, lines = self.in_lanes(node, lines, targets)
        if lines and mean is not None:
            more, floor = scan_numbers(node, lines, (total & DRAWS) + 0.0, mean, floor)
            estimates += more
        elif self.is_entropy:
            estimates = scan_entropy(node, lines, counts)
        elif lines:
            estimates += scan_gini(node, lines, counts, floor)
        return totalled(node, estimates), floor

    def in_lanes(
        self, node: Node, lines: Lines, targets: Targets
    ) -> tuple[list[Estimate], float, Lines]:
        """[lane-screen] The estimates and floor from the lines that suit lanes; and the others."""
        (block, rows, ranks, _), (total, mean, counts) = node, targets
        cost = FEWEST_LANES * (len(counts) - counts.count(0) if counts else NUMBERS_COST)
        draws, dense, sparse = total & DRAWS, lines, []
        if len(lines) * len(rows) > cost and self.prepared.has_ties:
            ids, tails = block.ids, self.prepared.sparse_tracks
            sparse = [line for line in lines if line[0] in tails] if tails else []
            dense = [
                (j, order)
                for j, order in lines
                if j not in tails and ranks[j][ids[order[0]]] != ranks[j][ids[order[-1]]]
            ]
        screened = None
        if len(dense) * len(rows) > cost and draws <= lanes.MOST_DRAWS and block.weight_table:
            if counts:
                screened = lanes.screen_classes(node, dense, draws, counts)
            elif mean is not None:
                screened = lanes.screen_numbers(node, dense, draws, mean)
        return (*screened, sparse) if screened else ([], 0.0, lines)
