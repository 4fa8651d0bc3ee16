"""Most nodes of a full tree have a few rows, which some feature parts as well as can be."""

from __future__ import annotations

from .blocks import Block
from .draws import Draw
from .measures import DRAWS
from .scans import CLOSE
from .search import Search
from .splitting import Split, level_split, threshold_split
from .tracks import Track

# Along a track, the low rows all come before the high ones; or all after; or none ties with one.
RISING, FALLING, APART = 1, 2, 4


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
    return 0 if second >= best * CLOSE - slack else rows.index(last_low) + 1


def class_boundary(labels: list[int], rows: bytes) -> int:
    """[ideal-cut] How many rows have the lower of two classes; 0 if there is a third."""
    lowest, place = labels[rows[0]], 1
    while labels[rows[place]] == lowest:
        place += 1
    return place if labels[rows[place]] == labels[rows[-1]] else 0


def separations(search: Search, block: Block, low: bytes, high: bytes) -> int:
    """[rank-lanes] In each track's lane, whichever of RISING, FALLING and APART hold."""
    lanes, ids = search.prepared.rank_lanes, block.ids
    ranks_of, lift, rising = lanes.rows, lanes.lift, lanes.tops
    falling, apart = rising, rising if search.categories else 0
    for row in low:
        under, over = lift - ranks_of[ids[row]], lift + ranks_of[ids[row]]
        for other in high:
            ranks = ranks_of[ids[other]]
            rises, falls = under + ranks, over - ranks
            rising &= rises
            falling &= falls
            if apart:
                apart &= rises | falls
    return (rising | falling << 1 | apart << 2) >> lanes.width - 1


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


def ideal_split(search: Search, block: Block, rows: bytes, total: int, draw: Draw) -> Split | None:
    """[ideal-cut] The best division of the rows, if a drawn feature makes it."""
    if block.labels:
        place = class_boundary(block.labels, rows)
    else:
        place = ideal_place(block, rows, (total & DRAWS) + 0.0) if len(rows) > 2 else 1
    if not place:
        return None
    low, high, fewest = rows[:place], rows[place:], block.fewest
    if fewest > 1.0 and any(
        sum(map(block.weights.__getitem__, side)) < fewest for side in (low, high)
    ):
        return None
    able = separations(search, block, low, high)
    if not able:
        return None
    width, first = search.prepared.rank_lanes.width, draw[1]
    first_will_do = search.first_leads and able >> width * first & (RISING | FALLING)
    for feature in (first,) if first_will_do else search.turns(draw):
        ways = able >> width * feature & 7
        if feature in search.categories:
            if ways & APART:
                part = sum(map(block.totals.__getitem__, low))
                return level_split(search.tracks[feature], block, low, high, part, total)
            continue
        if not ways & (RISING | FALLING) and feature in search.second_track:
            feature = search.second_track[feature]
            ways = able >> width * feature & 7
        if ways & RISING:
            return split_between(search.tracks[feature], block, low, high, total)
        if ways & FALLING:
            return split_between(search.tracks[feature], block, high, low, total)
    return None
