"""Speed, and nothing else: tree.path_of again, at one comparison a level."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Any

from .aggregation import Answer
from .cuts import LevelCut, goes_left
from .data import Row
from .exact import as_integers
from .tree import Leaf, Tree

Linked = tuple[int, Any, Any, Any]  # (place in a doubled row, threshold or answer, left, right)


class Levels:
    """Stands where a threshold would, so that `x <= levels` asks a cut on a category."""

    def __init__(self, cut: LevelCut) -> None:
        self.cut = cut

    def __ge__(self, x: float) -> bool:
        return goes_left(self.cut, x)


def doubled(row: Row) -> Row:
    """[linked-route] The row, and then the row again with its missing values at minus infinity."""
    total = sum(row)  # NaN if anything is missing
    return [*row, *(row if total == total else [x if x == x else -inf for x in row])]


def linked(tree: Tree, n_features: int, answer: Callable[[Leaf], Answer]) -> Linked:
    """[linked-route] The root, holding its children themselves; a leaf holds its answer."""
    order, waiting = [], [0]
    while waiting:  # depth first, so that a path's nodes lie near each other in memory
        order.append(waiting.pop())
        if not isinstance(node := tree[order[-1]], Leaf):
            waiting += node.left, node.right
    links: list[Any] = [None] * len(tree)
    for place in reversed(order):
        if isinstance(node := tree[place], Leaf):
            links[place] = 0, answer(node), None, None
        elif isinstance(cut := node.cut, LevelCut):  # `x <= cut` asks the cut itself
            links[place] = cut.feature, Levels(cut), links[node.left], links[node.right]
        else:
            at = cut.feature + n_features * cut.missing_left
            threshold = cut.threshold + 0.0  # a copy, which lies beside its neighbours in memory
            links[place] = at, threshold, links[node.left], links[node.right]
    root: Linked = links[0]
    return root


def linked_wholes(trees: Sequence[Tree], n_features: int) -> tuple[list[Linked], int]:
    """[whole-leaves] Roots with whole answers, and the divisor that makes their sum the mean."""
    values = {node.value for tree in trees for node in tree if isinstance(node, Leaf)}
    numerators, denominator = as_integers(values)
    whole = dict(zip(values, numerators))
    roots = [linked(tree, n_features, lambda leaf: whole[leaf.value]) for tree in trees]
    return roots, denominator * len(trees)


def answers_reached(roots: Iterable[Linked], doubled_rows: Iterable[Row]) -> list[Answer]:
    """[linked-route] The answer that each row reaches in the tree paired with it."""
    answers = []
    for (at, value, left, right), row in zip(roots, doubled_rows):
        while left is not None:
            at, value, left, right = left if row[at] <= value else right
        answers.append(value)
    return answers
