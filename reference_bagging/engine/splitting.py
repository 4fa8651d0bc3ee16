"""A chosen cut: the rows of each side, and the test as the tree holds it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf, isnan
from typing import Any, Union

from ..core.cuts import LevelCut, midpoint
from .blocks import Block, Rows
from .measures import DRAWS
from .orders import Orders
from .scans import Contender
from .tracks import Prepared, Track
from .turns import Draw

SHARED_CUTS = 1000  # a cut on a category is large, so the nodes that make the same one share it

# The total of a cut's first part; its track; the ranks on either side of it, or None for a
# category; and the rows of its first part and of the rest.
Split = tuple[int, int, Any, Any, Rows, Rows]
# A leaf that has no reason to stop: its place, path and total; its block and rows; and the orders
# of an ancestor.
OpenLeaf = tuple[int, int, int, Block, Rows, Orders]
Drawn = tuple[OpenLeaf, Draw]
Searched = tuple[OpenLeaf, Split]
# The test as a PackedTree holds it; the threshold or cut; and whether the first part goes right.
Written = tuple[int, Union[float, LevelCut], bool]


def lowest_cut(prepared: Prepared, tied: Iterable[Contender]) -> Contender:
    """[tie-break] Of some thresholds on one feature, the one that core lists first."""

    def lower_value(contender: Contender) -> tuple[float, int]:
        _, track, below, above, _ = contender
        values = prepared.tracks[track].values
        return inf if isnan(values[above]) else min(values[below], values[above]), track

    return min(tied, key=lower_value)


def split_for(block: Block, rows: Rows, winner: Contender, is_category: bool) -> Split:
    """[route] A contender, with the rows of each side in the order that the node has them."""
    part, track, below, above, first = winner
    if first:
        rest = rows.translate(None, first)
        first = rows.translate(None, rest)
    elif is_category:
        first, rest = parted_by_level(block, rows, track, frozenset(below[:above]))
    elif type(rows) is bytes:
        rank, ids = block.ranks[track], block.ids
        first = bytes([row for row in rows if rank[ids[row]] <= below])
        rest = rows.translate(None, first)
    else:
        rank, first, rest = block.ranks[track], [], []
        for row in rows:
            if rank[row] <= below:
                first.append(row)
            else:
                rest.append(row)
    return part, track, None if is_category else below, above, first, rest


def parted_by_level(
    block: Block, rows: Rows, track: int, left: frozenset[int]
) -> tuple[Rows, Rows]:
    """[level-cuts] The rows that have one of these ranks, and the others."""
    rank, ids, first, rest = block.ranks[track], block.ids, [], []
    for row in rows:
        if rank[ids[row]] in left:
            first.append(row)
        else:
            rest.append(row)
    return (first, rest) if type(rows) is list else (bytes(first), bytes(rest))


def written(track: Track, block: Block, split: Split, total: int) -> Written:
    """[threshold] [missing] [level-cuts] The cut that a split stands for."""
    part, _, below, above, first, rest = split
    ranks, ids, lead = track.ranks, block.ids, 2 * (part & DRAWS) - (total & DRAWS)
    if below is None:
        left = frozenset({ranks[ids[row]] for row in first})
        sides = left, frozenset({ranks[ids[row]] for row in rest}), lead >= 0
        cut = track.level_cuts.get(sides) or level_cut(track, *sides)
        return 2 * track.feature + cut.missing_left, cut, False
    lower, upper = track.values[below], track.values[above]
    if falls := lower > upper:
        lower, upper, lead = upper, lower, -lead
    threshold = inf if isnan(upper) else midpoint(lower, upper)
    has_gaps = track.has_gaps and has_gap(ranks, ids, rest)
    return 2 * track.feature + (falls if has_gaps else lead >= 0), threshold, falls


def has_gap(ranks: Sequence[int], ids: Sequence[int], rows: Rows) -> bool:
    """[missing] Whether any of these rows has the last rank of a track with gaps."""
    missing = ranks[-1]
    for row in rows:  # noqa: SIM110 (a generator takes twice as long)
        if ranks[ids[row]] == missing:
            return True
    return False


def level_cut(
    track: Track, left: frozenset[int], right: frozenset[int], larger_left: bool
) -> LevelCut:
    """[level-cuts] The cut that parts two sets of ranks."""
    missing = track.ranks[-1] if track.has_gaps else None
    left_levels = frozenset([int(track.values[rank]) for rank in left if rank != missing])
    right_levels = frozenset([int(track.values[rank]) for rank in right if rank != missing])
    missing_left = missing in left or (larger_left and missing not in right)
    cut = LevelCut(track.feature, left_levels, right_levels, missing_left, larger_left)
    if len(track.level_cuts) < SHARED_CUTS:
        track.level_cuts[left, right, larger_left] = cut
    return cut
