"""Screens for tracks with few values, which add rows up by value and need no sorted order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress
from math import dist, hypot
from operator import mul
from struct import Struct
from typing import Any, TypeVar

from .blocks import Block, Rows
from .measures import DRAWS, Gini
from .scans import CLOSE
from .tracks import Ladders

Sum = TypeVar("Sum", int, complex)
Step = tuple[float, int, int]  # an estimate, its track, and the last rank before the cut
Columns = Iterable[tuple[int, Sequence[int]]]  # tracks, each with the rank of every row of a node


class Histogram:
    """For one tree, each row's ladder times its draws and its y, rounded to a grid."""

    def __init__(self, ladders: Ladders, block: Block, rows: Rows, draws: int) -> None:
        self.ladders, self.shift = ladders, draws.bit_length()
        self.lowest = block.y[rows[0]]
        self.reader = Struct(f"<{len(ladders.steps)}Q")
        span = block.y[rows[-1]] - self.lowest
        self.scale = 2.0 ** min(40, 63 - 2 * self.shift) / (span + 2.0**-400)
        # A grid point is off by the rounding of y itself, too.
        self.error = 1 + (abs(self.lowest) + span) * self.scale * 2.0**-48
        self.rows = [0] * len(block.ids)
        for row in rows:
            point = round((block.y[row] - self.lowest) * self.scale)
            self.rows[row] = ladders.rows[row] * (
                ((point << self.shift) + 1) * int(block.weights[row])
            )

    def screen(
        self,
        ids: Iterable[int],
        tracks: Sequence[int] | None,
        draws: int,
        mean: float,
        fewest: float,
    ) -> tuple[list[Step], float]:
        """[ladders] The cuts on some tracks, or on all, that may win; and a floor for the best."""
        reader, shift, steps = self.reader, self.shift, self.ladders.steps
        lanes = reader.unpack(sum(map(self.rows.__getitem__, ids)).to_bytes(reader.size, "little"))
        places: Iterable[int] = compress(self.ladders.places, lanes)
        if tracks is not None:
            spans = self.ladders.spans
            places = [place for track in tracks for place in spans[track] if lanes[place]]
        mask, mean = (1 << shift) - 1, (mean - self.lowest) * self.scale
        slack = self.error * self.error * draws * 2.0**23
        bar, whole, most, passed = -1.0, draws + 0.0, draws - fewest, []
        for place in places:
            lane = lanes[place]
            size = (lane & mask) + 0.0
            gap = (lane >> shift) - mean * size
            if gap * gap > bar * size * (whole - size) and fewest <= size <= most:
                estimate = gap * gap / (size * (whole - size))
                passed.append((estimate, place))
                if estimate * CLOSE - slack > bar:
                    bar = estimate * CLOSE - slack
        found = [(estimate, *steps[place]) for estimate, place in passed if estimate >= bar]
        return found, bar / self.scale / self.scale

    def beaten(self, steps: list[Step], bar: float, draws: int) -> bool:
        """Whether none of these cuts can reach a bar that another screen set."""
        slack = self.error * self.error * draws * 2.0**23
        return max(steps)[0] < bar * self.scale * self.scale * CLOSE - slack


def by_rank(ranks: Sequence[int], totals: Sequence[Sum]) -> dict[int, Sum]:
    """[totals] For each rank, the sum of its rows' totals."""
    sums: dict[int, Sum] = {}
    for rank, total in zip(ranks, totals):
        if rank in sums:
            sums[rank] += total
        else:
            sums[rank] = total
    return sums


def cells_of(block: Block, rows: Rows, draws: int, mean: float) -> tuple[list[complex], float]:
    """[by-value] Each row's w (y - mean) + w i, so that one addition keeps two sums; and a slack."""
    y, weights = block.y, block.weights
    cells = [((y[row] - mean) + 1j) * weights[row] for row in rows]
    squares = hypot(*[cell.real for cell in cells]) ** 2
    return cells, (mean * mean + draws * squares) * draws * 2.0**-76 + 2.0**-900


def screen_classes_by_value(
    columns: Columns, totals: list[int], total: int, measure: Gini, fewest: float
) -> tuple[list[Step], float]:
    """[by-value] As scans.scan_gini, with one step for each value."""
    draws, counts = total & DRAWS, tuple(map(float, measure.counts(total)))
    unpack, length = measure.reader.unpack, measure.reader.size
    bar, slack, most, passed = -1.0, draws * 2.0**-40, draws - fewest, []
    for track, ranks in columns:
        sums = [0] * (max(ranks) + 1)
        for rank, each in zip(ranks, totals):
            sums[rank] += each
        part = 0
        for rank in compress(range(len(sums) - 1), sums):
            part += sums[rank]
            size, before = part & DRAWS, unpack(part.to_bytes(length, "little"))
            left, right = hypot(*before), dist(before, counts)
            estimate = left * left / size + right * right / (draws - size)
            if estimate >= bar and fewest <= size <= most:
                passed.append((estimate, track, rank))
                bar = max(bar, estimate - slack)
    floor = (bar - sum(map(mul, counts, counts)) / draws) / draws
    return [found for found in passed if found[0] >= bar], floor


def mean_of(cell: complex) -> float:
    """[level-bound] What orders the levels."""
    return cell.real / cell.imag


def best_over_levels(ranks: Sequence[int], cells: list[complex], draws: float, bar: float) -> float:
    """[level-bound] The largest estimate of any cut on a category; 0 if it is surely under `bar`."""
    levels, between = by_rank(ranks, cells).values(), 0.0
    for level in levels:
        gap = level.real
        between += gap * gap / level.imag
    if between < bar * draws:
        return 0.0
    gap = size = best = 0.0
    for level in sorted(levels, key=mean_of)[:-1]:
        gap += level.real
        size += level.imag
        if gap * gap > best * size * (draws - size):
            best = gap * gap / (size * (draws - size))
    return best
