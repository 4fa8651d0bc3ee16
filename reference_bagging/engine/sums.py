"""Exact sums of doubles, in whole numbers where core uses fractions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import fsum, inf, isfinite
from operator import ne


def as_integers(values: Iterable[float]) -> tuple[list[int], int]:
    """[exact-values] Doubles as whole numerators over one denominator, a power of two."""
    ratios = [value.as_integer_ratio() for value in values]
    common = max([denominator for _, denominator in ratios], default=1)
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def quotient(numerator: int, denominator: int) -> float:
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
    """[condensed-sum] The exact sum of `values` over `divisor`, rounded once."""
    parts = condensed(values)
    for part in parts:
        if not isfinite(part):  # a gain that was too large for a double, or is not known
            return part
    numerators, denominator = as_integers(parts)
    return quotient(sum(numerators), denominator * divisor)


def mean(values: Sequence[float]) -> float:
    """[mean] core.aggregation.mean."""
    return sum_over(values, len(values))


def total_loss(y: Sequence[float], predicted: Sequence[float], n_classes: int) -> Fraction:
    """[oob-error] The sum of squared errors or, for classes, the number of mistakes."""
    if n_classes:
        return Fraction(sum(map(ne, y, predicted)))
    numerators, denominator = as_integers([*y, *predicted])
    squares = [(a - b) ** 2 for a, b in zip(numerators, numerators[len(y) :])]
    return Fraction(sum(squares), denominator**2)


def squared_error_rises(
    y: Sequence[float], before: Sequence[float], afters: Sequence[dict[int, float]]
) -> list[float]:
    """[permutation-importance] The rise in mean squared error, if some rows get other answers."""
    values = {*y, *before}.union(*[after.values() for after in afters])
    numerators, denominator = as_integers(values)
    whole = dict(zip(values, numerators))
    truths = [whole[truth] for truth in y]
    losses = [(truth - whole[guess]) ** 2 for truth, guess in zip(truths, before)]
    rises = []
    for after in afters:
        rise = 0
        for row, guess in after.items():
            miss = truths[row] - whole[guess]
            rise += miss * miss - losses[row]
        rises.append(quotient(rise, len(y) * denominator**2))
    return rises
