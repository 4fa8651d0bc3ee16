"""What a bootstrap sample of n rows looks like, as exact probabilities."""

from __future__ import annotations

from fractions import Fraction
from math import comb

from ..errors import whole_number


def multiplicity(n: int, times: int) -> Fraction:
    """The chance that a given row is drawn exactly `times` times.

    [multiplicity] P(N_bi = k) = C(n, k) (1/n)^k (1 - 1/n)^(n - k)
    """
    n = whole_number("n", n, 1)
    times = whole_number("times", times, 0, n)
    return Fraction(comb(n, times) * (n - 1) ** (n - times), n**n)


def omission(n: int) -> Fraction:
    """The chance that a given row is never drawn.

    [omission] P(N_bi = 0) = (1 - 1/n)^n
    """
    return multiplicity(n, 0)


def expected_distinct(n: int) -> Fraction:
    """How many different rows a bag holds, on average.

    [distinct] E[distinct rows] = n (1 - (1 - 1/n)^n)
    """
    return n * (1 - omission(n))


def joint_omission(n: int) -> Fraction:
    """The chance that two given rows are both left out.

    [joint-omission] P(N_bi = 0 and N_bj = 0) = (1 - 2/n)^n
    """
    return Fraction(whole_number("n", n, 2) - 2, n) ** n
