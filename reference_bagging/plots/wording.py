"""Cuts and leaves in a model's own names, for figures and explanations."""

from __future__ import annotations

from typing import Any

from ..engine.cuts import Cut, LevelCut
from ..engine.tree import Leaf, Tree
from ..errors import whole_number
from ..formats.text import figure, printable


def tree_of(model: Any, member: int) -> Tree:
    """One member's nodes."""
    trees: list[Tree] = model.trees_
    return trees[whole_number("member", member, 0, len(trees) - 1)]


def condition(model: Any, cut: Cut) -> str:
    """What a row must satisfy to go left, without the feature's name."""
    if isinstance(cut, LevelCut):
        levels = [model.columns_.levels[cut.feature][int(code)] for code in sorted(cut.left_levels)]
        return printable(f"is {' or '.join(levels)}") if levels else "is missing"
    if cut.threshold == float("inf"):
        return "is not missing"
    short = f"{cut.threshold:.12g}"  # hides the last-bit noise of a midpoint
    return f"≤ {short.removesuffix('.0')}"


def question(model: Any, cut: Cut) -> str:
    """A cut, with its feature's name."""
    return f"{printable(model.columns_.labels[cut.feature])} {condition(model, cut)}"


def answer(model: Any, leaf: Leaf) -> str:
    """A leaf's number or class."""
    return printable(model.classes_[int(leaf.value)]) if leaf.counts else figure(leaf.value)


def counted(count: int, thing: str) -> str:
    """1 draw, 2 draws."""
    return f"{count:,} {thing}{'s' * (count != 1)}"
