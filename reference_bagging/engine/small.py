"""Most nodes of a full tree have a few rows, which some feature parts as well as can be."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress

from .blocks import Block, Rows
from .measures import DRAWS
from .scans import CLOSE
from .search import Search
from .splitting import Drawn, OpenLeaf, Searched, Split
from .tracks import RankLanes

# Along a track, the low rows all come before the high ones; or all after; or none ties with one.
RISING, FALLING, APART = 1, 2, 4


def ideal_place(block: Block, rows: Rows, draws: float) -> int:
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


def class_boundary(labels: list[int], rows: Rows) -> int:
    """[ideal-cut] How many rows have the lower of two classes; 0 if there is a third."""
    lowest, place = labels[rows[0]], 1
    while labels[rows[place]] == lowest:
        place += 1
    return place if labels[rows[place]] == labels[rows[-1]] else 0


def separations(lanes: RankLanes, categories: int, block: Block, low: Rows, high: Rows) -> bytes:
    """[rank-lanes] For each track, whichever of RISING, FALLING and APART hold; empty if none do.

    `categories` has the top bit of each lane that APART is wanted for.
    """
    ranks_of, lift, ids = lanes.rows, lanes.lift, block.ids
    rising, falling, apart = lanes.tops, lanes.tops, categories
    for row in low:
        under, over = lift - ranks_of[ids[row]], lift + ranks_of[ids[row]]
        for other in high:
            ranks = ranks_of[ids[other]]
            rises, falls = under + ranks, over - ranks
            rising &= rises
            falling &= falls
            if apart:
                apart &= rises | falls
    ways = (rising | falling << 1 | apart << 2) >> lanes.width - 1
    return ways.to_bytes(lanes.length, "little")[:: lanes.width // 8] if ways else b""


def split_between(track: int, block: Block, first: Rows, rest: Rows) -> Split:
    """[ideal-cut] The cut between two lists of rows, the first wholly before the rest."""
    ranks, ids, below, part = block.ranks[track], block.ids, 0, 0
    above = ranks[-1]
    for row in first:
        part += block.totals[row]
        if ranks[ids[row]] > below:
            below = ranks[ids[row]]
    for row in rest:
        if ranks[ids[row]] < above:
            above = ranks[ids[row]]
    return part, track, below, above, first, rest


def ideal_splits(search: Search, leaves: list[Drawn]) -> tuple[list[Searched], list[Drawn]]:
    """[ideal-cut] The leaves whose best division a drawn feature makes, and the others."""
    prepared, categories = search.prepared, search.categories
    lanes = prepared.rank_lanes
    category_tops = prepared.once(("tops", categories), lambda: lanes.tops_of(categories))
    found: list[Searched] = []
    missed = []
    for leaf, draw in leaves:
        _, _, total, block, rows, _ = leaf
        if block.labels:
            place = class_boundary(block.labels, rows)
        else:
            place = ideal_place(block, rows, (total & DRAWS) + 0.0)
        low, high, ways = rows[:place], rows[place:], b""
        if place and (block.fewest == 1.0 or are_large_enough(block, low, high)):
            ways = separations(lanes, category_tops, block, low, high)
        able = ways and list(compress(prepared.feature_of, ways))
        track = search.turns.first_among(able, draw) if able else None
        if track is None:
            missed.append((leaf, draw))
        elif track in categories:
            part = sum(map(block.totals.__getitem__, low))
            found.append((leaf, (part, track, None, None, low, high)))
        else:
            if not ways[track]:
                track = prepared.second_track[track]
            if ways[track] == FALLING:
                low, high = high, low
            found.append((leaf, split_between(track, block, low, high)))
    return found, missed


def are_large_enough(block: Block, *sides: Rows) -> bool:
    """[candidates] Whether each side has min_samples_leaf draws."""
    return all(sum(map(block.weights.__getitem__, side)) >= block.fewest for side in sides)


def lone_splits(search: Search, leaves: list[Drawn]) -> tuple[list[Searched], list[Drawn]]:
    """[ideal-cut] The same for two or three rows, where a random feature wins and one may part."""
    found, missed = [], []
    for leaf, draw in leaves:
        _, _, total, block, rows, _ = leaf
        answers, split = block.answers, None
        if answers[rows[1]] == answers[rows[-1]]:
            place = 1
        elif answers[rows[1]] == answers[rows[0]]:
            place = 2
        else:
            place = 0 if block.labels else ideal_place(block, rows, (total & DRAWS) + 0.0)
        if place and not (split := lone_split(search, leaf, place, draw[1])):
            split = lone_split(search, leaf, place, search.turns.unknown(draw))
        if split:
            found.append((leaf, split))
        else:
            missed.append((leaf, draw))
    return found, missed


def lone_split(search: Search, leaf: OpenLeaf, place: int, features: Iterable[int]) -> Split | None:
    """[ideal-cut] The cut after `place` rows, on the first of these features that makes it."""
    _, _, total, block, rows, _ = leaf
    alone, rest = (rows[:1], rows[1:]) if place == 1 else (rows[2:], rows[:2])
    ids, ranks, part = block.ids, block.ranks, block.totals[alone[0]]
    lone, one, other = ids[alone[0]], ids[rest[0]], ids[rest[-1]]
    for track in features:
        rank = ranks[track]
        own, near, far = rank[lone], rank[one], rank[other]
        if own == near or own == far:  # noqa: SIM109 (a tuple would cost as much as both)
            continue
        if track in search.categories:
            if place == 1:
                return part, track, None, None, alone, rest
            return total - part, track, None, None, rest, alone
        if near > far:
            near, far = far, near
        if own < near:
            return part, track, own, near, alone, rest
        if own > far:
            return total - part, track, far, own, rest, alone
        if far == rank[-1] and (second := search.prepared.second_track.get(track)):
            return split_between(second, block, alone, rest)
    return None
