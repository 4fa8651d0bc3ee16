"""What a bootstrap sample of n rows looks like, as exact probabilities."""

from __future__ import annotations

from fractions import Fraction
from math import comb

from ..errors import whole_number


def multiplicity(n: int, times: int) -> Fraction:
    """[multiplicity] The chance that a given row is drawn exactly `times` times."""
    n = whole_number("n", n, 1)
    times = whole_number("times", times, 0, n)
    return Fraction(comb(n, times) * (n - 1) ** (n - times), n**n)


def omission(n: int) -> Fraction:
    """[omission] The chance that a given row is never drawn."""
    return multiplicity(n, 0)


def expected_distinct(n: int) -> Fraction:
    """[distinct] How many different rows a bag holds, on average."""
    return n * (1 - omission(n))


def joint_omission(n: int) -> Fraction:
    """[joint-omission] The chance that two given rows are both left out."""
    return Fraction(whole_number("n", n, 2) - 2, n) ** n
