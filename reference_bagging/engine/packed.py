"""A tree as a few flat arrays, with no object for a node."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import compress
from typing import Any

from ..core.cuts import Cut, LevelCut, ThresholdCut
from ..core.tree import Branch, Leaf, Tree
from .sums import sum_over

LEAF = -1
Parts = tuple[tuple[int, int], ...]  # each class that a leaf holds, with its count


class PackedTree:
    """Each array has an entry for every node, in the order of core's list."""

    def __init__(self, size: int, n_classes: int) -> None:
        self.n_classes = n_classes  # the length of a leaf's counts
        self.whole_values = n_classes > 0  # whether leaves answer with integers
        self.tests = array("i", [LEAF]) * size  # 2 feature, plus 1 if missing values go left
        self.numbers = array("d", [0]) * size  # a branch's threshold, or a leaf's value
        self.gains = array("d", [0]) * size
        self.draws = array("q", [0]) * size
        self.lefts = array("i", [0]) * size
        self.rights = array("i", [0]) * size
        self.level_cuts: dict[int, LevelCut] = {}
        self.mixed: dict[int, Parts] = {}  # any other leaf has all its draws in its own class

    def arrays(self) -> tuple[array[Any], ...]:
        return self.tests, self.numbers, self.gains, self.draws, self.lefts, self.rights

    def contents(self) -> tuple[object, ...]:
        numbers = [each.tobytes() for each in self.arrays()]  # as bytes, NaN equals itself
        return self.n_classes, numbers, self.level_cuts, self.mixed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PackedTree) and self.contents() == other.contents()

    def values(self) -> list[float]:
        """For each node, its value if it is a leaf."""
        if not self.whole_values:
            return self.numbers.tolist()
        return [int(value) if test < 0 else 0 for test, value in zip(self.tests, self.numbers)]

    def parts(self, place: int) -> Parts:
        """A leaf's classes and their counts."""
        if place in self.mixed or not self.n_classes:
            return self.mixed.get(place, ())
        return ((int(self.numbers[place]), self.draws[place]),)

    def counts(self) -> list[tuple[int, ...]]:
        """For each node, the count of every class if it is a leaf. Equal counts share a tuple."""
        found: list[tuple[int, ...]] = [()] * len(self.tests)
        known: dict[Parts, tuple[int, ...]] = {(): ()}
        for place, test in enumerate(self.tests if self.n_classes else ()):
            if test < 0:
                parts = self.parts(place)
                if parts not in known:
                    counts = [0] * self.n_classes
                    for label, count in parts:
                        counts[label] = count
                    known[parts] = tuple(counts)
                found[place] = known[parts]
        return found


def parts_of(counts: Sequence[int]) -> Parts:
    """[flat-tree] The classes that have any draws, with their counts."""
    return tuple(zip(compress(range(len(counts)), counts), filter(None, counts)))


def pack(nodes: Tree) -> PackedTree:
    """[flat-tree] Any tree, even another library's."""
    leaves = [node for node in nodes if isinstance(node, Leaf)]
    packed = PackedTree(len(nodes), max(len(leaf.counts) for leaf in leaves))
    packed.whole_values = all(isinstance(leaf.value, int) for leaf in leaves)
    for place, node in enumerate(nodes):
        packed.draws[place] = node.draws
        if isinstance(node, Leaf):
            packed.numbers[place] = node.value
            if packed.n_classes and (parts := parts_of(node.counts)) != packed.parts(place):
                packed.mixed[place] = ((0, 0),) if node.counts and not parts else parts
            continue
        packed.tests[place] = 2 * node.cut.feature + node.cut.missing_left
        packed.lefts[place], packed.rights[place] = node.left, node.right
        packed.gains[place] = node.gain
        if isinstance(node.cut, LevelCut):
            packed.level_cuts[place] = node.cut
        else:
            packed.numbers[place] = node.cut.threshold
    return packed


def unpack(packed: PackedTree) -> Tree:
    """[flat-tree] The tree as core's records."""
    values, counts = packed.values(), packed.counts()
    nodes: Tree = []
    for place, (test, draws) in enumerate(zip(packed.tests, packed.draws)):
        if test == LEAF:
            nodes.append(Leaf(draws, values[place], counts[place]))
            continue
        cut: Cut | None = packed.level_cuts.get(place)
        if cut is None:
            cut = ThresholdCut(test >> 1, packed.numbers[place], test & 1 == 1)
        left, right = packed.lefts[place], packed.rights[place]
        nodes.append(Branch(cut, left, right, draws, packed.gains[place]))
    return nodes


def impurity_importance(trees: Sequence[PackedTree], n_features: int) -> list[float]:
    """[impurity-importance] core.importance.impurity_importance."""
    gains: list[list[float]] = [[] for _ in range(n_features)]
    for packed in trees:
        for test, gain in zip(packed.tests, packed.gains):
            if test != LEAF:
                gains[test >> 1].append(gain)
    return [sum_over(feature_gains, len(trees)) for feature_gains in gains]
