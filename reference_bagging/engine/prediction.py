"""A forest's answers. Where it can, each leaf answers with an integer, and one sum combines them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import isqrt, lcm
from operator import itemgetter
from typing import Any

from ..core.table import Row
from .masks import Batch, leaves_reached
from .packed import LEAF, PackedTree, Parts
from .sums import as_integers
from .walking import Linked, answers_of_trees, linked, readable

Answer = Any  # by the voting: "mean", a number; "hard", a class; "soft", a count for each class

FEWEST_IN_BATCH = 128
MOST_IN_BATCH = 4096
MOST_MASK_BITS = 2**28
NODES_FOR_MASKS = 3000  # in larger trees, a mask has too few of its bits set
MOST_VOTE_BITS = 2**12


def leaf_answers(packed: PackedTree, voting: str) -> Sequence[Answer]:
    """[flat-tree] For each node, its answer if it is a leaf."""
    return packed.counts() if voting == "soft" else packed.values()


def leaf_votes(packed: PackedTree, voting: str) -> list[Parts]:
    """[vote] [soft-vote] For each leaf, the classes that share its vote, and in what proportion."""
    votes: list[Parts] = [
        ((int(value), 1),) if test == LEAF else ()
        for test, value in zip(packed.tests, packed.numbers)
    ]
    if voting == "soft":
        for place, parts in packed.mixed.items():
            votes[place] = parts or votes[place]
    return votes


def draws_of(parts: Parts) -> int:
    """[soft-vote] The sum of a leaf's counts."""
    return sum([count for _, count in parts])


class Predictor:
    """A forest made ready to answer. It is not pickled."""

    def __init__(
        self, trees: Sequence[PackedTree], n_features: int, n_classes: int, voting: str
    ) -> None:
        self.trees, self.n_features, self.n_classes, self.voting = (
            trees,
            n_features,
            n_classes,
            voting,
        )
        self.batch_size = min(MOST_IN_BATCH, isqrt(MOST_MASK_BITS // max(1, n_features)))
        self.n_nodes = sum(len(packed.tests) for packed in trees)
        self.roots: dict[str, list[Linked]] = {}

    @cached_property
    def plain(self) -> list[Sequence[Answer]]:
        return [leaf_answers(packed, self.voting) for packed in self.trees]

    @cached_property
    def terms(self) -> list[Sequence[Any]]:
        """For each leaf of each tree, what it adds to a row's sum. Sets `unit` and `width`."""
        if self.voting == "mean":
            leaves = [
                [
                    value if test == LEAF else 0.0
                    for test, value in zip(packed.tests, packed.numbers)
                ]
                for packed in self.trees
            ]
            distinct = set().union(*leaves)
            numerators, self.unit = as_integers(distinct)
            term_of = dict(zip(distinct, numerators))
        else:
            leaves = [leaf_votes(packed, self.voting) for packed in self.trees]
            distinct = set().union(*leaves)
            self.unit = lcm(*{draws_of(parts) for parts in distinct if parts})
            self.width = (self.unit * len(self.trees)).bit_length()
            if self.width * self.n_classes > MOST_VOTE_BITS:
                self.width = 0
                term_of = {parts: (draws_of(parts), parts) for parts in distinct}
            else:
                term_of = {
                    parts: sum(
                        count * self.unit // draws_of(parts) << self.width * label
                        for label, count in parts
                    )
                    for parts in distinct
                }
        return [[term_of[leaf] for leaf in each] for each in leaves]

    def reached(self, rows: Sequence[Row], kind: str) -> Iterator[Sequence[Any]]:
        """For each row, what its leaf in every tree holds: "plain" answers, or "terms"."""
        answers = getattr(self, kind)
        for start in range(0, len(rows), self.batch_size):
            some = rows[start : start + self.batch_size]
            if self.suits_masks(len(some)):
                batch, found = Batch(some), []
                for packed, each in zip(self.trees, answers):
                    leaves, numbers = leaves_reached(packed, batch)
                    found.append(itemgetter(*numbers)([each[place] for place in leaves]))
                yield from zip(*found)
                continue
            if kind not in self.roots:
                self.roots[kind] = [
                    linked(packed, self.n_features, each)
                    for packed, each in zip(self.trees, answers)
                ]
            for row in readable(some):
                yield answers_of_trees(self.roots[kind], row)

    def suits_masks(self, n_rows: int) -> bool:
        size = self.n_nodes / len(self.trees)
        return (
            n_rows >= max(FEWEST_IN_BATCH, size)
            and size <= NODES_FOR_MASKS
            and self.n_features <= 2 * len(self.trees)
        )

    def answers(self, rows: Sequence[Row]) -> list[list[Answer]]:
        """For each row, every tree's answer."""
        return list(map(list, self.reached(rows, "plain")))

    def support(self, terms: Sequence[Any]) -> list[int]:
        """Whole numbers in proportion to each class's votes."""
        if width := self.width:
            total, mask = sum(terms), (1 << width) - 1
            return [total >> shift & mask for shift in range(0, width * self.n_classes, width)]
        votes, unit = [0] * self.n_classes, lcm(*{draws for draws, _ in terms})
        for draws, parts in terms:
            scale = unit // draws
            for label, count in parts:
                votes[label] += count * scale
        return votes

    def predict(self, rows: Sequence[Row]) -> list[float]:
        """core.bagging.predict, for each row."""
        if self.voting == "mean":
            return [sum(terms) / (self.unit * len(terms)) for terms in self.reached(rows, "terms")]
        return [votes.index(max(votes)) for votes in map(self.support, self.reached(rows, "terms"))]

    def shares(self, rows: Sequence[Row]) -> list[list[float]]:
        """Each class's share of the vote, for each row."""
        found = []
        for votes in map(self.support, self.reached(rows, "terms")):
            total = sum(votes)
            found.append([part / total if part else 0.0 for part in votes])
        return found
