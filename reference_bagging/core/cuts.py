"""A cut is the question that a node asks of a row. Yes means left, and no means right."""

from __future__ import annotations

from dataclasses import dataclass
from math import isinf, isnan
from typing import Union

from .table import Sample


@dataclass(frozen=True)
class ThresholdCut:
    """Is this feature's value at most the threshold?"""

    feature: int
    threshold: float
    missing_left: bool  # whether a row without a value goes left


@dataclass(frozen=True)
class LevelCut:
    """Is this category's level one of the left levels?"""

    feature: int
    left_levels: frozenset[int]
    right_levels: frozenset[int]
    missing_left: bool
    unseen_left: bool  # whether a level that the node never saw goes left


Cut = Union[ThresholdCut, LevelCut]


def midpoint(lower: float, upper: float) -> float:
    """The threshold between two neighbouring values.

    [threshold] t = round((a + b) / 2), or a if that equals b; -0 is written 0
    """
    middle = (lower + upper) / 2
    if isinf(middle):  # the sum was too large for a double
        middle = lower / 2 + upper / 2
    return (middle if middle < upper else lower) + 0.0  # adding 0.0 turns -0.0 into 0.0


def goes_left(cut: Cut, value: float) -> bool:
    """The side that a value of the cut's feature takes.

    [route] go left if x_j <= t, otherwise right
    """
    if isnan(value):
        return cut.missing_left
    if isinstance(cut, ThresholdCut):
        return value <= cut.threshold
    if value in cut.left_levels or value in cut.right_levels:
        return value in cut.left_levels
    return cut.unseen_left


def divide(sample: Sample, cut: Cut) -> tuple[Sample, Sample]:
    """The draws that a cut sends left, and those that it sends right.

    [route] go left if x_j <= t, otherwise right
    """
    left: dict[int, int] = {}
    right: dict[int, int] = {}
    for row, times in sample.draws.items():
        side = left if goes_left(cut, sample.table.X[row][cut.feature]) else right
        side[row] = times
    return Sample(sample.table, left), Sample(sample.table, right)
