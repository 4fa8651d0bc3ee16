"""Work in fractions and round once, at the end, so that no rounding error decides a result."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf


def rounded(exact: Fraction) -> float:
    """An exact value as a float. The spec's formulas write this as round(...).

    [round-once] round(q) = the double nearest to q, the even one on a tie;
    ±infinity past the largest double
    """
    try:
        return float(exact)
    except OverflowError:
        return inf if exact > 0 else -inf


def variance(values: Sequence[float]) -> Fraction:
    """The mean squared distance from the mean.

    [exact-values] every finite double is a fraction, and is taken at that exact value
    """
    exact = [Fraction(value) for value in values]
    mean = sum(exact, Fraction(0)) / len(exact)
    return sum(((value - mean) ** 2 for value in exact), Fraction(0)) / len(exact)
