"""A decision tree: cut the rows in two, then cut each half, until there is a reason to stop."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cmp_to_key, partial
from heapq import heappop, heappush
from typing import Any, Union

from .aggregation import winner
from .bootstrap import Bag
from .cuts import Cut, Rules, Split, goes_left
from .data import Data, Row, Sample, Totals, root_sample
from .exact import rounded
from .impurity import Halves, compare_gains, gain
from .splits import choose_split, divide


@dataclass(frozen=True)
class Leaf:
    """A node that answers."""

    draws: int
    value: float  # the mean of y, or the number of the commonest class
    counts: tuple[int, ...] = ()  # draws of each class


@dataclass(frozen=True)
class Branch:
    """A node that asks. Its children are places in the tree's list, so nothing need recurse."""

    cut: Cut
    left: int
    right: int
    draws: int
    gain: float


Tree = list[Union[Leaf, Branch]]  # the root comes first
FeatureOrder = Callable[[int], Iterator[int]]  # from a node's path to the features it draws


def leaf_for(data: Data, totals: Totals) -> Leaf:
    """[leaf] The best single answer for some draws."""
    if data.n_classes:
        return Leaf(totals[0], winner(totals[1:]), totals[1:])
    return Leaf(totals[0], rounded(totals[1], totals[0] * data.denominator))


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
    tree: Tree = []
    waiting: list[tuple[Any, int, int, Sample, Split]] = []  # leaves that could be cut: a heap
    largest_gain_first: Callable[[Halves], Any]
    largest_gain_first = cmp_to_key(lambda a, b: compare_gains(rules.criterion, b, a))
    make_leaf = cache(partial(leaf_for, data))  # equal leaves share one object

    def add_leaf(rows: list[int], totals: Totals, path: int) -> None:
        tree.append(make_leaf(totals))
        if not is_pure(data, rows) and within_limits(rules, totals[0], path.bit_length() - 1):
            sample = Sample(data, bag, rows, totals)
            if split := choose_split(sample, rules, feature_order(path)):
                priority = largest_gain_first(split.halves) if rules.max_leaf_nodes else 0
                heappush(waiting, (priority, len(tree) - 1, path, sample, split))

    root = root_sample(data, bag)
    add_leaf(root.rows, root.totals, path=1)
    while waiting and (len(tree) + 1) // 2 != rules.max_leaf_nodes:
        _, place, path, sample, split = heappop(waiting)
        cut, left_rows, right_rows = divide(sample, split)
        gained = rounded(*gain(rules.criterion, split.halves, data.denominator))
        tree[place] = Branch(cut, len(tree), len(tree) + 1, sample.totals[0], gained)
        add_leaf(left_rows, split.halves[0], 2 * path)
        add_leaf(right_rows, split.halves[1], 2 * path + 1)
    return tree


def leaves_reached(trees: Iterable[Tree], rows: Iterable[Row]) -> list[Leaf]:
    """[route] The leaf that each row reaches in the tree paired with it."""
    leaves = []
    for tree, row in zip(trees, rows):
        node: Any = tree[0]
        while type(node) is Branch:
            cut = node.cut
            x = row[cut.feature]
            # A missing value, like a category's NaN threshold, fails both comparisons.
            if x <= cut.threshold:
                node = tree[node.left]
            elif x > cut.threshold:
                node = tree[node.right]
            else:
                node = tree[node.left if goes_left(cut, x) else node.right]
        leaves.append(node)
    return leaves


def path_of(tree: Tree, row: Row) -> list[int]:
    """[route] The places of the nodes that a row passes, from the root to its leaf."""
    path = [0]
    while isinstance(node := tree[path[-1]], Branch):
        path.append(node.left if goes_left(node.cut, row[node.cut.feature]) else node.right)
    return path
