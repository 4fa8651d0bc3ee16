"""The screen for tracks with few values, and for categories: one sum gives every cut's totals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress
from math import inf
from struct import Struct

from .blocks import Block, Rows
from .measures import DRAWS
from .scans import CLOSE, Contender, Node
from .tracks import Prepared

FEW_VALUES = 8  # an ordered track with more gets no lanes
MOST_LEVELS = 255
FEWEST_TRACKS = 3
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
            self.rows[row] = ladders.rows[row] * (
                ((point << self.shift) + 1) * int(block.weights[row])
            )

    def screen(
        self,
        node: Node,
        tracks: Sequence[int] | None,
        categories: Iterable[int],
        n_draws: int,
        mean: float,
        floor: float,
    ) -> tuple[list[Contender], list[int]]:
        """[ladders] The contenders on some tracks, or on all; and the categories that may win."""
        block, rows, _, fewest = node
        ladders, shift, scale, draws = self.ladders, self.shift, self.scale, n_draws + 0.0
        total = sum(map(self.rows.__getitem__, map(block.ids.__getitem__, rows)))
        lanes = ladders.reader.unpack(total.to_bytes(ladders.reader.size, "little"))
        places: Iterable[int] = compress(ladders.all_cuts, lanes)
        if tracks is not None:
            places = [place for track in tracks for place in ladders.cuts[track] if lanes[place]]
        mask, mean, slack = (1 << shift) - 1, (mean - self.lowest) * scale, draws * 2.0**26
        bar, most, passed = floor * scale * scale * CLOSE - slack, draws - fewest, []
        for place in places:
            lane = lanes[place]
            size = (lane & mask) + 0.0
            gap = (lane >> shift) - mean * size
            if gap * gap > bar * size * (draws - size) and fewest <= size <= most:
                track, rank = ladders.steps[place]
                if not rank or lanes[place - 1] != lane:  # or else no row here has this rank
                    estimate = gap * gap / (size * (draws - size))
                    passed.append((estimate, track, rank))
                    bar = estimate * CLOSE - slack
        bests = []
        for track in categories:
            best = inf
            if track in ladders.levels:
                best = best_over_levels(lanes[ladders.levels[track]], shift, mean, draws)
                if best > bar and fewest == 1.0:  # with a limit, that cut may not be allowed
                    bar = best * CLOSE - slack
            bests.append((best, track))
        found = [cut_after(node, track, rank) for best, track, rank in passed if best >= bar]
        return found, [track for best, track in bests if best >= bar]


def cut_after(node: Node, track: int, below: int) -> Contender:
    """[ladders] The cut after a rank that some row has, with its exact total."""
    block, rows, all_ranks, _ = node
    ranks, ids, totals, part, above = all_ranks[track], block.ids, block.totals, 0, DRAWS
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
