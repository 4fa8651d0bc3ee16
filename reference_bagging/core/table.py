"""The training table, the part of it that reaches a node, and that part's totals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from math import isnan

Row = Sequence[float]  # one value for each feature; a missing value is NaN


@dataclass(frozen=True)
class Table:
    """Rows of features X, and the target y that each row should predict."""

    X: Sequence[Row]
    y: Sequence[float]  # numbers, or classes numbered from 0
    n_classes: int = 0  # 0 when y holds numbers, which is called regression
    categories: frozenset[int] = frozenset()  # features whose values only name things: "levels"
    ignored: frozenset[int] = frozenset()  # features that are never cut


@dataclass(frozen=True)
class Sample:
    """The draws that reach one node of one tree."""

    table: Table
    draws: dict[int, int]  # for each row in the node, how many times the bag drew it


@dataclass(frozen=True)
class Totals:
    """All that a leaf or an impurity needs to know about some draws. Totals add and subtract."""

    draws: int = 0
    sum: Fraction = Fraction(0)  # of y, in regression
    squares: Fraction = Fraction(0)  # the sum of y squared, in regression
    counts: tuple[int, ...] = ()  # the draws of each class

    def __add__(self, other: Totals) -> Totals:
        counts = tuple(a + b for a, b in zip_longest(self.counts, other.counts, fillvalue=0))
        return Totals(
            self.draws + other.draws, self.sum + other.sum, self.squares + other.squares, counts
        )

    def __sub__(self, other: Totals) -> Totals:
        counts = tuple(a - b for a, b in zip_longest(self.counts, other.counts, fillvalue=0))
        return Totals(
            self.draws - other.draws, self.sum - other.sum, self.squares - other.squares, counts
        )


def totals_of(sample: Sample) -> Totals:
    """Add up a sample. A row that was drawn w times counts w times.

    [totals] N = sum w_i; S = sum w_i y_i; Q = sum w_i y_i^2; c_k = sum of w_i over class k
    """
    table, draws = sample.table, sum(sample.draws.values())
    if table.n_classes:
        counts = [0] * table.n_classes
        for row, times in sample.draws.items():
            counts[int(table.y[row])] += times
        return Totals(draws, counts=tuple(counts))
    total = squares = Fraction(0)
    for row, times in sample.draws.items():
        y = Fraction(table.y[row])  # exactly the double's value, so that sums never round
        total += times * y
        squares += times * y * y
    return Totals(draws, total, squares)


def totals_by_value(sample: Sample, feature: int) -> tuple[dict[float, Totals], Totals]:
    """The totals of the draws that share each value of a feature, and of those that lack one.

    [totals] the totals of two groups of draws add
    """
    groups: dict[float, dict[int, int]] = {}
    missing: dict[int, int] = {}
    for row, times in sample.draws.items():
        value = sample.table.X[row][feature]
        group = missing if isnan(value) else groups.setdefault(value, {})
        group[row] = times
    by_value = {value: totals_of(Sample(sample.table, group)) for value, group in groups.items()}
    return by_value, totals_of(Sample(sample.table, missing))
