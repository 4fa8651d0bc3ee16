"""Most nodes of a full tree have a few rows, and some feature parts them in the best possible way."""

from __future__ import annotations

from ..core.cuts import midpoint
from .blocks import Block
from .measures import DRAWS
from .scans import CLOSE
from .search import Search
from .splitting import Split, level_split, threshold_split


def pair_split(search: Search, block: Block, rows: bytes, feature: int) -> Split | None:
    """[ideal-cut] The cut of two rows, if a plain feature parts them."""
    track, ids = search.tracks[feature], block.ids
    below, above = track.ranks[ids[rows[0]]], track.ranks[ids[rows[1]]]
    if below == above or feature in search.awkward or not search.takes_any_pair:
        return None
    lower, upper = track.values[below], track.values[above]  # threshold_split, in short
    if lower > upper:
        lower, upper, rows = upper, lower, rows[::-1]
    larger_left = block.weights[rows[0]] >= block.weights[rows[1]]
    threshold = midpoint(lower, upper)
    return 2 * feature + larger_left, threshold, block.totals[rows[0]], rows[:1], rows[1:]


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


def ideal_split(
    search: Search, block: Block, rows: bytes, total: int, key: int, first: int
) -> Split | None:
    """[ideal-cut] [rank-lanes] The best of all divisions of the rows, if a drawn feature makes it."""
    draws = total & DRAWS
    place = ideal_place(block, rows, draws + 0.0) if len(rows) > 2 else 1
    if not place:
        return None
    low, high, ids, lanes = rows[:place], rows[place:], block.ids, search.prepared.rank_lanes
    ranks_of, width, categories = lanes.rows, lanes.width, search.categories
    able = apart = lanes.tops
    part = 0
    for row in low:
        part += block.totals[row]
        lifted = lanes.lift - ranks_of[ids[row]]
        for other in high:
            rises = lifted + ranks_of[ids[other]]
            able &= rises
            if categories:
                apart &= rises | rises >> width
    if not (able or (categories and apart)):
        return None
    if search.fewest > 1.0 and not search.fewest <= part & DRAWS <= draws - search.fewest:
        return None
    is_quick = able >> 2 * width * first & lanes.either and not (
        search.lowest_wins or search.awkward
    )
    turns = (first,) if is_quick else search.turns(key, first)
    for feature in turns:
        ways = able >> 2 * width * feature & lanes.either
        if feature in search.awkward:
            if feature in categories:
                if apart >> 2 * width * feature & lanes.rising:
                    return level_split(search.tracks[feature], block, low, high, part, total)
                continue
            if not ways:
                feature = search.prepared.second_track[feature]
                ways = able >> 2 * width * feature & lanes.either
        if ways:
            if ways != lanes.rising:
                low, high, part = high, low, total - part
            track = search.tracks[feature]
            ranks, below, above = track.ranks, 0, DRAWS
            for row in low:
                if ranks[ids[row]] > below:
                    below = ranks[ids[row]]
            for row in high:
                if ranks[ids[row]] < above:
                    above = ranks[ids[row]]
            return threshold_split(track, block, below, above, low, high, part, total)
    return None
