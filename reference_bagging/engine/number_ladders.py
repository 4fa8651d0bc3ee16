"""The screen that reads every cut's sum of y off the ladders, for numbers or two classes."""

from __future__ import annotations

from collections.abc import Sequence

from .blocks import Block, Rows
from .ladders import Ladders, NodeSums
from .level_screen import Level, passing_categories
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
        categories: Sequence[int],
        draws: int,
        mean: float,
        floor: float,
    ) -> tuple[list[Contender], list[int]]:
        """[ladders] The contenders on some tracks, or on all; and the categories that may win."""
        ladders, shift, scale = self.ladders, self.shift, self.scale
        written = self.sum_of(block, rows).to_bytes(ladders.reader.size, "little")
        lanes, places = ladders.reader.unpack(written), ladders.cuts_of(tracks)
        if tracks is not None:
            cuts = tuple([lanes[place] for place in places])
        else:
            cuts = lanes[: len(places)]
        mask, mean, slack = (1 << shift) - 1, (mean - self.lowest) * scale, draws * 2.0**26
        bar, passed = floor * scale * scale * CLOSE - slack, []
        factors = factors_for(draws, block.fewest)
        for lane in set(cuts):
            size = lane & mask
            gap = (lane >> shift) - mean * size
            if gap * gap * factors[size] > bar:
                estimate = gap * gap * factors[size]
                passed.append((estimate, lane))
                bar = estimate * CLOSE - slack
        doubtful: list[int] = []
        if categories:
            spans = ladders.levels
            levels = [
                (j, levels_in(lanes[spans[j]], shift, mean)) for j in categories if j in spans
            ]
            doubtful, bar = passing_categories(levels, draws, block.fewest, bar, slack)
            doubtful += [j for j in categories if j not in spans]
        found: list[Contender] = []
        for estimate, lane in passed:
            if estimate >= bar:
                for track, below, above in ladders.steps_at(places, cuts, lane):
                    found.append(contender_at(block, rows, track, below, above))
        return found, doubtful


def levels_in(lanes: Sequence[int], shift: int, mean: float) -> list[Level]:
    """[level-estimate] The levels that a node has, from a category's lanes."""
    mask, levels = (1 << shift) - 1, []
    for lane in filter(None, lanes):
        size = (lane & mask) + 0.0
        gap = (lane >> shift) - mean * size
        levels.append((gap / size, gap, size))
    return levels


def contender_at(block: Block, rows: Rows, track: int, below: int, above: int) -> Contender:
    """[ladders] The cut between two ranks, with the rows before it and their exact total."""
    ranks, ids = block.ranks[track], block.ids
    first = [row for row in rows if ranks[ids[row]] <= below]
    part = sum(map(block.totals.__getitem__, first))
    return part, track, below, above, type(rows) is bytes and bytes(first)
