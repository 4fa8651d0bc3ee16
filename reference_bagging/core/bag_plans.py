"""Other ways to draw a bag: by weight, class by class, or in whole groups."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import gcd

from .bootstrap import bootstrap, subsample
from .randomness import below, word


@dataclass(frozen=True)
class BagPlan:
    """How to draw every bag. What is drawn is a *unit*: a row or, with `groups`, a whole group."""

    n_units: int
    n_draws: int
    replace: bool = True
    weights: Sequence[int] | None = None  # each unit's chance, as a whole number; needs `replace`
    strata: Sequence[int] | None = None  # each unit's class, if the classes keep their shares
    groups: Sequence[int] | None = None  # each row's unit


def drawn_rows(plan: BagPlan, key: int) -> list[int]:
    """The draws of one bag.

    [grouped-bag] draw groups as if they were rows; each drawn group brings all of its rows
    """
    units = drawn_units(plan, key) if plan.strata is None else stratified(plan, plan.strata, key)
    if plan.groups is None:
        return units
    rows_of: list[list[int]] = [[] for _ in range(plan.n_units)]
    for row, group in enumerate(plan.groups):
        rows_of[group].append(row)
    return [row for group in units for row in rows_of[group]]


def drawn_units(plan: BagPlan, key: int) -> list[int]:
    """Lay the weights end to end, and let each draw pick a point along them.

    [weighted-bag] draw t is the first row i with W_0 + ... + W_i > below(key, t, W)
    """
    if plan.weights is None:
        return (bootstrap if plan.replace else subsample)(key, plan.n_units, plan.n_draws)
    common = gcd(*plan.weights)
    ends = list(accumulate(weight // common for weight in plan.weights))
    return [bisect_right(ends, below(key, draw, ends[-1])) for draw in range(plan.n_draws)]


def stratified(plan: BagPlan, strata: Sequence[int], key: int) -> list[int]:
    """Give each class its share of the draws, and draw them from its units alone.

    [stratified-bag] class k draws d_k of its own rows, with the key word(key, k)
    """
    units_of: list[list[int]] = [[] for _ in range(max(strata) + 1)]
    for unit, label in enumerate(strata):
        units_of[label].append(unit)
    weights = plan.weights or [1] * plan.n_units
    class_weights = [[weights[unit] for unit in units] for units in units_of]
    quotas = apportioned(plan.n_draws, [sum(part) for part in class_weights])
    drawn = []
    for label, (units, quota) in enumerate(zip(units_of, quotas)):
        if quota:
            part = BagPlan(len(units), quota, plan.replace, plan.weights and class_weights[label])
            drawn += [units[place] for place in drawn_units(part, word(key, label))]
    return drawn


def apportioned(n_draws: int, sizes: Sequence[int]) -> list[int]:
    """Divide the draws in proportion to `sizes`.

    [stratified-bag] d_k = floor(d W_k / W); the draws left over go, one each, to the classes
    with the largest remainders, the lowest class on a tie
    """
    total = sum(sizes)
    quotas = [n_draws * size // total for size in sizes]
    by_remainder = sorted(range(len(sizes)), key=lambda label: -(n_draws * sizes[label] % total))
    for label in by_remainder[: n_draws - sum(quotas)]:
        quotas[label] += 1
    return quotas
