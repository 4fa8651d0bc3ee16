"""Arithmetic that rounds once, at the end, so that no result depends on the order of a sum."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Context
from fractions import Fraction
from functools import cache
from math import fsum, inf, isfinite, isqrt

LOG_UNIT = 2**128


def as_integers(values: Iterable[float]) -> tuple[list[int], int]:
    """[exact-values] Doubles as whole numerators over one denominator, a power of two."""
    ratios = [value.as_integer_ratio() for value in values]
    common = max([denominator for _, denominator in ratios], default=1)
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def rounded(numerator: int, denominator: int) -> float:
    """[round-once] The double nearest to a ratio; infinity past the largest double."""
    try:
        return numerator / denominator
    except OverflowError:
        return inf if numerator > 0 else -inf


def condensed(values: Sequence[float]) -> Sequence[float]:
    """[condensed-sum] Doubles, usually two, whose exact sum is that of `values`."""
    parts, rest = [], list(values)
    try:
        while part := fsum(rest):
            parts.append(part)
            if not isfinite(part):
                break
            rest.append(-part)
    except OverflowError:
        return values
    return parts


def sum_over(values: Sequence[float], divisor: int) -> float:
    """[round-once] The exact sum of `values` (none -inf or NaN) over `divisor`, rounded once."""
    parts = condensed(values)
    if inf in parts:  # a gain or a loss that was already too large for a double
        return inf
    numerators, denominator = as_integers(parts)
    return rounded(sum(numerators), denominator * divisor)


def variance(values: Sequence[float]) -> Fraction:
    """[exact-values] The mean squared distance from the mean, with no rounding at all."""
    (whole, denominator), n = as_integers(values), len(values)
    return Fraction(n * sum(v * v for v in whole) - sum(whole) ** 2, (n * denominator) ** 2)


@cache
def log2(number: int) -> int:
    """[logarithm] LOG_UNIT times log2(number), built from primes so that log ab = log a + log b."""
    for factor in range(2, isqrt(number) + 1):
        if number % factor == 0:
            return log2(factor) + log2(number // factor)
    if number <= 2:
        return LOG_UNIT if number == 2 else 0
    digits = Context(prec=60)  # math.log2 differs between platforms in its last bit
    return int(digits.multiply(digits.divide(digits.ln(number), digits.ln(2)), LOG_UNIT))
