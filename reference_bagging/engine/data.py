"""The training table, and the part of it that reaches one node of one tree."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from operator import add, mul, sub

from .bootstrap import Bag
from .exact import as_integers
from .sorting import Orders, dealt, within_bag, worth_keeping

Row = Sequence[float]  # a category is its level's number; a missing value is NaN
Totals = tuple[int, ...]  # (draws, sum of y), or (draws, draws of class 0, of class 1, ...)
Halves = tuple[Totals, Totals]  # what a cut sends left, and right


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """What every tree of a forest learns from, prepared once."""

    columns: list[list[float]]  # a missing value is infinity here, so that it sorts last
    categorical: frozenset[int]  # the features whose values are unordered levels
    n_classes: int  # 0 for regression
    y: list[int]  # class numbers, or the targets times `denominator`: whole, so sums are exact
    denominator: int
    # The rest is for speed only.
    unit_y: list[float]  # y stretched over 0 .. 1
    y_range: tuple[int, int]  # the lowest y and the spread, which did the stretching

    @cached_property
    def orders(self) -> Orders:
        """[sort-once] The rows in the order of each numeric feature."""
        rows = list(range(len(self.y)))
        return [
            [] if feature in self.categorical else sorted(rows, key=column.__getitem__)
            for feature, column in enumerate(self.columns)
        ]


@dataclass
class Sample:
    """The draws that reach a node: row i of `rows` counts bag[i] times."""

    data: Data
    bag: Bag
    rows: list[int]
    totals: Totals
    # The rest is for speed only.
    floats: tuple[list[float], list[float]]  # the bag, and it times unit_y
    orders: Orders


def training_data(
    X: Sequence[Row], y: Sequence[float], n_classes: int = 0, categorical: Collection[int] = ()
) -> Data:
    """[exact-values] The table by columns, with its targets as whole numbers."""
    columns = [[x + 0.0 if x == x else inf for x in column] for column in zip(*X)]
    whole, denominator = as_integers(y)
    lowest = min(whole)
    spread = max(whole) - lowest or 1
    unit_y = [(value - lowest) / spread for value in whole]
    return Data(
        columns, frozenset(categorical), n_classes, whole, denominator, unit_y, (lowest, spread)
    )


def root_sample(data: Data, bag: Bag, m: int | None = None) -> Sample:
    """[bag] Every draw of the bag, for a tree whose nodes each look at m features."""
    rows = [row for row, count in enumerate(bag) if count]
    as_float = {count: float(count) for count in set(bag)}  # shared, so they stay in the cache
    floats = [as_float[count] for count in bag], list(map(mul, bag, data.unit_y))
    orders = within_bag(data.orders, bag) if worth_keeping(len(rows), len(data.columns), m) else ()
    return Sample(data, bag, rows, totals_of(data, bag, rows), floats, orders)


def children(
    sample: Sample, left_rows: list[int], right_rows: list[int], halves: Halves
) -> tuple[Sample, Sample]:
    """[grow] The two samples that a cut makes of one."""
    left_orders, right_orders = dealt(sample.orders, left_rows, len(sample.rows))
    return (
        Sample(sample.data, sample.bag, left_rows, halves[0], sample.floats, left_orders),
        Sample(sample.data, sample.bag, right_rows, halves[1], sample.floats, right_orders),
    )


def totals_of(data: Data, bag: Bag, rows: Sequence[int]) -> Totals:
    """[totals] All that a leaf value or a gain needs to know about some rows."""
    y, draws = data.y, 0
    if data.n_classes:
        counts = [0] * data.n_classes
        for row in rows:
            counts[y[row]] += bag[row]
        return (sum(counts), *counts)
    total = 0
    for row in rows:
        draws += bag[row]
        total += bag[row] * y[row]
    return draws, total


def classes_present(totals: Totals) -> int:
    """[totals] How many classes have any draws."""
    return len(totals) - 1 - totals.count(0)


def plus(first: Totals, second: Totals) -> Totals:
    """[totals] The totals of two groups of rows together."""
    return tuple(map(add, first, second))


def minus(whole: Totals, part: Totals) -> Totals:
    """[totals] The totals of the rows that remain."""
    return tuple(map(sub, whole, part))
