"""Drop the cuts that provably cannot win, using floats.

Each scan slides a cut along some orders, estimating its gain. It keeps the cuts whose estimates
are so near the largest that rounding could explain the difference. No float decides a result.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log2, nan
from operator import mul
from typing import Any

from .blocks import Block, Rows

Lines = Iterable[tuple[int, Rows]]  # tracks, each with the node's rows in its order
Estimate = tuple[float, int, Rows, int]  # with its track, order, and first row after the cut
# The total of a cut's first part; its track; the ranks on either side of it or, for a category, a
# list of ranks and how many of them go left; and the first part's rows, if they are at hand.
Contender = tuple[int, int, Any, int, Rows]
Found = tuple[list[Contender], float]  # with a floor under the best one's estimate

CLOSE = 1 - 2.0**-20
LISTED_TERMS = 2**17
LISTED_FACTORS = 400


def scan_numbers(
    block: Block, rows: Rows, lines: Lines, draws: int, mean: float, floor: float
) -> tuple[list[Estimate], float, float]:
    """[screen] Estimate gain / N as (the sum of y - mean before the cut)^2 / (N_L N_R).

    `floor` lies under the best estimate. A new one is returned too, and the slack.
    """
    ids, ranks, times = block.ids, block.ranks, block.times
    weights, y, centred, squares = block.weights, block.y, block.scratch, 0.0
    for row in rows:
        centred[row] = gap = (y[row] - mean) * weights[row]
        squares += gap * gap
    slack = (mean * mean + draws * squares) * draws * 2.0**-76 + 2.0**-900
    factors = factors_for(draws, block.fewest)
    bar, previous, passed = floor * CLOSE - slack, rows[0], []
    for track, order in lines:
        rank, size, gap = ranks[track], 0, 0.0
        for row in order:  # judge the cut just before this row, then move past the row
            if gap * gap * factors[size] > bar and rank[ids[row]] != rank[ids[previous]]:
                estimate = gap * gap * factors[size]
                passed.append((estimate, track, order, row))
                bar = estimate * CLOSE - slack
            size += times[row]
            gap += centred[row]
            previous = row
    return passed, bar, slack


class Factors(dict[int, float]):
    """1 / (N_L N_R), by N_L. A cut that is not allowed gets NaN, which passes no bar."""

    def __init__(self, draws: int, fewest: float) -> None:
        self.draws, self.fewest = draws, fewest

    def __missing__(self, size: int) -> float:
        rest = self.draws - size
        factor = self[size] = 1 / (size * rest) if min(size, rest) >= self.fewest else nan
        return factor


def factors_for(draws: int, fewest: float) -> Factors | list[float]:
    """[screen] The Factors of a node."""
    return listed_factors(draws, fewest) if draws < LISTED_FACTORS else Factors(draws, fewest)


@lru_cache(maxsize=512)
def listed_factors(draws: int, fewest: float) -> list[float]:
    """[screen] The factors of a small node, which a list gives more quickly."""
    return list(map(Factors(draws, fewest).__getitem__, range(draws + 1)))


def scan_gini(
    block: Block, rows: Rows, lines: Lines, counts: Sequence[int], floor: float
) -> list[Contender]:
    """[screen] The same estimate, summed over the classes, from running sums of products."""
    ids, ranks, fewest = block.ids, block.ranks, block.fewest
    weights, labels, pulls = block.weights, block.labels, block.scratch
    draws = float(sum(counts))
    purity = sum(map(mul, counts, counts)) / (draws * draws)
    for row in rows:
        pulls[row] = 2.0 * weights[row] * counts[labels[row]] / draws
    slack = draws * draws * 2.0**-46
    bar, most, previous, passed = floor * CLOSE - slack, draws - fewest, rows[0], []
    zeros = [0.0] * len(counts)
    for track, order in lines:
        rank = ranks[track]
        if rank[ids[order[0]]] == rank[ids[order[-1]]]:
            continue
        before = zeros.copy()
        size = squares = 0.0
        pull, curve = bar * draws, purity + bar  # with the bar folded in, the test is short
        for row in order:
            if (
                squares > size * (pull - size * curve)
                and rank[ids[row]] != rank[ids[previous]]
                and fewest <= size <= most
            ):
                rise = (squares - size * (pull - size * curve)) / (size * (draws - size))
                passed.append((bar + rise, track, order, row))
                if rise > slack:
                    bar += rise - slack
                    pull += (rise - slack) * draws
                    curve = purity + bar
            label = labels[row]
            weight = weights[row]
            count = before[label]
            before[label] = after = count + weight
            squares += weight * (count + after)
            pull += pulls[row]
            size += weight
            previous = row
    return totalled(block, passed, bar)


def scan_entropy(block: Block, rows: Rows, lines: Lines, counts: Sequence[int]) -> list[Contender]:
    """[screen] Estimate the gain, plus a constant, from a running sum of c log2 c."""
    ids, ranks, fewest = block.ids, block.ranks, block.fewest
    labels, times = block.labels, block.times
    draws = sum(counts)
    term = entropy_terms(draws)
    bar, slack, previous, passed = -(2.0**64), entropy_slack(counts), rows[0], []
    for track, order in lines:
        rank = ranks[track]
        if rank[ids[order[0]]] == rank[ids[order[-1]]]:
            continue
        before = [0] * len(counts)
        size, both_sides = 0, 0.0
        for row in order:
            estimate = both_sides - term[size] - term[draws - size]
            if (
                estimate >= bar
                and rank[ids[row]] != rank[ids[previous]]
                and fewest <= size <= draws - fewest
            ):
                passed.append((estimate, track, order, row))
                bar = max(bar, estimate - slack)
            label = labels[row]
            count = times[row]
            left = before[label]
            right = counts[label] - left
            before[label] = left + count
            both_sides += term[left + count] - term[left] + term[right - count] - term[right]
            size += count
            previous = row
    return totalled(block, passed, bar)


def totalled(block: Block, estimates: list[Estimate], bar: float) -> list[Contender]:
    """[packed-totals] The cuts that reach the bar. Each one's total is carried on to the next."""
    found, total_of, ids, last_track = [], block.totals.__getitem__, block.ids, -1
    for estimate, track, order, first_after in estimates:
        if estimate < bar:
            continue
        if track != last_track:
            last_track, start, part, rank = track, 0, 0, block.ranks[track]
        position = order.index(first_after, start)
        part = sum(map(total_of, order[start:position]), part)
        below, above = rank[ids[order[position - 1]]], rank[ids[first_after]]
        found.append((part, track, below, above, type(order) is bytes and order[:position]))
        start = position
    return found


def entropy_slack(counts: Sequence[int]) -> float:
    """[screen] How far a best cut's estimate may lie under another's, in the terms' units."""
    return 8.0 * len(counts) + 8


def entropy_terms(draws: int) -> list[float] | Terms:
    """[screen] The term of every count up to `draws`."""
    return listed_terms(draws.bit_length()) if draws < LISTED_TERMS else Terms()


def entropy_term(count: int) -> float:
    """[screen] c log2 c, in whole units of 2^-16, so that sums of them are exact."""
    return float(round(count * log2(count or 1) * 2**16))


@lru_cache(maxsize=32)
def listed_terms(bits: int) -> list[float]:
    """[screen] The term of every count below 2^bits."""
    return list(map(entropy_term, range(2**bits)))


class Terms(dict[int, float]):
    """The terms of a node that has too many draws to list them all."""

    def __missing__(self, count: int) -> float:
        self[count] = entropy_term(count)
        return self[count]
