"""The rows of a node, and what a search reads about each.

A node's rows are always in order of their targets. A large node lists row numbers of the table.
A node of at most BLOCK_ROWS rows numbers them afresh, for itself and all the nodes below it, so
that a row is a byte and a list of rows is `bytes`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

from .tracks import Track

BLOCK_ROWS = 253  # of the other three bytes, 0 is padding, 1 the stand-in, and 255 a separator
EVERY_BYTE = bytes(range(256))
BLOCK_NUMBERS = EVERY_BYTE[2:-1]
Rows = Any  # a list of row numbers or, in a block, bytes


@dataclass
class Block:
    """What a search reads about each row, under the numbers that a node uses."""

    ids: Any  # the row's number in the table
    weights: Any  # its draws, as a float
    totals: Any  # the total of its draws
    y: Any  # its target, as the screen wants it
    answers: Any  # its target, as a pure leaf gives it
    labels: Any  # its class; None in regression
    scratch: Any
    orders: dict[int, bytes] = field(default_factory=dict)
    class_tables: dict[int, bytes] = field(default_factory=dict)

    @cached_property
    def weight_table(self) -> bytes | None:
        """For `translate`: each row's draws, if they fit in a byte."""
        if max(self.weights) > 255:
            return None
        return bytes(map(int, self.weights)).ljust(256, b"\0")

    def class_table(self, label: int) -> bytes:
        """For `translate`: each row's draws of one class."""
        if label not in self.class_tables:
            assert self.weight_table
            start = self.labels.index(label, 2)
            draws = self.weight_table[start : start + self.labels[2:].count(label)]
            self.class_tables[label] = (bytes(start) + draws).ljust(256, b"\0")
        return self.class_tables[label]

    @cached_property
    def pick(self) -> Any:
        return itemgetter(*self.ids)

    def order(self, place: int, track: Track) -> bytes:
        """All the rows of a block, along a track."""
        if place not in self.orders:
            ranks, rows = list(self.pick(track.ranks)), scattered(len(self.ids))
            if track.is_sparse:
                last = ranks[1]
                rows = [row for row in rows if ranks[row] != last]
                rows.append(1)
            self.orders[place] = bytes(sorted(rows, key=ranks.__getitem__))
        return self.orders[place]


@cache
def scattered(end: int) -> Sequence[int]:
    """[lane-screen] A block's rows, mixed so that tied rows do not come in order of y."""
    return sorted(range(2, end), key=lambda row: row * 0.618034 % 1)


def renumbered(block: Block, rows: list[int]) -> tuple[Block, bytes]:
    """[byte-rows] A block in which these rows follow the stand-in, and their numbers in it."""
    pick = itemgetter(-1, -1, *rows)
    columns = block.ids, block.weights, block.totals, block.y, block.answers
    ids, weights, totals, y, answers = map(list, map(pick, columns))
    labels = block.labels and list(pick(block.labels))
    return Block(ids, weights, totals, y, answers, labels, [0] * len(ids)), EVERY_BYTE[2 : len(ids)]
