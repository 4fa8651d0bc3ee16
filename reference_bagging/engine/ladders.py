"""Tracks with few values, and categories, as lanes: one sum gives every cut's totals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from struct import Struct, calcsize
from typing import Any, Generic, TypeVar

from .blocks import Block, Rows
from .tracks import Prepared

FEW_VALUES = 8  # an ordered track with more gets no lanes for sums of y,
FEW_VALUES_BY_CLASS = 20  # nor, with more than this, for counts
MOST_LEVELS = 255
FEWEST_TRACKS = 3
ROWS_A_SCREEN, ROWS_A_LANE = 10, 4  # what each costs, in rows sorted and scanned along one track
MOST_BYTES = 2**26  # over all the rows

Sum = TypeVar("Sum")


class Ladders:
    """Each row as one integer of lanes, whose width is that of a `struct` code.

    An ordered track has a lane for each cut, which is 1 if the row comes before the cut.
    A category has a lane for each level, which is 1 if the row has that level.
    """

    def __init__(
        self,
        ranks: dict[int, Sequence[int]],
        n_values: dict[int, int],
        categories: frozenset[int],
        code: str,
    ) -> None:
        self.steps: list[tuple[int, int]] = []  # each lane's track and rank
        self.cuts: dict[int, range] = {}  # each ordered track's lanes
        self.levels: dict[int, slice] = {}  # and each category's, which come after them
        for track in sorted(ranks, key=categories.__contains__):
            start = len(self.steps)
            self.steps += [
                (track, rank) for rank in range(n_values[track] - (track not in categories))
            ]
            if track in categories:
                self.levels[track] = slice(start, len(self.steps))
            else:
                self.cuts[track] = range(start, len(self.steps))
        self.all_cuts = [lane for lanes in self.cuts.values() for lane in lanes]
        self.code, self.reader = code, Struct(f"<{len(self.steps)}{code}")
        each = calcsize(f"<{code}")  # the bytes of a lane
        self.spans = {
            j: slice(each * lanes.start, each * lanes.stop) for j, lanes in self.cuts.items()
        }
        columns = {track: bytes(iter(each)) for track, each in ranks.items()}
        width = self.reader.size
        written = bytearray(width * max(map(len, columns.values())))
        for lane, (track, rank) in enumerate(self.steps):
            ones = bytes(rank) + b"\1" if track in categories else b"\1" * (rank + 1)
            written[each * lane :: width] = columns[track].translate(ones.ljust(256, b"\0"))
        self.rows = [
            int.from_bytes(written[start : start + width], "little")
            for start in range(0, len(written), width)
        ]

    def rows_to_pay(self, n_tracks: int) -> int:
        """The rows above which a node is quicker to screen than to sort, if all are laddered."""
        n_laddered = len(self.cuts) + len(self.levels)
        if n_laddered < 0.9 * n_tracks:
            return len(self.rows)
        return ROWS_A_SCREEN + ROWS_A_LANE * len(self.steps) // n_laddered

    def cuts_of(self, tracks: Sequence[int] | None) -> list[int]:
        """The lanes of some ordered tracks, or of all."""
        if tracks is None:
            return self.all_cuts
        return [lane for track in tracks for lane in self.cuts[track]]

    def steps_at(
        self, places: list[int], sums: Sequence[Any], wanted: Any
    ) -> Iterator[tuple[int, int, int]]:
        """[ladders] Each cut that has the wanted sum: its track, and the ranks on either side.

        A node's `sums` are those of the lanes `places`. They stay level where no row has a rank.
        """
        at, left = 0, sums.count(wanted)
        while left:
            at = sums.index(wanted, at)
            track, below = self.steps[places[at]]
            run = sums[at : at + len(self.cuts[track]) - below].count(wanted)
            yield track, below, below + run
            at, left = at + run, left - run


def few_valued(prepared: Prepared, code: str) -> dict[int, int]:
    """[ladders] The tracks that could have lanes, each with its number of values.

    Sums of y take the code "Q". Counts take a narrower one, and leave the categories out.
    """
    categories = prepared.table.categories
    most, most_levels = (FEW_VALUES, MOST_LEVELS) if code == "Q" else (FEW_VALUES_BY_CLASS, 0)
    return {
        place: len(track.values)
        for place, track in enumerate(prepared.tracks)
        if 1 < len(track.values) <= (most_levels if place in categories else most)
        and (place in categories or track.feature not in categories)
    }


def ladders_for(prepared: Prepared, code: str, most_lanes: float = inf) -> Ladders | None:
    """[ladders] A table's ladders; None unless they pay, and fit within a bound on memory."""
    return prepared.once(("ladders", code, most_lanes), lambda: paying(prepared, code, most_lanes))


def paying(prepared: Prepared, code: str, most_lanes: float) -> Ladders | None:
    """[ladders] The same, worked out afresh. Trees with another limit share the ladders."""
    categories, n_values = prepared.table.categories, few_valued(prepared, code)
    n_lanes = sum(n_values.values()) - len(n_values.keys() - categories)
    pays = len(n_values) >= FEWEST_TRACKS or categories.intersection(n_values)
    fits = n_lanes * len(prepared.numbers) * calcsize(f"<{code}") <= MOST_BYTES
    if not (pays and fits and n_lanes <= most_lanes):
        return None
    ranks = {place: prepared.ranks[place] for place in n_values}
    return prepared.once(("ladders", code), lambda: Ladders(ranks, n_values, categories, code))


class NodeSums(Generic[Sum]):
    """Sums over the rows of one tree's open nodes."""

    def __init__(self) -> None:
        self.known: dict[tuple[int, int], Sum] = {}  # by a node's first row and its size
        self.few_rows = 0  # a node of at most so many rows adds its sum up afresh, if it asks

    def summed(self, block: Block, rows: Rows) -> Sum:
        raise NotImplementedError

    def less(self, whole: Sum, part: Sum) -> Sum:
        raise NotImplementedError

    def sum_of(self, block: Block, rows: Rows) -> Sum:
        if len(rows) <= self.few_rows:
            return self.summed(block, rows)
        node = block.ids[rows[0]], len(rows)
        found = self.known[node] = self.known.get(node) or self.summed(block, rows)
        return found

    def hand_down(self, block: Block, rows: Rows, left: Rows, right: Rows) -> None:
        """[ladders] Forget a node's sum. Its larger side's is that less the smaller side's."""
        ids = block.ids
        whole = self.known.pop((ids[rows[0]], len(rows)), None)
        smaller, larger = (left, right) if len(left) < len(right) else (right, left)
        if whole and len(larger) > self.few_rows:
            part = self.summed(block, smaller)
            self.known[ids[larger[0]], len(larger)] = self.less(whole, part)
            if len(smaller) > self.few_rows:
                self.known[ids[smaller[0]], len(smaller)] = part
