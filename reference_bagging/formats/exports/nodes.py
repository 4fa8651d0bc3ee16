"""What an export keeps of a node, in either language: a branch's question or a leaf's answer."""

from __future__ import annotations

from math import gcd, inf
from struct import pack, unpack
from typing import NamedTuple

from ...core.cuts import Cut, LevelCut
from ...core.tree import Leaf
from ...errors import InputError
from ...record import Fit

LARGEST_FLOAT32 = (2 - 2.0**-23) * 2.0**127
Vote = tuple[tuple[int, int], ...]  # each class that gets part of a tree's vote, and its count


def nearest_float32(number: float) -> float:
    """The nearest 32-bit float to a number that lies within their range."""
    return float(unpack("<f", pack("<f", number))[0])


def float32_below(threshold: float) -> float:
    """The largest 32-bit float that is at most the threshold. It sends each such float its way."""
    if threshold < -LARGEST_FLOAT32:
        return -inf
    if threshold > LARGEST_FLOAT32:
        return inf if threshold == inf else LARGEST_FLOAT32
    if (nearest := nearest_float32(threshold)) <= threshold:
        return nearest
    (bits,) = unpack("<I", pack("<f", nearest))  # neighbouring floats have neighbouring bits
    return float(unpack("<f", pack("<I", bits - 1 if threshold > 0 else bits + 1))[0])


class Question(NamedTuple):
    """Is a feature's value at most a threshold, or one of some levels?"""

    feature: int
    operand: float | tuple[int, ...]
    yes_left: bool
    missing_left: bool


def question_of(cut: Cut, float32: bool) -> Question:
    """A cut on levels lists only the side that unseen levels avoid, which has the fewer draws."""
    if isinstance(cut, LevelCut):
        levels = cut.right_levels if cut.unseen_left else cut.left_levels
        operand = tuple(sorted(map(int, levels)))
        return Question(cut.feature, operand, not cut.unseen_left, cut.missing_left)
    threshold = float32_below(cut.threshold) if float32 else float(cut.threshold)
    return Question(cut.feature, threshold, True, cut.missing_left)


class Answers:
    """Turns each leaf into one number: its value, or the place of its vote in a shared list."""

    def __init__(self, fit: Fit, float32: bool) -> None:
        self.fit, self.float32 = fit, float32
        self.largest = 0.0
        # Undivided votes come first, so that the place of one is its class.
        self.votes: dict[Vote, int] = {((label, 1),): label for label in range(fit.n_classes)}

    def add(self, leaf: Leaf) -> float:
        """The number that stands for this leaf."""
        if self.fit.voting == "hard":
            return int(leaf.value)
        if self.fit.voting == "soft":
            common = gcd(*leaf.counts)
            vote = tuple((k, count // common) for k, count in enumerate(leaf.counts) if count)
            return self.votes.setdefault(vote, len(self.votes))
        self.largest = max(self.largest, abs(leaf.value))
        if self.float32 and self.largest > LARGEST_FLOAT32:
            raise InputError(f"a leaf holds {leaf.value:g}, which is too large for float32")
        return nearest_float32(leaf.value) if self.float32 else float(leaf.value)

    @property
    def divided(self) -> bool:
        """Whether any leaf divides its vote between classes."""
        return len(self.votes) > self.fit.n_classes

    @property
    def scale(self) -> float:
        """A power of two that keeps a sum of one leaf from each tree finite. It is usually 1."""
        n_trees = len(self.fit.members)
        if self.largest * n_trees < (1e38 if self.float32 else 1e308):
            return 1.0
        return 0.5 ** (n_trees.bit_length() + 1)


def total_of(vote: Vote) -> int:
    """The count that stands for a tree's whole vote."""
    return sum(count for _, count in vote)
