"""Why averaging helps, and by how much. Given fractions, these functions are exact."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import ceil, comb, inf
from typing import Any, NamedTuple

from ..errors import InputError, between, whole_number

Number = Any  # a float or a Fraction


def bagged_variance(s2: Number, rho: Number, members: int) -> Number:
    """The variance of the mean of members with variance s2 and correlation rho.

    [variance] Var(bagged) = rho s^2 + (1 - rho) s^2 / B
    """
    return s2 - variance_gain(s2, rho, members)


def variance_floor(s2: Number, rho: Number) -> Number:
    """What no number of members can remove.

    [variance] rho s^2
    """
    return between("rho", rho, 0, 1) * between("s2", s2, 0, inf)


def variance_gain(s2: Number, rho: Number, members: int) -> Number:
    """How much less the mean varies than one member does.

    [variance-gain] s^2 - Var(bagged) = (1 - rho) s^2 (1 - 1/B)
    """
    members = whole_number("members", members, 1)
    return (s2 - variance_floor(s2, rho)) * Fraction(members - 1, members)


def members_needed(rho: Number, excess: Number) -> int:
    """The fewest members whose variance is within `excess` times the floor.

    [variance-gain] B >= (1 - rho) / (rho d)
    """
    if not between("rho", rho, 0, 1) or not between("excess", excess, 0, inf):
        raise InputError("rho and excess must be above 0, or no number of members is enough")
    return max(1, ceil((1 - Fraction(rho)) / (Fraction(rho) * Fraction(excess))))


def expected_over_bags(
    y: Sequence[Number], statistic: Callable[[Sequence[Any]], Number]
) -> Fraction:
    """The ideal bagged value: the mean over all n ** n bags.

    [mean-unchanged] E[(1/B) sum_b f_b] = E[f_1]
    [stable-learner] over all n^n bags, the bagged sample mean is the sample mean
    """
    n = whole_number("the length of y", len(y), 1, 7)
    return sum(Fraction(statistic(bag)) for bag in product(y, repeat=n)) / Fraction(n**n)


def bootstrap_mean_correlation(n: int) -> Fraction:
    """rho for the means of two bags, over training sets of n rows.

    [stable-learner] two bags' means have rho = n / (2n - 1)
    """
    return Fraction(whole_number("n", n, 1), 2 * n - 1)


class SquaredError(NamedTuple):
    """A mean squared error and its two parts: total = of_mean + spread."""

    total: Fraction
    of_mean: Fraction
    spread: Fraction


def split_squared_error(target: Number, predictions: Sequence[Number]) -> SquaredError:
    """Errors about a target: their mean's, and their spread.

    Over members, the spread is what bagging gains. Over training sets, with the noise-free truth
    as the target, the parts are the squared bias and the variance.

    [aggregation-gap] (1/B) sum_b (y - f_b)^2 = (y - bagged)^2 + (1/B) sum_b (f_b - bagged)^2
    [bias-variance] noise + bias^2 + variance
    """
    count = whole_number("the number of predictions", len(predictions), 1)
    target = Fraction(between("the target", target, -inf, inf))
    values = [Fraction(between("each prediction", value, -inf, inf)) for value in predictions]
    centre = sum(values, Fraction(0)) / count
    spread = sum(((value - centre) ** 2 for value in values), Fraction(0)) / count
    return SquaredError((target - centre) ** 2 + spread, (target - centre) ** 2, spread)


def majority_accuracy(q: Number, voters: int) -> Number:
    """The chance that most of some independent voters are right; a tie counts half.

    [majority] P(majority is right) = sum over k > B/2 of C(B, k) q^k (1 - q)^(B - k)
    """
    right, total = between("q", q, 0, 1).as_integer_ratio()
    voters, wrong = whole_number("voters", voters, 1, 10_000), total - right
    doubled, power = 0, 1  # Horner's rule, from all voters right down to half of them
    for k in range(voters, (voters - 1) // 2, -1):
        doubled = doubled * right + comb(voters, k) * power * (1 if 2 * k == voters else 2)
        power *= wrong
    above, below = doubled * right ** ((voters + 1) // 2), 2 * total**voters
    return above / below if isinstance(q, float) else Fraction(above, below)
