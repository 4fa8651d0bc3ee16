"""Where a new target is likely to fall: by the OOB residuals, or by the rows that share leaves."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil, floor, lcm

from ..core.bootstrap import Bag
from ..errors import InputError

LeafContents = dict[int, dict[float, int]]  # for each leaf of a tree, the draws of each target


def interval_margins(residuals: Sequence[float], level: Fraction) -> tuple[float, float]:
    """What to add to a prediction to get its interval. The residuals come sorted.

    [prediction-interval] k = floor((n + 1)(1 - level) / 2);
    interval = (f(x) + r_k, f(x) + r_(n + 1 - k))
    """
    rank = floor((len(residuals) + 1) * (1 - level) / 2)
    if rank < 1:
        raise InputError(
            f"an interval at level {float(level)} needs at least {ceil(2 / (1 - level)) - 1:,} "
            f"rows with an OOB prediction, but the model has {len(residuals):,}"
        )
    return residuals[rank - 1], residuals[-rank]


def leaf_contents(leaves: Sequence[int], bag: Bag, y: Sequence[float]) -> LeafContents:
    """Gather one tree's draws by leaf; leaves[i] is the leaf that training row i reaches.

    [forest-weights] N_bi / (the draws in that leaf)
    """
    contents: LeafContents = {}
    for leaf, times, target in zip(leaves, bag, y):
        if times:
            draws = contents.setdefault(leaf, {})
            draws[target] = draws.get(target, 0) + times
    return contents


def forest_weights(reached: Sequence[dict[float, int]]) -> dict[float, int]:
    """Each target's weight, over a common denominator, from the leaves that one row reaches.

    [forest-weights] w_i(x) = (1/B) sum over the trees b in which row i shares x's leaf of
    N_bi / (the draws in that leaf)
    """
    sizes = [sum(draws.values()) for draws in reached]
    common = lcm(*sizes)
    weights: dict[float, int] = {}
    for draws, size in zip(reached, sizes):
        for target, times in draws.items():
            weights[target] = weights.get(target, 0) + times * (common // size)
    return weights


def weighted_quantiles(weights: dict[float, int], levels: Sequence[Fraction]) -> list[float]:
    """The quantiles of weighted targets. Each is one of the targets.

    [conditional-quantile] the smallest y_i for which the weights of the targets up to y_i
    add up to at least q
    """
    targets = sorted(weights)
    running = list(accumulate(weights[target] for target in targets))
    return [targets[bisect_left(running, ceil(level * running[-1]))] for level in levels]
