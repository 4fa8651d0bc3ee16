"""The question that a node asks of a row, and the rules that say which questions it may ask."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf, isinf
from typing import NamedTuple, Union

from .data import Halves


@dataclass(frozen=True)
class Rules:
    """How a tree is grown. Sizes count draws."""

    criterion: str = "squared_error"  # or "gini" or "entropy"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: int | None = None  # m, the features a node draws; None for all of them
    tie_break: str = "first"  # or "random"
    size_in_rows: bool = False  # for judging libraries that count a repeated row once


@dataclass(frozen=True)
class ThresholdCut:
    """Is x <= threshold?"""

    feature: int
    threshold: float
    missing_left: bool


@dataclass(frozen=True)
class LevelCut:
    """Is x one of the left levels?"""

    feature: int
    left_levels: frozenset[float]
    right_levels: frozenset[float]
    missing_left: bool
    unseen_left: bool  # the side for a level that the node never saw

    def __ge__(self, x: float) -> bool:
        """Lets routing.py write `x <= cut`, as it does for a threshold."""
        return goes_left(self, x)


Cut = Union[ThresholdCut, LevelCut]


class Split(NamedTuple):
    """A candidate cut, in the form that is cheapest to compare: `order[:position]` goes left."""

    feature: int
    order: list[int]  # the node's rows, sorted by that feature
    position: int
    halves: Halves


def midpoint(lower: float, upper: float) -> float:
    """[threshold] Halfway between two neighbouring values, always below the upper one."""
    if upper == inf:  # the present values against the missing ones
        return inf
    middle = (lower + upper) / 2
    if isinf(middle):
        middle = lower / 2 + upper / 2
    return (middle if middle < upper else lower) + 0.0  # adding 0.0 turns -0.0 into 0.0


def goes_left(cut: Cut, x: float) -> bool:
    """[route] [missing] The side that a value takes."""
    if x != x:
        return cut.missing_left
    if isinstance(cut, ThresholdCut):
        return x <= cut.threshold
    return x in cut.left_levels or (cut.unseen_left and x not in cut.right_levels)
