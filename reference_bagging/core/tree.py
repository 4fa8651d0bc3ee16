"""A decision tree: cut the draws in two, then cut each half, until there is a reason to stop."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Union

from .bootstrap import Bag
from .cuts import Cut, divide, goes_left
from .exact import rounded
from .many_levels import with_safe_categories
from .randomness import feature_order
from .rules import Rules
from .splits import Candidate, best_cut, place_of_best
from .table import Row, Sample, Table, Totals, totals_of


@dataclass(frozen=True)
class Leaf:
    """A node that answers."""

    draws: int
    value: float  # the mean of y, or the commonest class
    counts: tuple[int, ...] = ()  # the draws of each class


@dataclass(frozen=True)
class Branch:
    """A node that asks. `left` and `right` are the places of its children in the tree's list."""

    cut: Cut
    left: int
    right: int
    draws: int
    gain: float


Tree = list[Union[Leaf, Branch]]  # the root comes first


@dataclass(frozen=True)
class OpenLeaf:
    """A leaf of a growing tree that has no reason to stop, with the cut that it will make."""

    place: int
    depth: int
    address: int  # the root's is 1, and a node's children have 2 * address and 2 * address + 1
    sample: Sample
    best: Candidate


def grow(table: Table, bag: Bag, rules: Rules, key: int) -> Tree:
    """The tree of one bag. `key` seeds the features that its nodes draw.

    Every node starts as a leaf, and waits in `open_leaves` if it is to become a branch. With this
    list in place of recursion, the best cuts can go first and no tree is too deep for Python.

    [grow] start with one leaf that holds the bag; while some leaf has no reason to stop, cut it
    [leaf-budget] with max_leaf_nodes, cut next the leaf whose chosen cut has the largest exact gain
    """
    tree: Tree = []
    open_leaves: list[OpenLeaf] = []

    def add_leaf(sample: Sample, depth: int, address: int) -> None:
        tree.append(leaf_for(totals_of(sample)))
        best = cut_to_make(sample, depth, rules, feature_order(key, len(table.X[0]), address))
        if best is not None:
            open_leaves.append(OpenLeaf(len(tree) - 1, depth, address, sample, best))

    add_leaf(root_sample(table, bag, rules), depth=0, address=1)
    n_leaves = 1
    while open_leaves and n_leaves != rules.max_leaf_nodes:
        turn = 0  # with no limit, every open leaf gets its turn, so the order does not matter
        if rules.max_leaf_nodes is not None:
            turn = place_of_best([leaf.best for leaf in open_leaves], rules.criterion)
        leaf = open_leaves.pop(turn)
        cut, gain, draws = leaf.best.cut, rounded(leaf.best.gain), tree[leaf.place].draws
        tree[leaf.place] = Branch(cut, len(tree), len(tree) + 1, draws, gain)
        left, right = divide(leaf.sample, cut)
        add_leaf(left, leaf.depth + 1, 2 * leaf.address)
        add_leaf(right, leaf.depth + 1, 2 * leaf.address + 1)
        n_leaves += 1
    return tree


def cut_to_make(sample: Sample, depth: int, rules: Rules, features: list[int]) -> Candidate | None:
    """A node's cut, or None if it stays a leaf. A new reason to stop belongs here.

    [stop] all its targets are equal; or N < min_samples_split; or its depth is max_depth
    (the root's is 0); or it has no candidate
    """
    if must_stop(sample, depth, rules):
        return None
    return best_cut(sample, rules, features)


def root_sample(table: Table, bag: Bag, rules: Rules) -> Sample:
    """The draws that a tree starts from.

    [grow] start with one leaf that holds the bag
    """
    root = Sample(table, {row: times for row, times in enumerate(bag) if times})
    return Sample(with_safe_categories(root), root.draws) if rules.many_levels == "auto" else root


def must_stop(sample: Sample, depth: int, rules: Rules) -> bool:
    """The reasons to stop that need no look at the cuts.

    [stop] all its targets are equal; or N < min_samples_split; or its depth is max_depth
    """
    targets = {sample.table.y[row] for row in sample.draws}
    too_small = sum(sample.draws.values()) < rules.min_samples_split
    too_deep = rules.max_depth is not None and depth >= rules.max_depth
    return len(targets) == 1 or too_small or too_deep


def leaf_for(totals: Totals) -> Leaf:
    """The best single answer for some draws.

    [leaf] regression: round(S / N); classes: the k with the largest c_k, the lowest on a tie
    """
    if totals.counts:
        return Leaf(totals.draws, totals.counts.index(max(totals.counts)), totals.counts)
    return Leaf(totals.draws, rounded(totals.sum / totals.draws))


def path_of(tree: Tree, row: Row) -> list[int]:
    """The places of the nodes that a row passes, from the root to a leaf.

    [route] go left if x_j <= t, otherwise right
    """
    places = [0]
    while isinstance(node := tree[places[-1]], Branch):
        places.append(node.left if goes_left(node.cut, row[node.cut.feature]) else node.right)
    return places


def leaf_reached(tree: Tree, row: Row) -> Leaf:
    """The leaf that answers for a row.

    [route] a tree's answer for a row is the leaf that the row reaches
    """
    leaf = tree[path_of(tree, row)[-1]]
    assert isinstance(leaf, Leaf)
    return leaf
