"""Many rows go down a tree together as masks, through all the branches of one depth at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import and_, itemgetter, not_, xor
from typing import Any

from ..core.table import Row
from .masks import Column, needs_of, numbers_of, planes_of
from .packed import LEAF, PackedTree

# The branches at one depth: the number of each one's cut; then, for all their left children and
# all their right ones, whether the masks go on from each, and whether they end there.
Tier = tuple[list[int], bytes, bytes]


def mask_ends(packed: PackedTree, most_branches: int) -> list[bool]:
    """[row-masks] Whether masks end at each node. They pass the branches that have most draws."""
    if len(packed.tests) // 2 <= most_branches:
        return [test == LEAF for test in packed.tests]
    too_few = sorted(packed.draws)[-most_branches - 1]
    return [draws <= too_few or test == LEAF for test, draws in zip(packed.tests, packed.draws)]


class Tiers:
    """Up to so many branches of each tree. Equal cuts share a number throughout the forest."""

    def __init__(self, trees: Sequence[PackedTree], most_branches: int) -> None:
        new_number = count().__next__
        # By a PackedTree's test, and then by the threshold or LevelCut.
        self.numbers: dict[int, dict[Any, int]] = defaultdict(lambda: defaultdict(new_number))
        self.tiers: list[list[Tier]] = []
        self.ends: list[list[int]] = []  # for each tree, the places where its masks end
        for packed in trees:
            self.add(packed, mask_ends(packed, most_branches))
        self.n_cuts = new_number()
        self.needs = {
            feature: needs_of([*self.numbers[2 * feature], *self.numbers[2 * feature + 1]])
            for feature in {test >> 1 for test in self.numbers}
        }

    def add(self, packed: PackedTree, is_end: list[bool]) -> None:
        tests, numbers, tiers = packed.tests, self.numbers, []
        cuts: list[Any] = packed.numbers.tolist()
        for place, cut in packed.level_cuts.items():
            cuts[place] = cut
        branches, ends = ([], [0]) if is_end[0] else ([0], [])
        while branches:
            children = [*map(packed.lefts.__getitem__, branches)]
            children += map(packed.rights.__getitem__, branches)
            stops = bytes(map(is_end.__getitem__, children))
            goes_on = bytes(map(not_, stops))
            tiers.append(([numbers[tests[at]][cuts[at]] for at in branches], goes_on, stops))
            ends += compress(children, stops)
            branches = list(compress(children, goes_on))
        self.tiers.append(tiers)
        self.ends.append(ends)

    def sent_left(self, rows: Sequence[Row]) -> list[int]:
        """[row-masks] For each cut, the rows that it would send left."""
        masks = [0] * self.n_cuts
        for feature, needs in self.needs.items():
            column = Column(list(map(itemgetter(feature), rows)), *needs)
            for missing_left in 0, 1:
                for cut, number in self.numbers[2 * feature + missing_left].items():
                    masks[number] = column.sent_left(cut, missing_left)
        return masks

    def reached(self, rows: Sequence[Row]) -> Iterator[Sequence[int]]:
        """[row-masks] For each tree, which of its `ends` each row reaches."""
        sent_left, everything = self.sent_left(rows).__getitem__, (1 << len(rows)) - 1
        for tiers in self.tiers:
            masks = [everything]
            ended: list[int] = []
            for cuts, goes_on, stops in tiers:
                children = list(map(and_, masks, map(sent_left, cuts)))
                children += list(map(xor, masks, children))
                masks = list(compress(children, goes_on))
                ended += compress(children, stops)
            yield numbers_of(planes_of(ended), len(rows))
