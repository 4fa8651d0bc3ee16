"""How much a bagged prediction would change with other training rows, from the bags at hand."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import e, lcm
from typing import NamedTuple

from ..engine.bootstrap import Bag
from ..engine.exact import as_integers, rounded
from ..errors import InputError


class Variance(NamedTuple):
    """An estimate, and what having only B members does to it."""

    uncorrected: Fraction
    correction: Fraction  # the part of it that is noise from the bags
    least: Fraction  # v / B: the prediction varies this much from its bags alone


def deviations(predictions: Sequence[float]) -> tuple[list[int], int, Fraction]:
    """[jackknife] f_b - bagged as whole numbers over one denominator, and v / B."""
    whole, denominator = as_integers(predictions)
    count, total = len(whole), sum(whole)
    apart, below = [count * value - total for value in whole], count * denominator
    return apart, below, Fraction(sum([own * own for own in apart]), (count * below) ** 2)


def members_drawing(bags: Sequence[Bag]) -> list[list[int]]:
    """[infinitesimal-jackknife] For each row, every member that drew it, as often as it did."""
    return [[b for b, count in enumerate(own) for _ in range(count)] for own in zip(*bags)]


def infinitesimal_jackknife(predictions: Sequence[float], drawing: list[list[int]]) -> Variance:
    """[infinitesimal-jackknife] Add up how the prediction covaries with each row's count."""
    apart, below, least = deviations(predictions)
    # The deviations add up to zero, so the "- 1" in N_bi - 1 drops out.
    squares = sum([sum(map(apart.__getitem__, members)) ** 2 for members in drawing])
    return Variance(Fraction(squares, (len(apart) * below) ** 2), len(drawing) * least, least)


def members_omitting(bags: Sequence[Bag]) -> list[list[int]]:
    """[jackknife] The OOB set of each row that has one."""
    sets = [[b for b, count in enumerate(own) if not count] for own in zip(*bags)]
    if sum(map(bool, sets)) < 2:
        raise InputError(
            "the jackknife needs more members: fewer than two rows were ever out of bag"
        )
    return [members for members in sets if members]


def jackknife(predictions: Sequence[float], omitting: list[list[int]]) -> Variance:
    """[jackknife] Add up how far the prediction moves when each row is left out."""
    apart, below, least = deviations(predictions)
    n, common = len(omitting), lcm(*set(map(len, omitting)))
    squares = sum(
        [(sum(map(apart.__getitem__, own)) * (common // len(own))) ** 2 for own in omitting]
    )
    uncorrected = Fraction((n - 1) * squares, n * (common * below) ** 2)
    return Variance(uncorrected, (Fraction(e) - 1) * n * least, least)


def reported(variance: Variance, corrected: bool = True) -> float:
    """[corrected-variance] Less its Monte Carlo noise, but never below v / B."""
    value = variance.uncorrected
    if corrected:
        value = max(value - variance.correction, variance.least)
    return rounded(value.numerator, value.denominator)
