"""A forest's answers. Each leaf answers with an integer, so that one sum combines them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import lcm
from typing import Any

from ..core.table import Row
from .packed import LEAF, PackedTree, Parts
from .routing import Router
from .sums import as_integers

Answer = Any  # by the voting: "mean", a number; "hard", a class; "soft", a count for each class

MOST_VOTE_BITS = 2**12


def leaf_answers(packed: PackedTree, voting: str) -> Sequence[Answer]:
    """[flat-tree] For each node, its answer if it is a leaf."""
    return packed.counts() if voting == "soft" else packed.values()


def leaf_votes(packed: PackedTree, voting: str) -> list[Parts]:
    """[vote-lanes] For each leaf, the classes that share its vote, and in what proportion."""
    votes: list[Parts] = [
        ((int(value), 1),) if test == LEAF else ()
        for test, value in zip(packed.tests, packed.numbers)
    ]
    if voting == "soft":
        for place, parts in packed.mixed.items():
            votes[place] = parts or votes[place]
    return votes


def whole_leaves(trees: Sequence[PackedTree]) -> tuple[list[list[int]], int]:
    """[whole-leaves] Each leaf's value as a numerator, and the denominator that they all share."""
    leaves = [
        [value if test == LEAF else 0.0 for test, value in zip(packed.tests, packed.numbers)]
        for packed in trees
    ]
    distinct = set(chain.from_iterable(leaves))
    numerators, denominator = as_integers(distinct)
    numerator_of = dict(zip(distinct, numerators))
    return [[numerator_of[leaf] for leaf in each] for each in leaves], denominator


class WholeVotes:
    """[vote-lanes] Each leaf's vote as an integer with a lane for each class, if that is short."""

    def __init__(self, trees: Sequence[PackedTree], n_classes: int, voting: str) -> None:
        leaves = [leaf_votes(packed, voting) for packed in trees]
        draws_of = {
            parts: sum([count for _, count in parts]) for parts in set(chain.from_iterable(leaves))
        }
        unit = lcm(*filter(None, set(draws_of.values())))
        self.n_classes, self.width = n_classes, (unit * len(trees)).bit_length()
        self.has_lanes = self.width * n_classes <= MOST_VOTE_BITS
        term_of: dict[Parts, Any] = {}
        for parts, draws in draws_of.items():
            lanes = (count * unit // draws << self.width * label for label, count in parts)
            term_of[parts] = sum(lanes) if self.has_lanes else (draws, parts)
        self.terms = [[term_of[leaf] for leaf in each] for each in leaves]

    def support(self, terms: Sequence[Any]) -> list[int]:
        """Whole numbers in proportion to each class's votes, from one term of each tree."""
        if self.has_lanes:
            total, width, mask = sum(terms), self.width, (1 << self.width) - 1
            return [total >> shift & mask for shift in range(0, width * self.n_classes, width)]
        votes, unit = [0] * self.n_classes, lcm(*{draws for draws, _ in terms})
        for draws, parts in terms:
            scale = unit // draws
            for label, count in parts:
                votes[label] += count * scale
        return votes


class Predictor:
    """A forest made ready to answer. It is not pickled."""

    def __init__(
        self, trees: Sequence[PackedTree], n_features: int, n_classes: int, voting: str
    ) -> None:
        self.trees, self.n_features = trees, n_features
        self.n_classes, self.voting = n_classes, voting

    @cached_property
    def plain(self) -> Router:
        held = [leaf_answers(packed, self.voting) for packed in self.trees]
        return Router(self.trees, self.n_features, held)

    @cached_property
    def means(self) -> tuple[Router, int]:
        numerators, denominator = whole_leaves(self.trees)
        return Router(self.trees, self.n_features, numerators), denominator * len(self.trees)

    @cached_property
    def votes(self) -> tuple[Router, WholeVotes]:
        votes = WholeVotes(self.trees, self.n_classes, self.voting)
        return Router(self.trees, self.n_features, votes.terms), votes

    @cached_property
    def numbered(self) -> Router:
        held = [range(len(packed.tests)) for packed in self.trees]
        return Router(self.trees, self.n_features, held)

    def places(self, rows: Sequence[Row]) -> Iterator[Sequence[int]]:
        """For each row, the place of its leaf in every tree."""
        return self.numbered.reached(rows)

    def answers(self, rows: Sequence[Row]) -> list[list[Answer]]:
        """For each row, every tree's answer."""
        return list(map(list, self.plain.reached(rows)))

    def supports(self, rows: Sequence[Row]) -> Iterator[list[int]]:
        router, votes = self.votes
        return map(votes.support, router.reached(rows))

    def predict(self, rows: Sequence[Row]) -> list[float]:
        """core.bagging.predict, for each row."""
        if self.voting != "mean":
            return [votes.index(max(votes)) for votes in self.supports(rows)]
        router, divisor = self.means
        return [sum(terms) / divisor for terms in router.reached(rows)]

    def shares(self, rows: Sequence[Row]) -> list[list[float]]:
        """Each class's share of the vote, for each row."""
        found = []
        for votes in self.supports(rows):
            total = sum(votes)
            found.append([part / total if part else 0.0 for part in votes])
        return found
