"""A decision tree: cut the rows in two, then cut each half, until there is a reason to stop."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from typing import Any

from ..core.tree import Branch as Branch
from ..core.tree import Leaf as Leaf
from ..core.tree import Tree as Tree
from .aggregation import winner
from .bootstrap import Bag
from .cuts import Rules, Split, goes_left
from .data import Data, Row, Sample, Totals, children, root_sample
from .exact import rounded
from .impurity import gain, gain_order
from .splits import choose_split, cut_for

# From a node's path to the features it draws. The root's path is 1; t has children 2t and 2t + 1.
FeatureOrder = Callable[[int], Iterator[int]]


@lru_cache(maxsize=2**13)  # the same small leaves recur in tree after tree, and can be shared
def leaf_for(totals: Totals, n_classes: int, y_denominator: int) -> Leaf:
    """[leaf] The best single answer for some draws."""
    if n_classes:
        return Leaf(totals[0], winner(totals[1:]), totals[1:])
    return Leaf(totals[0], rounded(totals[1], totals[0] * y_denominator))


def is_pure(data: Data, rows: list[int]) -> bool:
    """[stop] Whether all these rows have the same target."""
    y, first = data.y, data.y[rows[0]]
    for row in rows:  # noqa: SIM110 (three times as fast as all() on small nodes)
        if y[row] != first:
            return False
    return True


def within_limits(rules: Rules, size: int, depth: int) -> bool:
    """[stop] Whether the user's limits let a node of this size and depth be cut."""
    return size >= rules.min_samples_split and (rules.max_depth is None or depth < rules.max_depth)


def grow(data: Data, bag: Bag, rules: Rules, feature_order: FeatureOrder) -> Tree:
    """[grow] [leaf-budget] The tree of one bag."""
    tree: list[Any] = []  # a node that waits to be cut is None
    waiting: list[tuple[Any, int, int, Sample, Split]] = []  # a heap; a queue if no leaf budget
    largest_gain_first = gain_order(rules.criterion)

    def add_node(sample: Sample, path: int) -> None:
        size, depth = sample.totals[0], path.bit_length() - 1
        may_cut = not is_pure(data, sample.rows) and within_limits(rules, size, depth)
        if may_cut and (split := choose_split(sample, rules, feature_order(path))):
            priority = largest_gain_first(split.halves) if rules.max_leaf_nodes else 0
            heappush(waiting, (priority, len(tree), path, sample, split))
            tree.append(None)
        else:
            tree.append(leaf_for(sample.totals, data.n_classes, data.denominator))

    add_node(root_sample(data, bag, rules.max_features), path=1)
    while waiting and (len(tree) + 1) // 2 != rules.max_leaf_nodes:  # that counts the leaves so far
        _, place, path, sample, split = heappop(waiting)
        _, order, position, halves = split
        gained = rounded(*gain(rules.criterion, halves, data.denominator))
        tree[place] = Branch(
            cut_for(sample, split), len(tree), len(tree) + 1, sample.totals[0], gained
        )
        left, right = children(sample, order[:position], order[position:], halves)
        add_node(left, 2 * path)
        add_node(right, 2 * path + 1)
    for _, place, _, sample, _ in waiting:  # the leaf budget ran out
        tree[place] = leaf_for(sample.totals, data.n_classes, data.denominator)
    return tree


def path_of(tree: Tree, row: Row) -> list[int]:
    """[route] The places of the nodes that a row passes, root first; the leaf predicts."""
    path = [0]
    while isinstance(node := tree[path[-1]], Branch):
        path.append(node.left if goes_left(node.cut, row[node.cut.feature]) else node.right)
    return path
