"""The screen for tracks with few values, and for categories: one sum gives every cut's totals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from struct import Struct

from .blocks import Block, Rows
from .measures import DRAWS
from .scans import CLOSE, Contender, factors_for
from .tracks import Prepared

FEW_VALUES = 8  # an ordered track with more gets no lanes
MOST_LEVELS = 255
FEWEST_TRACKS = 3
ROWS_TO_SUBTRACT = 24  # a smaller node's children are as quick to add up afresh
MOST_LANES = 2**23  # over all the rows; each takes 8 bytes


class Ladders:
    """Each row as one integer of 64-bit lanes.

    An ordered track has a lane for each cut, which is 1 if the row comes before the cut.
    A category has a lane for each level, which is 1 if the row has that level.
    """

    def __init__(
        self, ranks: dict[int, Sequence[int]], n_values: dict[int, int], categories: frozenset[int]
    ) -> None:
        self.steps: list[tuple[int, int]] = []  # each lane's track and rank
        self.cuts: dict[int, range] = {}  # each ordered track's lanes
        self.levels: dict[int, slice] = {}  # and each category's, which come after them
        for track in sorted(ranks, key=categories.__contains__):
            start = len(self.steps)
            self.steps += [
                (track, rank) for rank in range(n_values[track] - (track not in categories))
            ]
            if track in categories:
                self.levels[track] = slice(start, len(self.steps))
            else:
                self.cuts[track] = range(start, len(self.steps))
        self.all_cuts = [lane for lanes in self.cuts.values() for lane in lanes]
        self.reader = Struct(f"<{len(self.steps)}Q")
        columns = {track: bytes(iter(each)) for track, each in ranks.items()}
        width = self.reader.size
        written = bytearray(width * max(map(len, columns.values())))
        for lane, (track, rank) in enumerate(self.steps):
            ones = bytes(rank) + b"\1" if track in categories else b"\1" * (rank + 1)
            written[8 * lane :: width] = columns[track].translate(ones.ljust(256, b"\0"))
        self.rows = [
            int.from_bytes(written[start : start + width], "little")
            for start in range(0, len(written), width)
        ]


def ladders_for(prepared: Prepared) -> Ladders | None:
    """[ladders] A table's ladders; None unless they pay, and fit within a bound on memory."""
    if "ladders" not in prepared.extras:
        categories = prepared.table.categories
        n_values = {
            place: len(track.values)
            for place, track in enumerate(prepared.tracks)
            if len(track.values) <= (MOST_LEVELS if place in categories else FEW_VALUES)
            and (place in categories or track.feature not in categories)
            and len(track.values) > 1
        }
        pays = len(n_values) >= FEWEST_TRACKS or categories.intersection(n_values)
        fits = sum(n_values.values()) * len(prepared.numbers) <= MOST_LANES
        prepared.extras["ladders"] = None
        if pays and fits and prepared.table.n_classes <= 2:
            ranks = {place: prepared.ranks[place] for place in n_values}
            prepared.extras["ladders"] = Ladders(ranks, n_values, categories)
    ladders: Ladders | None = prepared.extras["ladders"]
    return ladders


class Histogram:
    """For one tree, each row's ladder times its draws and its y, which is rounded to a grid."""

    def __init__(self, ladders: Ladders, block: Block, rows: Rows, draws: int) -> None:
        self.ladders, self.shift = ladders, draws.bit_length()
        y, self.lowest = block.y, block.y[rows[0]]
        span = y[rows[-1]] - self.lowest
        width = span + abs(self.lowest) * 2.0**-6 + 2.0**-400  # so that y's own rounding is small
        self.scale = 2.0 ** min(40, 63 - 2 * self.shift) / width
        self.rows = [0] * len(block.ids)
        for row in rows:
            point = round((y[row] - self.lowest) * self.scale)
            self.rows[row] = ladders.rows[row] * (((point << self.shift) + 1) * block.times[row])
        # The sums of open nodes. Two nodes with the same first row differ in size.
        self.known: dict[tuple[int, int], int] = {}

    def summed(self, block: Block, rows: Rows) -> int:
        """[ladders] The sum over some rows."""
        ids, ladder_of = block.ids, self.rows
        return sum([ladder_of[ids[row]] for row in rows])

    def hand_down(self, block: Block, rows: Rows, left: Rows, right: Rows) -> None:
        """[ladders] Forget a node's sum. Its larger side's is that less the smaller side's."""
        ids = block.ids
        whole = self.known.pop((ids[rows[0]], len(rows)), None)
        if whole and len(rows) > ROWS_TO_SUBTRACT:
            smaller, larger = (left, right) if len(left) < len(right) else (right, left)
            part = self.summed(block, smaller)
            for side, side_sum in (smaller, part), (larger, whole - part):
                if 2 * len(side) > ROWS_TO_SUBTRACT:
                    self.known[ids[side[0]], len(side)] = side_sum

    def screen(
        self,
        block: Block,
        rows: Rows,
        tracks: Sequence[int] | None,
        categories: Iterable[int],
        n_draws: int,
        mean: float,
        floor: float,
    ) -> tuple[list[Contender], list[int]]:
        """[ladders] The contenders on some tracks, or on all; and the categories that may win."""
        fewest, node = block.fewest, (block.ids[rows[0]], len(rows))
        ladders, shift, scale, draws = self.ladders, self.shift, self.scale, n_draws + 0.0
        total = self.known[node] = self.known.get(node) or self.summed(block, rows)
        lanes = ladders.reader.unpack(total.to_bytes(ladders.reader.size, "little"))
        places = ladders.all_cuts
        if tracks is not None:
            places = [place for track in tracks for place in ladders.cuts[track]]
            cuts = tuple([lanes[place] for place in places])
        else:
            cuts = lanes[: len(places)]
        mask, mean, slack = (1 << shift) - 1, (mean - self.lowest) * scale, draws * 2.0**26
        bar, passed = floor * scale * scale * CLOSE - slack, []
        factors = factors_for(n_draws, fewest)
        for lane in set(cuts):
            size = lane & mask
            gap = (lane >> shift) - mean * size
            if gap * gap * factors[size] > bar:
                estimate = gap * gap * factors[size]
                passed.append((estimate, lane))
                bar = estimate * CLOSE - slack
        bests = []
        for track in categories:
            best = inf
            if track in ladders.levels:
                best = best_over_levels(lanes[ladders.levels[track]], shift, mean, draws)
                if best > bar and fewest == 1.0:  # with a limit, that cut may not be allowed
                    bar = best * CLOSE - slack
            bests.append((best, track))
        found = []
        for estimate, lane in passed:
            if estimate < bar:
                continue
            at = -1
            for _ in range(cuts.count(lane)):
                at = cuts.index(lane, at + 1)
                track, rank = ladders.steps[places[at]]
                if not rank or cuts[at - 1] != lane:  # or else no row here has this rank
                    found.append(cut_after(block, rows, track, rank))
        return found, [track for best, track in bests if best >= bar]


def cut_after(block: Block, rows: Rows, track: int, below: int) -> Contender:
    """[ladders] The cut after a rank that some row has, with its exact total."""
    ranks, ids, totals, part, above = block.ranks[track], block.ids, block.totals, 0, DRAWS
    for row in rows:
        rank = ranks[ids[row]]
        if rank <= below:
            part += totals[row]
        elif rank < above:
            above = rank
    return part, track, below, above, None


def best_over_levels(lanes: Sequence[int], shift: int, mean: float, draws: float) -> float:
    """[level-estimate] The largest estimate of any cut on a category; -inf if it has no cut."""
    mask, levels = (1 << shift) - 1, []
    for lane in lanes:
        if lane:
            size = (lane & mask) + 0.0
            gap = (lane >> shift) - mean * size
            levels.append((gap / size, gap, size))
    if len(levels) < 2:
        return -inf
    levels.sort()
    before = total = best = 0.0
    for _, gap, size in levels[:-1]:
        total += gap
        before += size
        if total * total > best * before * (draws - before):
            best = total * total / (before * (draws - before))
    return best
