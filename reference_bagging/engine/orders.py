"""Where a node gets its rows in the order of each track: from an ancestor, or by sorting."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .blocks import BLOCK_NUMBERS, Block, Rows
from .scans import Lines
from .tracks import Prepared

KEEP_LISTS = 2  # a large node that draws at most one feature in so many sorts its rows afresh
KEEP_BYTES = 5  # a node of a block that draws still fewer narrows those features' orders alone
SOME_VALUES = 32  # a track with at most so many is seldom wanted in order

SEPARATOR = b"\xff"
Orders = Any  # for the kept tracks: a list for each, or bytes with a SEPARATOR between; or None


class Sorter:
    """The orders of one tree, whose nodes each draw m features."""

    def __init__(self, prepared: Prepared, m: int) -> None:
        self.tracks = prepared.tracks
        self.keeps_lists = m * KEEP_LISTS > len(prepared.features)
        self.keeps_bytes = m * KEEP_BYTES >= len(prepared.features)
        self.kept: list[int] = []
        self.marks: list[bool] = []

    def keep(self, tracks: list[int], n_rows: int) -> None:
        """Hand these tracks' orders down the tree."""
        self.kept = tracks
        self.marks = [False] * n_rows + [True]  # the stand-in is in every node

    def inherited(self, block: Block, rows: Rows, orders: Orders) -> Orders:
        """[sort-once] [byte-rows] A node's orders, from an ancestor's; None if none are kept."""
        if type(rows) is bytes:
            if orders is None:
                if not self.keeps_bytes or not self.kept:
                    return None
                orders = SEPARATOR.join([block.order(j, self.tracks[j]) for j in self.kept])
            return orders.translate(None, BLOCK_NUMBERS.translate(None, rows))
        if not self.keeps_lists:
            return None
        marks, orders = self.marks, orders or [self.tracks[j].order for j in self.kept]
        for row in rows:
            marks[row] = True
        orders = [[row for row in order if marks[row]] for order in orders]
        for row in rows:
            marks[row] = False
        return orders

    def lines(self, block: Block, rows: Rows, orders: Orders, tracks: Sequence[int]) -> Lines:
        """Some tracks, each with the node's rows in its order."""
        if orders:
            pieces = orders.split(SEPARATOR) if type(orders) is bytes else orders
            if tracks is self.kept:
                return list(zip(tracks, pieces))
            if len(self.kept) < len(self.tracks):
                pieces = dict(zip(self.kept, pieces))
            return [(j, pieces[j]) for j in tracks]
        if type(rows) is list:
            return [(j, self.tracks[j].sorted_rows(rows)) for j in tracks]
        absent = BLOCK_NUMBERS.translate(None, rows)
        return [(j, self.block_order(block, rows, absent, j)) for j in tracks]

    def block_order(self, block: Block, rows: bytes, absent: bytes, place: int) -> bytes:
        """[byte-rows] A node's rows along one track. `absent` are the block's other rows."""
        track, ids = self.tracks[place], block.ids
        if len(track.values) > SOME_VALUES or track.is_sparse:
            return block.order(place, track).translate(None, absent)
        ranks = track.ranks
        return bytes(sorted(rows, key=lambda row: ranks[ids[row]]))
