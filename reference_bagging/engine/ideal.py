"""Speed, and nothing else: in a small node, some feature usually makes the best cut imaginable.

No division of the rows beats the best one that separates low targets from high ones. So the
first feature that makes it wins, and the others need not be looked at.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from .cuts import Split
from .data import Halves, Sample, classes_present, minus, totals_of


def is_small(sample: Sample, m: int) -> bool:
    """[ideal-cut] Whether one of m features is likely to make the ideal division."""
    return len(sample.rows) <= 2 + m.bit_length()


def ideal_division(sample: Sample) -> tuple[list[int], Halves] | None:
    """[ideal-cut] The low rows of the one best division, and its halves; None if in doubt."""
    data, bag, rows, totals = sample.data, sample.bag, sample.rows, sample.totals
    y = data.y
    if data.n_classes:
        if classes_present(totals) != 2:
            return None
        label = min([y[row] for row in rows])  # there are two classes; the ideal separates them
        low = [row for row in rows if y[row] == label]
        left = totals_of(data, bag, low)
        return low, (left, minus(totals, left))
    draws, whole = totals
    if len(rows) == 2:  # there is only one division
        row = rows[0] if y[rows[0]] < y[rows[1]] else rows[1]
        size, total = bag[row], bag[row] * y[row]
        return [row], ((size, total), (draws - size, whole - total))
    order = sorted(rows, key=y.__getitem__)
    size = total = best_above = best_place = 0
    best_below, left = 1, totals
    for place, row in enumerate(order[:-1], 1):
        size += bag[row]
        total += bag[row] * y[row]
        # impurity.gain, without its constant factors
        gap, below = draws * total - size * whole, size * (draws - size)
        lead = gap * gap * best_below - best_above * below
        if lead > 0:
            best_above, best_below, best_place, left = gap * gap, below, place, (size, total)
        elif lead == 0:
            best_place = 0
    return (order[:best_place], (left, (draws - left[0], whole - left[1]))) if best_place else None


def ideal_split(sample: Sample, features: Iterable[int]) -> Split | None:
    """[ideal-cut] The cut of the first feature that makes the ideal division, if one does."""
    ideal = ideal_division(sample)
    if ideal is None:
        return None
    data, rows, low, halves = sample.data, sample.rows, set(ideal[0]), ideal[1]
    for feature in features:
        column = data.columns[feature]
        if feature in data.categorical:
            high = [row for row in rows if row not in low]
            if {column[row] for row in low}.isdisjoint([column[row] for row in high]):
                return Split(feature, ideal[0] + high, len(low), halves)
            continue
        order = sorted(rows, key=column.__getitem__)
        if column[order[-1]] == inf:
            return None  # missing values give it more cuts than one order shows
        low_first = order[0] in low
        position = len(low) if low_first else len(rows) - len(low)
        apart = column[order[position - 1]] < column[order[position]]
        if apart and low.issuperset(order[:position] if low_first else order[position:]):
            return Split(feature, order, position, halves if low_first else halves[::-1])
    return None
