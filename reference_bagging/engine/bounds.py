"""The screen for classes that halves each order again and again, and drops hopeless stretches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, compress
from math import dist, hypot, inf
from operator import itemgetter, sub
from typing import Any

from .blocks import Block, Rows
from .measures import DRAWS, LANE, Entropy, Gini
from .scans import Contender, Lines, entropy_terms
from .tracks import Track

FEWEST_ROWS = 200
ROWS_A_STEP = 20  # to judge one place costs as much as sliding a cut past so many rows

# A track; the total before each place along it; and, through `ranks[order[place]]`, its ranks.
Run = tuple[int, list[int], Sequence[int], Sequence[int]]
Sides = Callable[[int], tuple[float, float]]


def runs_of_lines(block: Block, lines: Lines, ranks: list[list[int]], total: int) -> list[Run]:
    """[stretch-bound] A run with a place before each row of a large node."""
    runs: list[Run] = []
    for track, order in lines:
        if ranks[track][order[0]] != ranks[track][order[-1]]:
            parts = list(accumulate(itemgetter(*order)(block.totals), initial=0))
            parts[-1] = total  # the stand-in's tail
            runs.append((track, parts, order, ranks[track]))
    return runs


def runs_by_value(block: Block, rows: Rows, tracks: dict[int, Track], total: int) -> list[Run]:
    """[by-value] A run with a place before each value, found with no sorting."""
    ids, totals = block.ids, block.totals
    pairs, runs = [(ids[row], totals[row]) for row in rows], []
    for place, track in tracks.items():
        ranks, last = track.ranks, len(track.values) - 1
        sums = [0] * last
        for row, each in pairs:
            if (rank := ranks[row]) != last:
                sums[rank] += each
        order, parts = list(compress(range(last), sums)), [0, *accumulate(filter(None, sums))]
        if parts[-1] != total:
            order.append(last)
            parts.append(total)
        runs.append((place, parts, order, range(last + 1)))
    return runs


def sides_for(measure: Gini, total: int, counts: Sequence[int]) -> tuple[Sides, float, float]:
    """[stretch-bound] What estimates both sides' impurities; the node's own; and the slack."""
    draws, unpack, length = total & DRAWS, measure.reader.unpack, measure.reader.size
    most = max(counts)
    shift, float_counts = LANE * (counts.index(most) + 1), tuple(map(float, counts))

    def two_classes(part: int) -> tuple[float, float]:
        size, count = part & DRAWS, part >> shift & DRAWS
        rest, others = draws - size, most - count
        return 2 * count * (size - count) / size, 2 * others * (rest - others) / rest

    def gini(part: int) -> tuple[float, float]:
        size, before = part & DRAWS, unpack(part.to_bytes(length, "little"))
        left, right, rest = hypot(*before), dist(before, float_counts), draws - size
        return size - left * left / size, rest - right * right / rest

    def entropy(part: int) -> tuple[float, float]:
        size, before = part & DRAWS, unpack(part.to_bytes(length, "little"))
        left, right = sum(map(term, before)), sum(map(term, map(sub, counts, before)))
        return term(size) - left, term(draws - size) - right

    if isinstance(measure, Entropy):
        term = entropy_terms(draws).__getitem__
        return entropy, term(draws) - sum(map(term, counts)), 8.0 * len(counts) + 8
    sides = two_classes if len(counts) - counts.count(0) == 2 else gini
    return sides, draws - hypot(*counts) ** 2 / draws, draws * 2.0**-36


def halving_screen(
    runs: list[Run], total: int, measure: Gini, counts: Sequence[int], fewest: float, patience: float = inf
) -> list[Contender] | None:
    """[stretch-bound] The cuts that may leave the least impurity.

    None if the first cuts gain so little that each run would take over `patience` steps.
    """
    sides, impurity, slack = sides_for(measure, total, counts)
    stretches: list[Any] = [(run, 0, len(run[2]), 0.0, 0.0) for run in runs if len(run[2]) > 1]
    bar, most, passed, depth = inf, (total & DRAWS) - fewest, [], 0
    while stretches:
        if (depth := depth + 1) == 3 and impurity > patience * max(impurity - bar, slack):
            return None
        halves = []
        for run, start, stop, left_at_start, right_at_stop in stretches:
            if left_at_start + right_at_stop > bar:
                continue
            track, parts, order, ranks = run
            middle = (start + stop) // 2
            left, right = sides(parts[middle])
            below, above = ranks[order[middle - 1]], ranks[order[middle]]
            if left + right <= bar and below != above and fewest <= parts[middle] & DRAWS <= most:
                passed.append((left + right, (parts[middle], track, below, above, None)))
                bar = left + right + slack
            if left_at_start + right <= bar and ranks[order[start]] != below:
                halves.append((run, start, middle, left_at_start, right))
            if left + right_at_stop <= bar and ranks[order[stop - 1]] != above:
                halves.append((run, middle, stop, left, right_at_stop))
        stretches = halves
    return [found for estimate, found in passed if estimate <= bar]
