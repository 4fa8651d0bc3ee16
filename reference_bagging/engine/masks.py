"""Many rows go down a tree together, as the bits of one integer."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import isnan
from operator import itemgetter, or_
from struct import unpack

from ..core.cuts import LevelCut
from ..core.table import Row
from .packed import LEAF, PackedTree


class Batch:
    """Some rows. A set of them is a *mask*, in which row i is the bit 2^i."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.bits = [1 << number for number in range(len(rows))]
        self.everything = (1 << len(rows)) - 1
        self.columns: dict[int, tuple[list[float], list[int], int]] = {}

    def column(self, feature: int) -> tuple[list[float], list[int], int]:
        """A feature's sorted values, the mask of each first part of them, and that of its gaps."""
        values = list(map(itemgetter(feature), self.rows))
        order = list(range(len(values)))
        if isnan(sum(values)):
            order = [row for row in order if not isnan(values[row])]
        order.sort(key=values.__getitem__)
        firsts = list(accumulate([self.bits[row] for row in order], or_, initial=0))
        self.columns[feature] = [values[row] for row in order], firsts, self.everything ^ firsts[-1]
        return self.columns[feature]


def left_of_levels(cut: LevelCut, values: list[float], firsts: list[int]) -> int:
    """[row-masks] The rows that have a value, and that a cut on a category sends left."""
    mask = firsts[-1] if cut.unseen_left else 0
    for level in cut.right_levels - cut.left_levels if cut.unseen_left else cut.left_levels:
        mask ^= firsts[bisect_left(values, level)] ^ firsts[bisect_right(values, level)]
    return mask


def leaves_reached(packed: PackedTree, batch: Batch) -> tuple[list[int], Sequence[int]]:
    """[row-masks] The places of some leaves, and for each row which of those it reaches."""
    tests, numbers, lefts, rights = packed.tests, packed.numbers, packed.lefts, packed.rights
    columns, level_cuts = batch.columns, packed.level_cuts
    leaves: list[int] = []
    planes, unsettled = [0] * 32, batch.everything
    waiting = [(0, unsettled)]
    while waiting:
        place, mask = waiting.pop()
        while (test := tests[place]) != LEAF:
            values, firsts, gaps = columns.get(test >> 1) or batch.column(test >> 1)
            if place in level_cuts:
                left = left_of_levels(level_cuts[place], values, firsts)
            else:
                left = firsts[bisect_right(values, numbers[place])]
            left = mask & (left | gaps if gaps and test & 1 else left)
            if not left:
                place = rights[place]
                continue
            if left != mask:
                waiting.append((rights[place], mask ^ left))
            place, mask = lefts[place], left
        if count := len(leaves):  # from one Gray code to the next, only this bit changes
            planes[(count & -count).bit_length() - 1] ^= unsettled
        unsettled ^= mask
        leaves.append(place)
    depth = (len(leaves) - 1).bit_length()
    for bit in reversed(range(depth - 1)):  # from Gray codes to plain numbers
        planes[bit] ^= planes[bit + 1]
    return leaves, numbers_of(planes[:depth], len(batch.rows))


def numbers_of(planes: list[int], count: int) -> Sequence[int]:
    """[row-masks] For each row, the number whose bit b says whether the row is in mask b."""
    width, length = 1 if len(planes) <= 8 else 2, (count + 7) // 8
    ones = int.from_bytes(b"\1" * length, "little")
    written = bytearray(8 * width * length)
    for byte in range(width):
        for offset in range(8):  # rows offset, offset + 8, ... have a byte each
            lanes = 0
            for bit, plane in enumerate(planes[8 * byte : 8 * byte + 8]):
                lanes |= (plane >> offset & ones) << bit
            written[width * offset + byte :: 8 * width] = lanes.to_bytes(length, "little")
    return written[:count] if width == 1 else unpack(f"<{count}H", written[: 2 * count])
