"""The screen that reads every cut's class counts off the ladders, with one sum for each class."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from math import dist, hypot
from operator import mul, sub
from struct import unpack

from .blocks import Block, Rows
from .bounds import GINI_SLACK
from .ladders import Ladders, NodeSums
from .measures import Entropy, Gini
from .scans import Contender, entropy_slack, entropy_terms

Counts = tuple[int, ...]  # of the classes that the node has


class ClassHistogram(NodeSums[list[int]]):
    """For one tree, each row's ladder times its draws."""

    def __init__(self, ladders: Ladders, block: Block, rows: Rows, measure: Gini) -> None:
        super().__init__()
        self.ladders, self.measure, self.rows = ladders, measure, ladders.rows.copy()
        for row in rows:
            if block.times[row] > 1:
                self.rows[row] *= block.times[row]

    def summed(self, block: Block, rows: Rows) -> list[int]:
        """[class-ladders] For each class, the sum over some rows."""
        ids, labels, ladder_of = block.ids, block.labels, self.rows
        sums = [0] * self.measure.n_classes
        for row in rows:
            sums[labels[row]] += ladder_of[ids[row]]
        return sums

    def less(self, whole: list[int], part: list[int]) -> list[int]:
        return list(map(sub, whole, part))

    def screen(
        self, block: Block, rows: Rows, tracks: Sequence[int] | None, total: int
    ) -> list[Contender]:
        """[class-ladders] The contenders on some tracks, or on all."""
        ladders, counts = self.ladders, self.measure.counts(total)
        places, length = ladders.cuts_of(tracks), ladders.reader.size
        spans = [slice(None)] if tracks is None else [ladders.spans[track] for track in tracks]
        columns, layout = [], f"<{len(places)}{ladders.code}"
        for class_sum in compress(self.sum_of(block, rows), counts):
            written = class_sum.to_bytes(length, "little")
            columns.append(unpack(layout, b"".join([written[span] for span in spans])))
        cuts, found = list(zip(*columns)), []
        units = list(compress(self.measure.class_units, counts))
        present, is_entropy = tuple(filter(None, counts)), isinstance(self.measure, Entropy)
        for before in leading_counts(set(cuts), present, block.fewest, is_entropy):
            part = sum(map(mul, before, units))
            for track, below, above in ladders.steps_at(places, cuts, before):
                found.append((part, track, below, above, None))
        return found


def leading_counts(
    cuts: set[Counts], counts: Counts, fewest: float, is_entropy: bool
) -> list[Counts]:
    """[class-ladders] Of the counts before some cuts, those that may gain the most."""
    draws, least, scores = sum(counts), int(fewest), []
    sizes = zip(cuts, map(sum, cuts))
    allowed = [(before, size) for before, size in sizes if least <= size <= draws - least]
    if is_entropy:
        term, slack = entropy_terms(draws).__getitem__, entropy_slack(counts)
        for before, size in allowed:
            sides = sum(map(term, before)) + sum(map(term, map(sub, counts, before)))
            scores.append(sides - term(size) - term(draws - size))
    else:
        floats, slack = tuple(map(float, counts)), draws * GINI_SLACK
        for before, size in allowed:
            left, right = hypot(*before), dist(before, floats)
            scores.append(left * left / size + right * right / (draws - size))
    bar = max(scores, default=0.0) - slack
    return [before for (before, _), score in zip(allowed, scores) if score >= bar]
