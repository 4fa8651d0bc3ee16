"""Drop the cuts that provably cannot win, using floats.

Each scan slides a cut along some orders, estimating its gain. It keeps the cuts whose estimates
are so near the largest that rounding could explain the difference. No float decides a result.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import log2
from operator import mul
from typing import Any

from .blocks import Block, Rows

Lines = Sequence[tuple[int, Rows]]  # tracks, each with the node's rows in its order
Estimate = tuple[float, int, Rows, int]  # with its track, order, and first row after the cut
Ranks = Sequence[Sequence[int]]
Node = tuple[Block, Rows, Ranks, float]  # with every track's ranks; min_samples_leaf
# The total of a cut's first part; its track; the ranks on either side of it or, for a category, a
# list of ranks and how many of them go left; and the first part's rows, if they are at hand.
Contender = tuple[int, int, Any, int, Rows]

CLOSE = 1 - 2.0**-20
LISTED_TERMS = 2**17


def scan_numbers(
    node: Node, lines: Lines, draws: float, mean: float, floor: float
) -> tuple[list[Estimate], float]:
    """[screen] Estimate gain / N as (the sum of y - mean before the cut)^2 / (N_L N_R).

    `floor` lies under the best estimate. A new one is returned too.
    """
    block, rows, ranks, fewest = node
    ids, weights, y, centred = block.ids, block.weights, block.y, block.scratch
    squares = 0.0
    for row in rows:
        centred[row] = gap = (y[row] - mean) * weights[row]
        squares += gap * gap
    slack = (mean * mean + draws * squares) * draws * 2.0**-76 + 2.0**-900
    bar, most, previous, passed = floor * CLOSE - slack, draws - fewest, rows[0], []
    for track, order in lines:
        rank = ranks[track]
        if rank[ids[order[0]]] == rank[ids[order[-1]]]:
            continue
        size = gap = 0.0
        for row in order:  # judge the cut just before this row, then move past the row
            if (
                gap * gap > bar * size * (draws - size)
                and rank[ids[row]] != rank[ids[previous]]
                and fewest <= size <= most
            ):
                estimate = gap * gap / (size * (draws - size))
                passed.append((estimate, track, order, row))
                bar = estimate * CLOSE - slack
            size += weights[row]
            gap += centred[row]
            previous = row
    return [found for found in passed if found[0] >= bar], bar


def scan_gini(node: Node, lines: Lines, counts: Sequence[int], floor: float) -> list[Estimate]:
    """[screen] The same estimate, summed over the classes, from running sums of products."""
    block, rows, ranks, fewest = node
    ids, weights, labels, pulls = block.ids, block.weights, block.labels, block.scratch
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
    return [found for found in passed if found[0] >= bar]


def scan_entropy(node: Node, lines: Lines, counts: Sequence[int]) -> list[Estimate]:
    """[screen] Estimate the gain, plus a constant, from a running sum of c log2 c."""
    block, rows, ranks, fewest = node
    ids, labels, times = block.ids, block.labels, block.scratch
    for row in rows:
        times[row] = int(block.weights[row])
    draws = sum(counts)
    term = entropy_terms(draws)
    bar, slack, previous, passed = -(2.0**64), 8.0 * len(counts) + 8, rows[0], []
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
    return [found for found in passed if found[0] >= bar]


def totalled(node: Node, estimates: list[Estimate]) -> list[Contender]:
    """[packed-totals] The exact total before each cut, carried from one cut to the next."""
    block, _, ranks, _ = node
    found, total_of, ids, last_track = [], block.totals.__getitem__, block.ids, -1
    for _, track, order, first_after in estimates:
        if track != last_track:
            last_track, start, part, rank = track, 0, 0, ranks[track]
        position = order.index(first_after, start)
        part = sum(map(total_of, order[start:position]), part)
        below, above = rank[ids[order[position - 1]]], rank[ids[first_after]]
        found.append(
            (part, track, below, above, order[:position] if type(order) is bytes else None)
        )
        start = position
    return found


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
