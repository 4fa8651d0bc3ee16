"""Speed, and nothing else: drop the cuts that provably cannot win, using floats.

A cut survives if its estimated gain is close enough to the largest estimate for rounding to
explain the difference. splits.py compares the survivors exactly, so no float decides a result.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from .data import Sample
from .exact import log2

# A feature, the node's rows in its order, and the fewest and most draws that may go left.
Ordering = tuple[int, list[int], float, float]
# An estimate, the feature and order it comes from, and the first row that goes right.
Estimate = tuple[float, int, list[int], int]

CLOSE = 1 - 2.0**-16


def contenders(sample: Sample, criterion: str, orderings: Iterable[Ordering]) -> list[Estimate]:
    """[screen] The cuts that may have the largest gain, in the order given."""
    totals, data = sample.totals, sample.data
    if criterion == "squared_error" or (criterion == "gini" and data.n_classes == 2):
        bar, passed = scan_numbers(sample, orderings)
    else:
        bar, passed = scan_classes(sample, orderings, criterion == "gini", list(totals[1:]))
    return [estimate for estimate in passed if estimate[0] >= bar]


def scan_numbers(sample: Sample, orderings: Iterable[Ordering]) -> tuple[float, list[Estimate]]:
    """[screen] Estimate gain / draws as (sum of y - mean on the left) ** 2 / (n_left n_right)."""
    bag, y, columns = sample.bag, sample.data.unit_y, sample.data.columns
    draws = float(sample.totals[0])
    mean = 0.0
    for row in sample.rows:
        mean += bag[row] * y[row]
    mean /= draws
    terms = {row: (bag[row] + 0.0, bag[row] * (y[row] - mean)) for row in sample.rows}
    slack = draws**3 * 2.0**-82
    bar, passed = -1.0, []
    for feature, order, fewest, most in orderings:
        column, previous = columns[feature], order[0]
        size = total = 0.0
        for row in order:
            if (
                total * total >= bar * size * (draws - size)
                and column[row] != column[previous]
                and fewest <= size <= most
            ):
                estimate = total * total / (size * (draws - size))
                passed.append((estimate, feature, order, row))
                if estimate * CLOSE - slack > bar:
                    bar = estimate * CLOSE - slack
            count, deviation = terms[row]
            size += count
            total += deviation
            previous = row
    return bar, passed


def scan_classes(
    sample: Sample, orderings: Iterable[Ordering], is_gini: bool, counts: list[int]
) -> tuple[float, list[Estimate]]:
    """[screen] Estimate gain, less a constant, from running sums of c ** 2 or of c log2 c."""
    bag, y, columns, draws = sample.bag, sample.data.y, sample.data.columns, sample.totals[0]
    term = count_terms(is_gini, draws.bit_length())
    whole = sum([term[count] for count in counts])
    slack = draws * 2.0**-46 if is_gini else 8.0 * len(counts) + 8
    bar, passed = -(2.0**64), []
    for feature, order, fewest, most in orderings:
        column = columns[feature]
        previous, on_left = column[order[0]], [0] * len(counts)
        size, left, right = 0, 0, whole
        for row in order:
            if column[row] != previous:
                previous = column[row]
                if is_gini:
                    estimate = left / size + right / (draws - size)
                else:
                    estimate = left + right - term[size] - term[draws - size]
                if estimate >= bar and fewest <= size <= most:
                    passed.append((estimate, feature, order, row))
                    if estimate - slack > bar:
                        bar = estimate - slack
            label, count = y[row], bag[row]
            before = on_left[label]
            on_left[label] = after = before + count
            left += term[after] - term[before]
            right += term[counts[label] - after] - term[counts[label] - before]
            size += count
    return bar, passed


@lru_cache(maxsize=64)
def count_terms(is_gini: bool, bits: int) -> list[int]:
    """[screen] c ** 2, or c log2 c in units of 2 ** -16, for every count c below 2 ** bits."""
    return [c * c if is_gini else c * log2(c) >> 112 for c in range(2**bits)]
