"""How the prediction moves with one feature, averaged over the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from math import isnan

from ..core.table import Row
from ..engine import api as engine

GRID_POINTS = 20


def partial_dependence(
    outputs: Callable[[Sequence[Row]], Sequence[Sequence[float]]],
    rows: Sequence[Row],
    feature: int,
    value: float,
) -> list[float]:
    """The mean of each of a model's outputs when every row is given the same value of a feature.

    [partial-dependence] pd_j(v) = round((1/n) sum_i f(x_i with feature j set to v))
    """
    changed = [[*row[:feature], value, *row[feature + 1 :]] for row in rows]
    return [engine.mean(output) for output in zip(*outputs(changed))]


def grid_for(values: Sequence[float], is_category: bool) -> list[float]:
    """The values at which to look, in ascending order.

    [partial-dependence] by default v takes every present value if there are at most 20; otherwise
    the 20 commonest levels, or the sorted values at places floor((2g + 1) n / 40), g = 0, ..., 19
    """
    present = sorted(value for value in values if not isnan(value))
    counts = Counter(present)
    if is_category or len(counts) <= GRID_POINTS:
        return sorted(value for value, _ in counts.most_common(GRID_POINTS))
    places = [(2 * step + 1) * len(present) // (2 * GRID_POINTS) for step in range(GRID_POINTS)]
    return sorted({present[place] for place in places})
