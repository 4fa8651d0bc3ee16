"""The rows of a node, and what a search reads about each.

A node's rows are always in order of their targets. A large node lists row numbers of the table.
A node of at most BLOCK_ROWS rows numbers them afresh, for itself and all the nodes below it, so
that a row is a byte and a list of rows is `bytes`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import Any

BLOCK_ROWS = 253  # of the other three bytes, 0 is padding, 1 the stand-in, and 255 a separator
SEPARATOR = b"\xff"
EVERY_BYTE = bytes(range(256))
BLOCK_NUMBERS = EVERY_BYTE[2:-1]
Rows = Any  # a list of row numbers or, in a block, bytes


@dataclass
class Block:
    """What a search reads about each row, under the numbers that a node uses."""

    ids: Any  # the row's number in the table
    times: Any  # its draws
    weights: Any  # the same, as a float
    totals: Any  # the total of its draws
    y: Any  # its target, as the screens want it
    answers: Any  # its target, as a pure leaf gives it
    labels: Any  # its class; None in regression
    ranks: Any  # for each track, the ranks under the table's numbers
    scratch: Any
    fewest: float  # min_samples_leaf
    orders: dict[int, bytes] = field(default_factory=dict)  # all the rows, along some tracks
    tables: dict[int | None, bytes] = field(default_factory=dict)

    @cached_property
    def numbers(self) -> dict[int, int]:
        """By a row's number in the table, its number here."""
        return {row: number for number, row in enumerate(self.ids)}

    def draws_table(self, label: int | None = None) -> bytes:
        """For `translate`: each row's draws, or those of one class; empty past a byte."""
        if label not in self.tables:
            if label is None:
                draws = bytes(self.times) if max(self.times) < 256 else b""
            else:
                start = self.labels.index(label, 2)
                end = start + self.labels[2:].count(label)
                draws = bytes(start) + self.draws_table()[start:end]
            self.tables[label] = draws and draws.ljust(256, b"\0")
        return self.tables[label]


def renumbered(block: Block, rows: list[int]) -> tuple[Block, bytes]:
    """[byte-rows] A block in which these rows follow the stand-in, and their numbers in it."""
    pick = itemgetter(-1, -1, *rows)
    columns = block.ids, block.times, block.weights, block.totals, block.y, block.answers
    ids, times, weights, totals, y, answers = map(list, map(pick, columns))
    labels = block.labels and list(pick(block.labels))
    found = Block(
        ids, times, weights, totals, y, answers, labels, block.ranks, [0] * len(ids), block.fewest
    )
    return found, EVERY_BYTE[2 : len(ids)]
