"""How rows reach the leaves of a forest: by links, by masks, or first one and then the other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from math import ceil, inf
from operator import itemgetter
from typing import Any

from ..core.table import Row
from .packed import PackedTree
from .tiers import Tiers
from .walking import Linked, answers_of_rows, answers_of_trees, linked, readable

FEWEST_IN_BATCH = 32  # so many rows go through one tree at a time, which stays in the cache
MOST_LINKED, MOST_MASKED = 2**12, 2**14  # rows in a batch
MOST_BITS = 2**29  # in a batch's masks and answers
MOST_BRANCHES = 600  # masks go to the leaves of a tree that has no more;
TOP_BRANCHES = 127  # in a larger one they pass only so many, and links take over,
ROWS_FOR_TOP = 1500  # and that pays from so many rows
SLOWER_ON_LEVELS = 3  # links are slow on categories, so there a branch counts as so much less
ROWS_A_BRANCH = 5  # masks cost a few operations for each branch, which so many rows repay,
TREES_A_FEATURE = 1  # and a pass over each feature, which so many trees repay


def batches(rows: Sequence[Row], most: int) -> Iterator[Sequence[Row]]:
    """[row-masks] The rows in as few parts as may be, all of about one size."""
    count = ceil(len(rows) / most)
    for part in range(count):
        yield rows[part * len(rows) // count : (part + 1) * len(rows) // count]


class Router:
    """Finds what each row's leaf holds in every tree."""

    def __init__(
        self, trees: Sequence[PackedTree], n_features: int, held: Sequence[Sequence[Any]]
    ) -> None:
        self.trees, self.held = trees, held
        self.known_links: dict[int, list[list[Linked]]] = {}  # by where a row's copy starts
        self.known_roots: dict[int, list[Linked]] = {}
        most = max(len(packed.tests) // 2 for packed in trees)
        has_levels = any(packed.level_cuts for packed in trees)
        size = most / SLOWER_ON_LEVELS if has_levels else most
        self.masks_finish = size <= MOST_BRANCHES
        self.n_masked = most if self.masks_finish else TOP_BRANCHES
        rows_to_repay = ROWS_A_BRANCH * size if self.masks_finish else ROWS_FOR_TOP
        self.fewest_for_masks: float = max(FEWEST_IN_BATCH, rows_to_repay)
        if len(trees) < TREES_A_FEATURE * n_features:
            self.fewest_for_masks = inf

    def links(self, copy_at: int) -> list[list[Linked]]:
        if copy_at not in self.known_links:
            self.known_links[copy_at] = list(map(linked, self.trees, repeat(copy_at), self.held))
        return self.known_links[copy_at]

    def roots(self, copy_at: int) -> list[Linked]:
        if copy_at not in self.known_roots:
            self.known_roots[copy_at] = [links[0] for links in self.links(copy_at)]
        return self.known_roots[copy_at]

    @cached_property
    def tiers(self) -> Tiers:
        return Tiers(self.trees, self.n_masked)

    @cached_property
    def most_masked(self) -> int:
        """A row takes a bit in the mask of each cut, and a word for each tree's answer."""
        return min(MOST_MASKED, MOST_BITS // (self.tiers.n_cuts + 64 * len(self.trees)))

    def reached(self, rows: Sequence[Row]) -> Iterator[Sequence[Any]]:
        """For each row, what its leaf holds in each tree."""
        if len(rows) < FEWEST_IN_BATCH:
            rows, copy_at = readable(rows)
            yield from map(answers_of_trees, repeat(self.roots(copy_at)), rows)
        elif len(rows) >= self.fewest_for_masks and self.most_masked >= self.fewest_for_masks:
            for some in batches(rows, self.most_masked):
                yield from zip(*self.by_masks(some))
        else:
            for some, copy_at in map(readable, batches(rows, MOST_LINKED)):
                yield from zip(*[answers_of_rows(repeat(top), some) for top in self.roots(copy_at)])

    def by_masks(self, rows: Sequence[Row]) -> Iterator[Sequence[Any]]:
        """[row-masks] For each tree, what each row's leaf holds."""
        at_nodes = self.held
        if not self.masks_finish:
            copies, copy_at = readable(rows)
            at_nodes = self.links(copy_at)
        for at_node, ends, numbers in zip(at_nodes, self.tiers.ends, self.tiers.reached(rows)):
            found = itemgetter(*numbers)([at_node[place] for place in ends])
            yield found if self.masks_finish else answers_of_rows(found, copies)
