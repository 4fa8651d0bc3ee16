"""The AGG in bagging: many members' answers become one."""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm
from typing import Any

from .exact import sum_over

# One member's answer for one row, by the way answers are combined:
# "mean", a number; "hard", a class number; "soft", a whole-number weight for each class.
Answer = Any


def mean(values: Sequence[float]) -> float:
    """[mean] The members' average."""
    return sum_over(values, len(values))


def winner(support: Sequence[Any]) -> int:
    """[vote] The class with the most support; the lowest one on a tie."""
    return support.index(max(support))


def hard_support(votes: Sequence[int], n_classes: int) -> list[int]:
    """[vote] How many members vote for each class."""
    support = [0] * n_classes
    for vote in votes:
        support[vote] += 1
    return support


def soft_support(weights: Sequence[Sequence[int]]) -> list[int]:
    """[soft-vote] The sum of the members' class shares, over a common denominator."""
    common = lcm(*map(sum, weights))
    scales = [common // sum(member) for member in weights]
    return [sum(map(int.__mul__, scales, of_class)) for of_class in zip(*weights)]


def support_for(voting: str, answers: Sequence[Answer], n_classes: int) -> list[int]:
    """[vote] [soft-vote] Each class's support, by either kind of vote."""
    return soft_support(answers) if voting == "soft" else hard_support(answers, n_classes)


def shares(support: Sequence[int]) -> list[float]:
    """[vote-share] Each class's part of the total support."""
    total = sum(support)
    return [part / total for part in support]


def aggregate(voting: str, answers: Sequence[Answer], n_classes: int) -> float:
    """[mean] [vote] The bagged prediction: a number, or a class number."""
    return mean(answers) if voting == "mean" else winner(support_for(voting, answers, n_classes))
