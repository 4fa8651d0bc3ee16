"""A chosen cut, written out as the tree holds it, with the rows of each side."""

from __future__ import annotations

from math import inf, isnan
from typing import Union

from ..core.cuts import LevelCut, midpoint
from .blocks import Block, Rows
from .measures import DRAWS
from .tracks import Track

# The test as a PackedTree holds it, the threshold or cut, the left total, and each side's rows.
Split = tuple[int, Union[float, LevelCut], int, Rows, Rows]


def threshold_split(
    track: Track,
    block: Block,
    below: int,
    above: int,
    first: Rows,
    rest: Rows,
    part: int,
    total: int,
) -> Split:
    """[threshold] [missing] The cut between two ranks. `part` is the total of the rows `first`."""
    values = track.values
    lower, upper = values[below], values[above]
    if track.has_gaps:
        gaps_first = isnan(values[0])
        ids = map(block.ids.__getitem__, first if gaps_first else rest)
        if (0 if gaps_first else len(values) - 1) in map(track.ranks.__getitem__, ids):
            threshold = inf if isnan(upper) else midpoint(lower, upper)
            return 2 * track.feature + gaps_first, threshold, part, first, rest
    if lower > upper:
        lower, upper, first, rest, part = upper, lower, rest, first, total - part
    larger_left = 2 * (part & DRAWS) >= total & DRAWS
    return 2 * track.feature + larger_left, midpoint(lower, upper), part, first, rest


def level_split(
    track: Track, block: Block, left: Rows, right: Rows, part: int, total: int
) -> Split:
    """[level-cuts] The cut on a category that parts two lists of rows."""
    ranks, values, ids = track.ranks, track.values, block.ids
    on_left = {values[ranks[ids[row]]] for row in left}
    on_right = {values[ranks[ids[row]]] for row in right}
    missing_left = larger_left = 2 * (part & DRAWS) >= total & DRAWS
    if track.has_gaps:
        for side in on_left, on_right:
            if values[-1] in side:  # the very same NaN
                side.remove(values[-1])
                missing_left = side is on_left
    left_levels, right_levels = frozenset(map(int, on_left)), frozenset(map(int, on_right))
    cut = LevelCut(track.feature, left_levels, right_levels, missing_left, larger_left)
    return 2 * track.feature + missing_left, cut, part, left, right
