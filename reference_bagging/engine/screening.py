"""Which screen suits which track of a node. Together they return every cut that could win."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from . import bins, blocks, lanes
from .bins import Halver
from .blocks import SEPARATOR, Block, Rows
from .categories import level_contenders
from .class_ladders import ClassHistogram
from .ladders import Ladders, NodeSums, ladders_for
from .measures import DRAWS, Entropy, Gini, Measure
from .number_ladders import Histogram
from .orders import Orders, Sorter
from .scans import Contender, Found, Lines, scan_entropy, scan_gini, scan_numbers, totalled
from .splitting import has_gap
from .tracks import Prepared

FEWEST_LANES = 160  # fewer cuts are quicker to visit one by one; and a third of it for each class
HAND_DOWN = 2  # a large node that draws at most one feature in so many inherits no orders or bins
ROWS_TO_SUBTRACT = 12  # a smaller node's ladders are as quick to add up afresh
SHORT_LINE = 300  # a longer order is quicker to halve than to scan
LANES_A_FEATURE = 30  # to add up more for each drawn feature is slower than to visit its rows

DENSE, SPARSE, LADDERED, CATEGORY = range(4)  # the kinds of track
Kinds = tuple[list[int], list[int], list[int], list[int]]  # some tracks, by kind


def kinds_of(
    prepared: Prepared, categories: frozenset[int], ladders: Ladders | None
) -> tuple[dict[int, int], Kinds]:
    """[screen] The kind of each track that may be cut, and the tracks of each kind."""
    kinds = dict.fromkeys(categories, CATEGORY)
    for j, track in enumerate(prepared.tracks):
        if ladders and j in ladders.cuts:
            kinds[j] = LADDERED
        elif track.feature not in categories:
            kinds[j] = SPARSE if track.is_sparse else DENSE
    found = list(kinds.values())
    if found.count(SPARSE) <= found.count(DENSE):  # too few to repay a scan of their own
        kinds.update({j: DENSE for j, kind in kinds.items() if kind == SPARSE})
    every: Kinds = [], [], [], []
    for j, kind in kinds.items():
        every[kind].append(j)
    return kinds, every


class Screens:
    """The ways in which one tree's nodes, which each draw m features, look along each track."""

    def __init__(
        self, prepared: Prepared, measure: Measure, categories: frozenset[int], m: int
    ) -> None:
        self.prepared, self.tracks, self.measure, self.m = prepared, prepared.tracks, measure, m
        self.categories, self.is_entropy = categories, isinstance(measure, Entropy)
        self.second_track = {j: k for j, k in prepared.second_track.items() if j not in categories}
        # Until `start`, which a single search does without, every other track counts as dense.
        self.kinds: dict[int, int] = defaultdict(lambda: DENSE, dict.fromkeys(categories, CATEGORY))
        self.every: Kinds = [], [], [], []
        self.sorter = Sorter(prepared)
        self.histogram: Histogram | ClassHistogram | None = None
        self.halver: Halver | None = None
        self.node_sums: list[NodeSums[Any]] = []  # those of the two that are handed down
        self.is_plain = False  # whether every track is dense, and is its feature's only one

    def start(self, block: Block, rows: list[int], total: int, direct_rows: int) -> int:
        """Set up the screens that only repay their cost over a whole tree.

        They are not asked about a node of at most `direct_rows`, or of the fewer that is returned.
        """
        prepared, self.histogram = self.prepared, self.histogram_for(block, rows, total)
        ladders = self.histogram.ladders if self.histogram else None
        self.kinds, self.every = prepared.once(
            (self.categories, ladders), lambda: kinds_of(prepared, self.categories, ladders)
        )
        if self.histogram:
            direct_rows = min(direct_rows, self.histogram.ladders.rows_to_pay(len(prepared.tracks)))
            self.histogram.few_rows = max(ROWS_TO_SUBTRACT, direct_rows)
            self.node_sums.append(self.histogram)
        dense, sparse, laddered, categories = self.every
        has_lists = len(rows) > blocks.BLOCK_ROWS and (dense or sparse)
        if has_lists and self.measure.is_tame and prepared.table.n_classes <= bins.MOST_CLASSES:
            self.halver = Halver(prepared, self.measure, block, rows)
        if self.m * HAND_DOWN > len(prepared.features):
            if self.halver:
                self.halver.kept, self.halver.few_rows = dense, max(blocks.BLOCK_ROWS, direct_rows)
                self.node_sums.append(self.halver)
            self.sorter.in_lists = sparse if self.halver else dense + sparse
        self.sorter.sparse = set(sparse)
        if self.m == len(prepared.features) and not prepared.second_track:
            self.sorter.in_bytes = dense
        self.is_plain = not (sparse or laddered or categories or self.second_track)
        return direct_rows

    def histogram_for(
        self, block: Block, rows: list[int], total: int
    ) -> Histogram | ClassHistogram | None:
        """[ladders] [class-ladders] Sums of y have wide lanes, which few drawn features waste."""
        prepared, measure = self.prepared, self.measure
        is_two = prepared.table.n_classes == 2 and not self.is_entropy
        if not block.labels or (is_two and 2 * self.m >= len(prepared.features)):
            ladders = ladders_for(prepared, "Q", LANES_A_FEATURE * self.m)
            return Histogram(ladders, block, rows, total & DRAWS) if ladders else None
        if isinstance(measure, Gini):
            most = max(measure.counts(total))
            ladders = ladders_for(prepared, "B" if most < 2**8 else "H" if most < 2**16 else "I")
            return ClassHistogram(ladders, block, rows, measure) if ladders else None
        return None

    def contenders(
        self, block: Block, rows: Rows, orders: Orders, total: int, features: Sequence[int] | None
    ) -> list[Contender]:
        """[screen] The cuts on these features, or on all, that may have the largest gain."""
        mean = self.measure.mean(total)
        if self.is_plain and type(rows) is bytes:
            return self.dense(block, rows, orders, features or self.every[DENSE], total, mean)[0]
        kinds = self.sorted_out(block, rows, features)
        along = self.in_lists if type(rows) is list else self.in_block
        found, floor = along(block, rows, orders, kinds, total, mean)
        _, _, laddered, categories = kinds
        tracks = None if kinds is self.every else laddered
        if isinstance(self.histogram, ClassHistogram):
            if laddered:
                found += self.histogram.screen(block, rows, tracks, total)
        elif self.histogram and mean is not None and (laddered or categories):
            more, categories = self.histogram.screen(
                block, rows, tracks, categories, total & DRAWS, mean, floor
            )
            found += more
        for feature in categories:
            found += level_contenders(block, rows, self.tracks[feature], total, self.measure)
        return found

    def sorted_out(self, block: Block, rows: Rows, features: Sequence[int] | None) -> Kinds:
        """These features' tracks. A second track counts only if a row here has a gap."""
        kinds, second_track = self.kinds, self.second_track
        if features is None and not second_track:
            return self.every
        found: Kinds = [], [], [], []
        ranks, ids = block.ranks, block.ids
        for track in features or self.prepared.features:
            found[kinds[track]].append(track)
            second = second_track.get(track)
            if second and has_gap(ranks[second], ids, rows):
                found[kinds[second]].append(second)
        return found

    def in_lists(
        self, block: Block, rows: Rows, orders: Orders, kinds: Kinds, total: int, mean: float | None
    ) -> Found:
        """[screen] The contenders of a large node, along its dense and sparse tracks."""
        if orders:
            short = {j: list(orders[j]) for j in kinds[SPARSE] if len(orders[j]) <= SHORT_LINE}
        else:
            short = self.sorter.short_lines(rows, kinds[SPARSE])
        found = self.scan(block, rows, short.items(), total, mean, 0.0)[0] if short else []
        if tracks := kinds[DENSE] + [j for j in kinds[SPARSE] if j not in short]:
            found += self.halved(block, rows, orders, tracks, total, mean)
        return found, 0.0

    def halved(
        self,
        block: Block,
        rows: Rows,
        orders: Orders,
        tracks: list[int],
        total: int,
        mean: float | None,
    ) -> list[Contender]:
        """[stretch-bound] A large node's contenders along these tracks, by a scan if need be."""
        if self.halver:
            kept = orders or {}
            lines = [(j, kept[j]) for j in tracks if j in kept]
            binned = [j for j in tracks if j not in kept]
            if (found := self.halver.screen(block, rows, lines, binned, total)) is not None:
                return found
        return self.scan(block, rows, self.sorter.lines(rows, orders, tracks), total, mean, 0.0)[0]

    def in_block(
        self, block: Block, rows: Rows, orders: Orders, kinds: Kinds, total: int, mean: float | None
    ) -> Found:
        """[screen] The same for a node of a block."""
        dense, sparse, _, _ = kinds
        found, floor = self.dense(block, rows, orders, dense, total, mean) if dense else ([], 0.0)
        if sparse:
            lines = zip(sparse, self.sorter.laid_out(block, rows, sparse).split(SEPARATOR))
            more, floor = self.scan(block, rows, lines, total, mean, floor)
            found += more
        return found, floor

    def dense(
        self,
        block: Block,
        rows: bytes,
        orders: Orders,
        tracks: Sequence[int],
        total: int,
        mean: float | None,
    ) -> Found:
        """[lane-screen] The same along dense tracks alone, in lanes if that pays."""
        laid, draws = orders or self.sorter.laid_out(block, rows, tracks), total & DRAWS
        if len(laid) > FEWEST_LANES and draws <= lanes.MOST_DRAWS and not self.is_entropy:
            screened = None
            if mean is not None:
                screened = lanes.screen_numbers(block, rows, tracks, laid, draws, mean)
            elif isinstance(self.measure, Gini):
                counts = self.measure.counts(total)
                if 3 * len(laid) > FEWEST_LANES * (len(counts) - counts.count(0)):
                    screened = lanes.screen_classes(block, rows, tracks, laid, counts)
            if screened:
                return screened
        return self.scan(block, rows, zip(tracks, laid.split(SEPARATOR)), total, mean, 0.0)

    def scan(
        self, block: Block, rows: Rows, lines: Lines, total: int, mean: float | None, floor: float
    ) -> Found:
        """[screen] The contenders along these lines, visiting every cut."""
        if mean is not None:
            passed, floor, _ = scan_numbers(block, rows, lines, total & DRAWS, mean, floor)
            return totalled(block, passed, floor), floor
        assert isinstance(self.measure, Gini)
        if self.is_entropy:
            return scan_entropy(block, rows, lines, self.measure.counts(total)), 0.0
        return scan_gini(block, rows, lines, self.measure.counts(total), floor), 0.0
