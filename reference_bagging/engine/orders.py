"""Where a node gets its rows in the order of each track: from an ancestor, or by sorting."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import compress
from operator import itemgetter
from typing import Any

from . import blocks
from .blocks import BLOCK_NUMBERS, SEPARATOR, Block, Rows
from .scans import Lines
from .tracks import Prepared, compact

SORT_BLOCK = 6  # a node that has one in so many of its block's rows sorts them all, for later nodes

Orders = Any  # for the kept tracks: a dict of lists, or bytes with a SEPARATOR between; or None


class Sorter:
    """The orders of one tree."""

    def __init__(self, prepared: Prepared) -> None:
        self.prepared, self.tracks = prepared, prepared.tracks
        self.in_lists: list[int] = []  # the tracks whose orders large nodes hand down
        self.in_bytes: list[int] = []  # and those that the nodes of a block do
        self.sparse: set[int] = set()  # the tracks whose tails even a block leaves out

    @cached_property
    def marks(self) -> list[int]:
        """0 for each row, except while a node picks out its own. The stand-in is in every node."""
        return [0] * len(self.prepared.table.y) + [1]

    def root(self, block: Block, rows: list[int]) -> tuple[Block, Rows]:
        """[byte-rows] The root's block and rows. A short table is one block, sorted only once."""
        prepared = self.prepared
        if len(prepared.by_target) > blocks.BLOCK_ROWS:
            return block, rows
        block, every = blocks.renumbered(block, prepared.by_target)
        block.orders = prepared.once(("orders", *sorted(self.sparse)), dict)
        return block, bytes(compress(every, block.times[2:]))

    def inherited(self, block: Block, rows: Rows, orders: Orders) -> Orders:
        """[sort-once] [byte-rows] A node's orders, from an ancestor's; None if none are kept."""
        if type(rows) is bytes:
            if orders:
                return orders.translate(None, BLOCK_NUMBERS.translate(None, rows))
            return self.laid_out(block, rows, self.in_bytes) if self.in_bytes else None
        if not self.in_lists:
            return None
        marks, orders = self.marks, orders or {j: self.prepared.order(j) for j in self.in_lists}
        for row in rows:
            marks[row] = 1
        orders = {
            j: compact([row for row in order if marks[row]], len(marks))
            for j, order in orders.items()
        }
        for row in rows:
            marks[row] = 0
        return orders

    def lines(self, rows: list[int], orders: Orders, tracks: Sequence[int]) -> Lines:
        """Some tracks, each with a large node's rows in its order."""
        kept = orders or {}  # a long table's are arrays
        return (
            (j, list(kept[j]) if j in kept else self.tracks[j].sorted_rows(rows)) for j in tracks
        )

    def short_lines(self, rows: list[int], tracks: Sequence[int]) -> dict[int, list[int]]:
        """[tail] A large node's orders along those tracks whose whole order is shorter than it."""
        order_of = self.prepared.order
        short = [j for j in tracks if len(order_of(j)) < len(rows)]
        members = {*rows, self.prepared.numbers[-1]} if short else ()
        return {j: [row for row in order_of(j) if row in members] for j in short}

    def laid_out(self, block: Block, rows: bytes, tracks: Sequence[int]) -> bytes:
        """[byte-rows] A node's rows along each of these tracks, with a SEPARATOR between."""
        known = block.orders
        orders = [known[j] if j in known else self.sorted_rows(block, rows, j) for j in tracks]
        return SEPARATOR.join(orders).translate(None, BLOCK_NUMBERS.translate(None, rows))

    def sorted_rows(self, block: Block, rows: bytes, place: int) -> bytes:
        """[byte-rows] A node's rows, or all those of its block, along a track."""
        track, ids = self.tracks[place], block.ids
        if place in self.sparse and len(order := self.prepared.order(place)) < 2 * len(ids):
            number_of = block.numbers
            block.orders[place] = bytes([number_of[row] for row in order if row in number_of])
            return block.orders[place]
        if len(rows) * SORT_BLOCK < len(ids):
            by_id = track.ranks
            return bytes(sorted(rows, key=lambda row: by_id[ids[row]]))
        ranks, every = list(itemgetter(*ids)(track.ranks)), scattered(len(ids))
        if place in self.sparse:
            last = ranks[1]
            every = [*[row for row in every if ranks[row] != last], 1]
        block.orders[place] = bytes(sorted(every, key=ranks.__getitem__))
        return block.orders[place]


@cache
def scattered(end: int) -> Sequence[int]:
    """[lane-screen] A block's rows, mixed so that tied rows do not come in order of y."""
    return sorted(range(2, end), key=lambda row: row * 0.618034 % 1)
