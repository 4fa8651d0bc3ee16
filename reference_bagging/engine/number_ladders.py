"""The screen that reads every cut's sum of y off the ladders, for numbers or two classes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf

from .blocks import Block, Rows
from .ladders import Ladders, NodeSums
from .scans import CLOSE, Contender, factors_for


class Histogram(NodeSums[int]):
    """For one tree, each row's ladder times its draws and its y, which is rounded to a grid."""

    def __init__(self, ladders: Ladders, block: Block, rows: Rows, draws: int) -> None:
        super().__init__()
        self.ladders, self.shift = ladders, draws.bit_length()
        y, self.lowest = block.y, block.y[rows[0]]
        span = y[rows[-1]] - self.lowest
        width = span + abs(self.lowest) * 2.0**-6 + 2.0**-400  # so that y's own rounding is small
        self.scale = 2.0 ** min(40, 63 - 2 * self.shift) / width
        self.rows = [0] * len(block.ids)
        for row in rows:
            point = round((y[row] - self.lowest) * self.scale)
            self.rows[row] = ladders.rows[row] * (((point << self.shift) + 1) * block.times[row])

    def summed(self, block: Block, rows: Rows) -> int:
        """[ladders] The sum over some rows."""
        ids, ladder_of = block.ids, self.rows
        return sum([ladder_of[ids[row]] for row in rows])

    def less(self, whole: int, part: int) -> int:
        return whole - part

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
        ladders, shift, scale, draws = self.ladders, self.shift, self.scale, n_draws + 0.0
        written = self.sum_of(block, rows).to_bytes(ladders.reader.size, "little")
        lanes, places = ladders.reader.unpack(written), ladders.cuts_of(tracks)
        if tracks is not None:
            cuts = tuple([lanes[place] for place in places])
        else:
            cuts = lanes[: len(places)]
        mask, mean, slack = (1 << shift) - 1, (mean - self.lowest) * scale, draws * 2.0**26
        bar, passed = floor * scale * scale * CLOSE - slack, []
        factors = factors_for(n_draws, block.fewest)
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
                if best > bar and block.fewest == 1.0:  # with a limit, that cut may not be allowed
                    bar = best * CLOSE - slack
            bests.append((best, track))
        found: list[Contender] = []
        for estimate, lane in passed:
            if estimate >= bar:
                for track, below, above in ladders.steps_at(places, cuts, lane):
                    part = total_up_to(block, rows, track, below)
                    found.append((part, track, below, above, None))
        return found, [track for best, track in bests if best >= bar]


def total_up_to(block: Block, rows: Rows, track: int, below: int) -> int:
    """[ladders] The exact total of the rows that have at most this rank."""
    ranks, ids, totals = block.ranks[track], block.ids, block.totals
    return sum([totals[row] for row in rows if ranks[ids[row]] <= below])


def best_over_levels(lanes: Sequence[int], shift: int, mean: float, draws: float) -> float:
    """[level-estimate] The largest estimate of any cut on a category; -inf if it has no cut."""
    mask, levels = (1 << shift) - 1, []
    for lane in filter(None, lanes):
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
