"""Square roots of exact values, however large or small, with the same bits on every platform."""

from __future__ import annotations

from fractions import Fraction
from math import sqrt

from ..core.exact import rounded


def scaled_root(square: Fraction) -> Fraction:
    """The root to 53 bits. Scaling first keeps the square from overflowing or vanishing.

    [root] root(q) = round(2^k sqrt(round(q / 4^k)))
    """
    half_bits = (square.numerator.bit_length() - square.denominator.bit_length()) // 2
    scale = Fraction(2) ** half_bits
    return scale * Fraction(sqrt(square / scale**2))


def square_root(square: Fraction) -> float:
    """The same, as a double.

    [root] root(q) = round(2^k sqrt(round(q / 4^k)))
    """
    return rounded(scaled_root(square))
