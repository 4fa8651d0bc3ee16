"""Most nodes of a full tree have a few rows, which some feature parts as well as can be."""

from __future__ import annotations

from ..core.cuts import midpoint
from .blocks import Block
from .measures import DRAWS
from .packed import PackedTree
from .scans import CLOSE
from .search import Search
from .splitting import Split, level_split, threshold_split
from .tracks import Track


def cut_pair(
    search: Search, tree: PackedTree, place: int, size: int, block: Block, rows: bytes, feature: int
) -> bool:
    """[ideal-cut] If a plain feature parts two rows, write the branch, and its leaves at `size`."""
    track, (left, right) = search.tracks[feature], rows
    lower, upper = (
        track.values[track.ranks[block.ids[left]]],
        track.values[track.ranks[block.ids[right]]],
    )
    if lower == upper:
        return False
    if lower > upper:
        lower, upper, left, right = upper, lower, right, left
    part, rest, numbers = block.totals[left], block.totals[right], tree.numbers
    tree.draws[size] = n_left = part & DRAWS
    tree.draws[size + 1] = n_right = rest & DRAWS
    tree.tests[place] = 2 * feature + (n_left >= n_right)
    tree.gains[place] = search.measure.gain(part, part + rest)
    tree.lefts[place] = size
    tree.rights[place] = size + 1
    numbers[place] = midpoint(lower, upper)
    numbers[size] = block.answers[left]
    numbers[size + 1] = block.answers[right]
    return True


def ideal_place(block: Block, rows: bytes, draws: float) -> int:
    """[ideal-cut] How many rows lie on the low side of the one best division; 0 if in doubt."""
    y, weights = block.y, block.weights
    mean = size = gap = best = second = 0.0
    for row in rows:
        mean += y[row] * weights[row]
    mean /= draws
    for row in rows[:-1]:
        size += weights[row]
        gap += (y[row] - mean) * weights[row]
        estimate = gap * gap / (size * (draws - size))
        if estimate > best:
            best, second, last_low = estimate, best, row
        elif estimate > second:
            second = estimate
    lowest, highest = y[rows[0]], y[rows[-1]]
    slack = (lowest * lowest + highest * highest) * draws * 2.0**-66 + 2.0**-900
    if second >= best * CLOSE - slack:
        return 0
    place = rows.index(last_low) + 1
    if block.labels and (y[last_low] != lowest or y[rows[place]] != highest):  # a third class
        return 0
    return place


def separations(search: Search, block: Block, low: bytes, high: bytes) -> tuple[int, int]:
    """[rank-lanes] Top bits in the lanes where all low rows come before all high ones; and, in a
    track's first lane, where no low row ties with a high one."""
    lanes, ids = search.prepared.rank_lanes, block.ids
    ranks_of, able, apart = lanes.rows, lanes.tops, lanes.tops if search.categories else 0
    for row in low:
        lifted = lanes.lift - ranks_of[ids[row]]
        for other in high:
            rises = lifted + ranks_of[ids[other]]
            able &= rises
            if apart:
                apart &= rises | rises >> lanes.width
    return able, apart


def split_between(track: Track, block: Block, first: bytes, rest: bytes, total: int) -> Split:
    """[ideal-cut] The cut between two lists of rows, the first wholly before the rest."""
    ranks, ids, below, above, part = track.ranks, block.ids, 0, DRAWS, 0
    for row in first:
        part += block.totals[row]
        if ranks[ids[row]] > below:
            below = ranks[ids[row]]
    for row in rest:
        if ranks[ids[row]] < above:
            above = ranks[ids[row]]
    return threshold_split(track, block, below, above, first, rest, part, total)


def ideal_split(
    search: Search, block: Block, rows: bytes, total: int, key: int, first: int
) -> Split | None:
    """[ideal-cut] The best division of the rows, if a drawn feature makes it."""
    draws = total & DRAWS
    place = ideal_place(block, rows, draws + 0.0) if len(rows) > 2 else 1
    if not place:
        return None
    low, high, fewest = rows[:place], rows[place:], search.fewest
    if fewest > 1.0 and not fewest <= sum(map(block.weights.__getitem__, low)) <= draws - fewest:
        return None
    able, apart = separations(search, block, low, high)
    if not (able or apart):
        return None
    lanes = search.prepared.rank_lanes
    shift, either = 2 * lanes.width, lanes.either
    first_will_do = search.first_leads and able >> shift * first & either
    for feature in (first,) if first_will_do else search.turns(key, first):
        ways = able >> shift * feature & either
        if feature in search.awkward:
            if feature in search.categories:
                if apart >> shift * feature & lanes.rising:
                    part = sum(map(block.totals.__getitem__, low))
                    return level_split(search.tracks[feature], block, low, high, part, total)
                continue
            if not ways:
                feature = search.prepared.second_track[feature]
                ways = able >> shift * feature & either
        if ways == lanes.rising:
            return split_between(search.tracks[feature], block, low, high, total)
        if ways:
            return split_between(search.tracks[feature], block, high, low, total)
    return None
