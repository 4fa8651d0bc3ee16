"""A boosting library's random forest, read as the regression forest that it is.

Every tree takes one Newton step from the same start. So each row's gradient is (start - target)
and all rows share one hessian: 1 for squared error, and a constant for a class, whose target is 0
or 1. The trees are therefore regression trees on that target, with their leaves in other units.
Where a row's hessian depends on its target, they are weighted regression trees.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from ...tables.targets import numeric_targets
from .common import Json, class_numbers

LINK = "the step from scores to probabilities: each class is audited as a regression on 0 and 1"


@dataclass(frozen=True)
class Step:
    """The start of one forest, in the library's units (`score`) and in the target's (`centre`)."""

    score: float
    centre: float
    hessian: float = 1.0
    weights: tuple[float, float] | None = None  # of the targets 0 and 1, in units of that hessian

    def value(self, score: float) -> float:
        """A leaf or a prediction, in the target's units."""
        if (self.hessian, self.score) == (1, self.centre):
            return score
        return self.centre + self.hessian * (score - self.score)

    def settings(self, penalty: float, least_gain: float, least_hessian: float) -> Json:
        """The library's limits, in the target's units."""
        least = least_hessian / self.hessian
        size = {"min_samples_leaf": max(1, ceil(least - 1e-6))}
        return {
            "leaf_centre": self.centre,
            "leaf_penalty": penalty / self.hessian,
            "min_gain": least_gain * self.hessian,
            **({"min_leaf_weight": least} if self.weights else size),
        }


def forest_targets(
    y: Any, n_rows: int, classes: Sequence[Any] | None, n_forests: int
) -> list[list[float]]:
    """Each forest's targets. Two classes may share one forest, which is for the second."""
    if classes is None:
        return [numeric_targets(y, n_rows)]
    numbers = class_numbers(y, n_rows, classes)
    labels = range(n_forests) if n_forests > 1 else [1]
    return [[float(number == label) for number in numbers] for label in labels]
