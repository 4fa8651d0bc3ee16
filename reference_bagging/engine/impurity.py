"""How mixed a node's targets are, and how much of that a cut removes.

rss, gini and entropy are the definitions. Growing a tree needs only their difference, gain.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from math import prod
from typing import Any, TypeVar

from .data import Halves, Sample
from .exact import LOG_UNIT, log2

Candidate = TypeVar("Candidate", bound=tuple[Any, ...])  # anything that ends with its halves


def rss(sample: Sample) -> Fraction:
    """[rss] The sum, over draws, of the squared distance from y to the node's mean."""
    data, (draws, total) = sample.data, sample.totals
    squares = sum(sample.bag[row] * data.y[row] ** 2 for row in sample.rows)
    return (squares - Fraction(total**2, draws)) / data.denominator**2


def gini(counts: Sequence[int]) -> Fraction:
    """[gini] Draws times the chance that two of them, with replacement, differ in class."""
    draws = sum(counts)
    return draws - Fraction(sum(count**2 for count in counts), draws)


def entropy(counts: Sequence[int]) -> Fraction:
    """[entropy] The bits needed to spell out the class of every draw."""
    draws = sum(counts)
    return Fraction(sum(count * (log2(draws) - log2(count)) for count in counts), LOG_UNIT)


def impurity(criterion: str, sample: Sample) -> Fraction:
    """[gain] I(t): the node's impurity by the named criterion."""
    if criterion == "squared_error":
        return rss(sample)
    return (gini if criterion == "gini" else entropy)(sample.totals[1:])


def gain(criterion: str, halves: Halves, y_denominator: int = 1) -> tuple[int, int]:
    """[gain] I(node) - I(left) - I(right), as a numerator and a denominator.

    For squared error the squares cancel, leaving n_left n_right / n (left mean - right mean) ** 2.
    Gini is the squared error of one 0/1 target a class, so the same formula serves.
    """
    if criterion == "entropy":
        return sum([power * log2(base) for base, power in entropy_powers(halves)]), LOG_UNIT
    left, right = halves
    n_left, n_right = left[0], right[0]
    squared_gaps = 0
    for k in range(1, len(left)):
        gap = n_right * left[k] - n_left * right[k]
        squared_gaps += gap * gap
    return squared_gaps, n_left * n_right * (n_left + n_right) * y_denominator * y_denominator


def entropy_powers(halves: Halves) -> list[tuple[int, int]]:
    """[entropy-order] Pairs (base, power) whose product of base ** power is 2 ** gain."""
    (n_left, *left), (n_right, *right) = halves
    above = [n_left + n_right, *left, *right]
    below = [n_left, n_right, *map(sum, zip(left, right))]
    return [(n, n) for n in above if n] + [(n, -n) for n in below if n]


def compare_gains(criterion: str, first: Halves, second: Halves) -> int:
    """[gain] [entropy-order] Positive if `first` gains more, zero on an exact tie."""
    if first == second or first == second[::-1]:
        return 0
    (a, b), (c, d) = gain(criterion, first), gain(criterion, second)
    if criterion != "entropy" or abs(a - c) > LOG_UNIT >> 64:
        return a * d - c * b
    # Within 2 ** -64 bits is too close for rounded logarithms: compare 2 ** gain exactly.
    powers: Counter[int] = Counter()
    for sign, halves in (1, first), (-1, second):
        for base, power in entropy_powers(halves):
            powers[base] += sign * power
    above: int = prod(base**power for base, power in powers.items() if power > 0)
    below: int = prod(base**-power for base, power in powers.items() if power < 0)
    return above - below


def largest_gains(criterion: str, candidates: list[Candidate]) -> list[Candidate]:
    """[best-split] The candidates that share the largest gain, in the order given."""
    best = candidates[:1]
    for candidate in candidates[1:]:
        lead = compare_gains(criterion, candidate[-1], best[0][-1])
        if lead > 0:
            best = [candidate]
        elif lead == 0:
            best.append(candidate)
    return best


def gain_order(criterion: str) -> Callable[[Halves], Any]:
    """[leaf-budget] A sort key that puts the largest exact gain first."""

    def behind(first: Halves, second: Halves) -> int:
        return compare_gains(criterion, second, first)

    return cmp_to_key(behind)
