"""Sets of a batch's rows as integers. In such a *mask*, row i is the bit 2^i."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import repeat
from math import inf, isnan, nextafter
from operator import and_, or_, xor
from struct import pack, unpack

from ..core.cuts import LevelCut

# For `translate`: the digit 1 for each byte whose bit b is clear, and otherwise the digit 0.
IS_CLEAR = [(b"1" * 2**bit + b"0" * 2**bit) * 2 ** (7 - bit) for bit in range(8)]


def not_above(values: list[float], thresholds: list[float]) -> list[int]:
    """[row-masks] For each of some rising thresholds, the rows not above it. No gap is above."""
    keys = pack(f"<{len(values)}I", *map(bisect_left, repeat(thresholds), reversed(values)))
    masks = [(1 << len(values)) - 1]
    for bit in range(len(thresholds).bit_length()):
        clear = repeat(int(keys[bit // 8 :: 4].translate(IS_CLEAR[bit % 8]), 2))
        masks = [*map(and_, masks, clear), *map(or_, masks[: len(thresholds) - len(masks)], clear)]
    return masks


class Column:
    """One feature of a batch, ready for cuts that have these thresholds or levels."""

    def __init__(self, values: list[float], thresholds: list[float], levels: set[int]) -> None:
        self.not_above = masks = dict(zip(thresholds, not_above(values, thresholds)))
        self.by_level = {level: masks[level] ^ masks[just_under(level)] for level in levels}
        self.gaps = 0
        if isnan(sum(values)):
            self.gaps = int("".join(["0" if x == x else "1" for x in reversed(values)]), 2)
        self.present = (1 << len(values)) - 1 ^ self.gaps

    def sent_left(self, cut: float | LevelCut, missing_left: int) -> int:
        """[row-masks] The rows that a cut would send left."""
        if isinstance(cut, float):
            mask = self.not_above[cut]
            return mask ^ self.gaps if self.gaps and not missing_left else mask
        odd = cut.right_levels - cut.left_levels if cut.unseen_left else cut.left_levels
        usual = (self.present if cut.unseen_left else 0) | (self.gaps if missing_left else 0)
        return reduce(xor, map(self.by_level.__getitem__, odd), usual)


def just_under(level: int) -> float:
    """[row-masks] The threshold that parts a level from everything below it."""
    return nextafter(level, -inf)


def needs_of(cuts: Iterable[float | LevelCut]) -> tuple[list[float], set[int]]:
    """[row-masks] The thresholds and the levels that a Column needs for these cuts."""
    thresholds: set[float] = set()
    levels: set[int] = set()
    for cut in cuts:
        if isinstance(cut, float):
            thresholds.add(cut)
        else:
            levels.update(cut.left_levels, cut.right_levels)
    return sorted(thresholds.union(map(float, levels), map(just_under, levels))), levels


def planes_of(masks: list[int]) -> list[int]:
    """[row-masks] For each b, the union of the masks whose places in the list have bit b set."""
    planes = []
    while len(masks) > 1:
        odd = masks[1::2]
        planes.append(reduce(or_, odd))
        masks = list(map(or_, masks[::2], [*odd, 0]))
    return planes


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
