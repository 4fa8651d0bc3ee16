"""Speed, and nothing else: drop the cuts that provably cannot win, using floats.

A cut survives if its estimated gain is close enough to the largest estimate for rounding to
explain the difference. splits.py compares the survivors exactly, so no float decides a result.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from .data import Sample, classes_present
from .exact import log2

# A feature, the node's rows in its order, and the fewest and most draws that may go left.
Ordering = tuple[int, list[int], float, float]
# An estimate, the feature and order it comes from, and the first row that goes right.
Estimate = tuple[float, int, list[int], int]

CLOSE = 1 - 2.0**-16


def contenders(sample: Sample, criterion: str, orderings: Iterable[Ordering]) -> list[Estimate]:
    """[screen] The cuts that may have the largest gain, in the order given."""
    totals = sample.totals
    if criterion == "squared_error":
        bar, passed = scan_squared_error(sample, orderings, totals[1])
    elif criterion == "gini" and classes_present(totals) == 2:  # two classes are two numbers
        bar, passed = scan_squared_error(
            sample, orderings, sum(k * n for k, n in enumerate(totals[1:]))
        )
    else:
        bar, passed = (scan_gini if criterion == "gini" else scan_entropy)(sample, orderings)
    return [estimate for estimate in passed if estimate[0] >= bar]


def scan_squared_error(
    sample: Sample, orderings: Iterable[Ordering], sum_of_y: int
) -> tuple[float, list[Estimate]]:
    """[screen] Estimate gain / draws as (sum of y - mean on the left) ** 2 / (n_left n_right)."""
    data, totals, (weights, weighted_y) = sample.data, sample.totals, sample.floats
    (lowest, spread), draws = data.y_range, float(totals[0])
    mean = (sum_of_y - lowest * totals[0]) / (spread * totals[0])
    bar, slack, passed = -1.0, draws * draws * draws * 2.0**-82, []
    for feature, order, min_left, max_left in orderings:
        column, previous = data.columns[feature], 0
        size = total = 0.0
        for row in order:  # judge the cut just before this row, then move the row to the left
            gap = total - mean * size
            if (
                gap * gap > bar * size * (draws - size)
                and column[row] != column[previous]  # no cut between equal values
                and min_left <= size <= max_left
            ):
                estimate = gap * gap / (size * (draws - size))
                passed.append((estimate, feature, order, row))
                if estimate * CLOSE - slack > bar:
                    bar = estimate * CLOSE - slack
            size += weights[row]
            total += weighted_y[row]
            previous = row
    return bar, passed


def scan_gini(sample: Sample, orderings: Iterable[Ordering]) -> tuple[float, list[Estimate]]:
    """[screen] Estimate gain, plus a constant, from running sums of squared class counts."""
    weights, y, columns = sample.floats[0], sample.data.y, sample.data.columns
    draws, *counts = map(float, sample.totals)
    squares = sum([count * count for count in counts])
    bar, slack, passed = -1.0, draws * 2.0**-46, []
    for feature, order, min_left, max_left in orderings:
        column, previous, on_left = columns[feature], 0, [0.0] * len(counts)
        size = left = cross = 0.0  # the right side's squares are squares - 2 cross + left
        for row in order:
            if size:
                estimate = left / size + (squares - cross - cross + left) / (draws - size)
                if (
                    estimate >= bar
                    and column[row] != column[previous]
                    and min_left <= size <= max_left
                ):
                    passed.append((estimate, feature, order, row))
                    if estimate - slack > bar:
                        bar = estimate - slack
            label, weight = y[row], weights[row]
            before = on_left[label]
            on_left[label] = after = before + weight
            left += weight * (before + after)
            cross += weight * counts[label]
            size += weight
            previous = row
    return bar, passed


def scan_entropy(sample: Sample, orderings: Iterable[Ordering]) -> tuple[float, list[Estimate]]:
    """[screen] Estimate gain, plus a constant, from a running sum of c log2 c."""
    bag, y, columns = sample.bag, sample.data.y, sample.data.columns
    draws, *counts = sample.totals
    term = entropy_terms(draws.bit_length())
    bar, slack, passed = -(2.0**64), 8.0 * len(counts) + 8, []
    for feature, order, min_left, max_left in orderings:
        column, previous, on_left = columns[feature], 0, [0] * len(counts)
        size, both_sides = 0, 0.0
        for row in order:
            estimate = both_sides - term[size] - term[draws - size]
            if estimate >= bar and column[row] != column[previous] and min_left <= size <= max_left:
                passed.append((estimate, feature, order, row))
                bar = max(bar, estimate - slack)
            label, count = y[row], bag[row]
            left, right = on_left[label], counts[label] - on_left[label]
            on_left[label] = left + count
            both_sides += term[left + count] - term[left] + term[right - count] - term[right]
            size += count
            previous = row
    return bar, passed


@lru_cache(maxsize=64)
def entropy_terms(bits: int) -> list[float]:
    """[screen] c log2 c, in whole units of 2 ** -16, for every count c below 2 ** bits."""
    return [float(count * log2(count) >> 112) for count in range(2**bits)]
