"""Decisions that the OOB error can make, and a check on whether to believe it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import inf, isqrt

from ..core.oob import loss as loss_of
from ..engine.api import mean

STEP, FEWEST_TREES, MOST_TREES = 50, 100, 2000
FEWEST_ROWS_COMPARED = 20


def feature_counts_to_try(p: int) -> list[int]:
    """Both defaults, all features, and powers of two unless one is near those.

    [tune-features] try m = floor(sqrt p), max(1, floor(p/3)) and p, and each power of two up to p
    that is more than a quarter away from each of those
    """
    usual = {max(1, p // 3), isqrt(p), p}
    powers = {2**k for k in range(p.bit_length())}
    return sorted(usual | {m for m in powers if all(4 * abs(m - near) > near for near in usual)})


def best_feature_count(errors: Mapping[int, float]) -> int:
    """The m with the lowest OOB error; the smallest on a tie.

    [tune-features] keep the lowest reported OOB error, the smallest m on a tie
    """
    return min(sorted(errors), key=errors.__getitem__)


def has_enough_trees(curve: Sequence[float | None]) -> bool:
    """Whether the last two quarters of the OOB curve are within 1% of each other.

    [flat-curve] stop at the first B of 100, 150, ..., 2000 at which |a - b| <= b / 100, or at 2000
    """
    count = len(curve)
    if count % STEP or not FEWEST_TREES <= count < MOST_TREES:
        return count >= MOST_TREES
    errors = [inf if error is None else error for error in curve]
    earlier, later = mean(errors[count // 2 : count * 3 // 4]), mean(errors[count * 3 // 4 :])
    if inf in (earlier, later):
        return earlier == later
    return 100 * abs(Fraction(earlier) - Fraction(later)) <= later


def errors_disagree(
    first: Sequence[tuple[float, float]], second: Sequence[tuple[float, float]], classifying: bool
) -> bool:
    """Whether two sets of (truth, prediction) differ beyond chance in loss.

    [error-gap] they disagree if (mean_1 - mean_2)^2 > 9 s^2 (1/n_1 + 1/n_2)
    """
    if min(len(first), len(second)) < FEWEST_ROWS_COMPARED:
        return False
    a, b = ([loss_of(y, guess, classifying) for y, guess in pairs] for pairs in (first, second))
    n, zero = len(a) + len(b), Fraction(0)
    variance = (sum((loss * loss for loss in a + b), zero) - sum(a + b, zero) ** 2 / n) / (n - 1)
    gap = sum(a, zero) / len(a) - sum(b, zero) / len(b)
    return gap * gap > 9 * variance * Fraction(n, len(a) * len(b))
