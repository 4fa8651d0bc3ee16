"""How much a bagged prediction would change with other training rows, from the bags at hand."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, e, isqrt, lcm
from typing import NamedTuple

from ..core.bootstrap import Bag
from ..engine import api as engine
from ..errors import InputError
from .roots import scaled_root

# Each method's correction, as a multiple of n v / B.
CORRECTIONS = {
    "average": Fraction(e) / 2,
    "jackknife": Fraction(e) - 1,
    "infinitesimal": Fraction(1),
}


class Variance(NamedTuple):
    """An estimate, and the part of it that is, on average, only noise from having few members."""

    uncorrected: Fraction
    correction: Fraction


def deviations(predictions: Sequence[float]) -> tuple[list[int], int, Fraction]:
    """f_b - bagged as whole numbers over one denominator, and v / B.

    [jackknife] d_b = f_b - (the exact mean of the f_b); v = (1/B) sum_b d_b^2
    """
    numerators, denominator = engine.as_integers(predictions)
    count, total = len(numerators), sum(numerators)
    apart, below = [count * value - total for value in numerators], count * denominator
    return apart, below, Fraction(sum([gap * gap for gap in apart]), (count * below) ** 2)


def members_drawing(bags: Sequence[Bag]) -> list[list[int]]:
    """For each row, every member that drew it, as often as it did.

    [infinitesimal-jackknife] C_i = (1/B) sum_b (N_bi - 1) d_b
    """
    return [[b for b, count in enumerate(counts) for _ in range(count)] for counts in zip(*bags)]


def infinitesimal_jackknife(predictions: Sequence[float], drawing: list[list[int]]) -> Variance:
    """Add up how the prediction covaries with each row's count.

    [infinitesimal-jackknife] V = sum_i C_i^2, C_i = (1/B) sum_b (N_bi - 1) d_b;
    correction = n v / B
    """
    apart, below, noise = deviations(predictions)
    # The deviations add up to zero, so the "- 1" in N_bi - 1 drops out.
    squares = sum([sum(map(apart.__getitem__, members)) ** 2 for members in drawing])
    return Variance(Fraction(squares, (len(apart) * below) ** 2), len(drawing) * noise)


def members_omitting(bags: Sequence[Bag]) -> list[list[int]]:
    """The OOB set of each row that has one.

    [oob-set] O_i = {b : N_bi = 0}
    """
    sets = [[b for b, count in enumerate(counts) if not count] for counts in zip(*bags)]
    if sum(map(bool, sets)) < 2:
        raise InputError("the jackknife needs two rows that were each out of some bag")
    return [members for members in sets if members]


def jackknife(predictions: Sequence[float], omitting: list[list[int]]) -> Variance:
    """Add up how far the prediction moves when each row is left out.

    [jackknife] V = ((n - 1) / n) sum_i (the mean of d_b over O_i)^2; correction = (e - 1) n v / B
    """
    apart, below, noise = deviations(predictions)
    n, common = len(omitting), lcm(*set(map(len, omitting)))
    squares = 0
    for members in omitting:
        squares += (sum(map(apart.__getitem__, members)) * (common // len(members))) ** 2
    uncorrected = Fraction((n - 1) * squares, n * (common * below) ** 2)
    return Variance(uncorrected, CORRECTIONS["jackknife"] * n * noise)


def average(estimates: Sequence[Variance]) -> Variance:
    """One estimate runs high and the other low, so their mean is nearer than either.

    [corrected-variance] "average" takes the mean of the two V, and of the two corrections
    """
    return Variance(*(sum(parts, Fraction(0)) / len(estimates) for parts in zip(*estimates)))


def corrected_variance(variance: Variance, n_rows: int) -> Fraction:
    """The estimate less its bias, taken as a noisy reading of a number that must be positive.

    [corrected-variance] r = V - correction; s^2 = 2 correction^2 / n;
    reported = (r + root(r^2 + 4 s^2)) / 2
    """
    reading = variance.uncorrected - variance.correction
    return (reading + scaled_root(reading**2 + 8 * variance.correction**2 / n_rows)) / 2


def members_for_error_bars(n_rows: int, method: str) -> int:
    """The smallest forest whose error bars are more signal than noise.

    [enough-members] B >= 22 c sqrt(n), where the correction is c n v / B
    """
    return isqrt(ceil((22 * CORRECTIONS[method]) ** 2 * n_rows) - 1) + 1
