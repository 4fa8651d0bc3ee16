"""The question that a node asks of a row, and the rules that say which questions it may ask."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf, isinf
from typing import NamedTuple

from ..core import rules
from ..core.cuts import Cut as Cut
from ..core.cuts import LevelCut as LevelCut
from ..core.cuts import ThresholdCut as ThresholdCut
from ..core.cuts import goes_left as goes_left
from .data import Halves


@dataclass(frozen=True)
class Rules(rules.Rules):
    """The rules, with one more for judging libraries that count a repeated row once."""

    tie_break: str = "first"
    size_in_rows: bool = False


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
