"""The order in which a node takes its features, worked out only as far as it is needed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..core.rules import Rules
from .draws import first_features, first_shuffled, lazily_drawn, node_key, words

Draw = tuple[int, Sequence[int]]  # a node's path, and as many of its first features as are known


class Turns:
    """The feature draws of the tree that has this key."""

    def __init__(self, features: list[int], rules: Rules, key: int) -> None:
        self.features, self.key = features, key
        self.m = min(rules.max_features or len(features), len(features))
        self.draws_all = self.m == len(features)
        self.lowest_wins = rules.tie_break == "first"

    def draws(self, paths: list[int], count: int) -> Iterator[Draw]:
        """[word-lanes] The draws of several nodes, each with up to `count` features known."""
        return zip(paths, first_features(self.key, paths, len(self.features), min(count, self.m)))

    def drawn(self, draw: Draw) -> Sequence[int]:
        """[feature-draw] The features that a node draws, in the order that settles a tie."""
        path, drawn = draw
        if len(drawn) < self.m:
            if self.draws_all and self.lowest_wins:
                return self.features
            drawn = first_shuffled(words(node_key(self.key, path), self.m), self.features.copy())
        return sorted(drawn) if self.lowest_wins else drawn

    def unknown(self, draw: Draw) -> Iterable[int]:
        """[feature-draw] The drawn features that come after the known ones."""
        path, known = draw
        if len(known) == self.m:
            return ()
        return lazily_drawn(node_key(self.key, path), known, self.features, self.m)

    def undrawn(self, path: int) -> Iterator[int]:
        """[feature-draw] The features that come after the drawn ones."""
        order = lazily_drawn(node_key(self.key, path), (), self.features, len(self.features))
        return islice(order, self.m, None)

    def first_among(self, features: list[int], draw: Draw) -> int | None:
        """[tie-break] The earliest of these features; None if the node drew none of them."""
        if self.draws_all and (self.lowest_wins or len(features) == 1):
            return min(features)
        for feature in self.drawn(draw) if self.lowest_wins else draw[1]:
            if feature in features:
                return feature
        later = () if self.lowest_wins else self.unknown(draw)
        return next(filter(set(features).__contains__, later), None)
