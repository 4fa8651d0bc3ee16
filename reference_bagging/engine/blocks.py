"""The rows of a node, and their order along each track, as these pass from parent to child.

A large node lists row numbers of the table. A node of at most BLOCK_ROWS rows numbers them afresh,
for itself and all the nodes below it, so that a row is a byte and all the orders are one `bytes`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

BLOCK_ROWS = 253  # of the other three bytes, 0 is "absent" and 1 is the stand-in
SEPARATOR = b"\xff"
Rows = Any  # a list of row numbers or, in a block, bytes
Orders = Any  # a list for each track; or bytes with a SEPARATOR between tracks; or None


@dataclass
class Block:
    """What a search reads about each row, under the numbers that a node uses."""

    ids: Sequence[int]  # the row's number in the table
    weights: Any  # its draws, as a float
    totals: Any  # the total of its draws
    y: Any
    labels: Any
    scratch: Any


def renumbered(block: Block, rows: list[int]) -> Block:
    """[byte-rows] A block in which the stand-in is number 1, and these rows follow it."""
    pick = itemgetter(-1, len(block.ids) - 1, *rows)
    labels = block.labels and list(pick(block.labels))
    ids, weights, totals, y = map(
        list, map(pick, (block.ids, block.weights, block.totals, block.y))
    )
    return Block(ids, weights, totals, y, labels, [0] * len(ids))


def narrowed(orders: list[list[int]], rows: list[int], marks: list[int]) -> list[list[int]]:
    """[sort-once] The orders, with only these rows. `marks` is 0 for every row, before and after."""
    for row in rows:
        marks[row] = 1
    orders = [[row for row in order if marks[row]] for order in orders]
    for row in rows:
        marks[row] = 0
    return orders


def as_bytes(orders: list[list[int]], rows: list[int], marks: list[int]) -> bytes:
    """[byte-rows] The orders, with only these rows, under the numbers that `renumbered` gives."""
    for number, row in enumerate(rows, 2):
        marks[row] = number
    pieces = [bytes(itemgetter(*order, -1)(marks))[:-1] for order in orders]
    for row in rows:
        marks[row] = 0
    return SEPARATOR.join(pieces).translate(None, b"\0")
