"""A chosen cut, written out as the tree holds it, with the rows of each side."""

from __future__ import annotations

from math import inf, isnan
from typing import Union

from ..core.cuts import LevelCut, midpoint
from .blocks import Block, Rows
from .measures import DRAWS
from .tracks import Track

SHARED_CUTS = 1000  # a cut on a category is large, so the nodes that make the same one share it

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
    lower, upper = track.values[below], track.values[above]
    has_gaps = track.has_gaps and track.ranks[-1] in [track.ranks[block.ids[row]] for row in rest]
    if falls := lower > upper:
        lower, upper, first, rest, part = upper, lower, rest, first, total - part
    if has_gaps:
        threshold = inf if isnan(upper) else midpoint(lower, upper)
        return 2 * track.feature + falls, threshold, part, first, rest
    larger_left = 2 * (part & DRAWS) >= total & DRAWS
    return 2 * track.feature + larger_left, midpoint(lower, upper), part, first, rest


def level_split(
    track: Track, block: Block, left: Rows, right: Rows, part: int, total: int
) -> Split:
    """[level-cuts] The cut on a category that parts two lists of rows."""
    ranks, ids = track.ranks, block.ids
    sides = (
        frozenset([ranks[ids[row]] for row in left]),
        frozenset([ranks[ids[row]] for row in right]),
        2 * (part & DRAWS) >= total & DRAWS,
    )
    cut = track.level_cuts.get(sides)
    if cut is None:
        cut = level_cut(track, *sides)
        if len(track.level_cuts) < SHARED_CUTS:
            track.level_cuts[sides] = cut
    return 2 * track.feature + cut.missing_left, cut, part, left, right


def level_cut(
    track: Track, left: frozenset[int], right: frozenset[int], larger_left: bool
) -> LevelCut:
    """[level-cuts] The cut that parts two sets of ranks."""
    missing = track.ranks[-1] if track.has_gaps else None
    left_levels = frozenset([int(track.values[rank]) for rank in left if rank != missing])
    right_levels = frozenset([int(track.values[rank]) for rank in right if rank != missing])
    missing_left = missing in left or (larger_left and missing not in right)
    return LevelCut(track.feature, left_levels, right_levels, missing_left, larger_left)
