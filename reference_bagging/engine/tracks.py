"""A table's columns as ranks, sorted once for all the trees of a forest.

A *track* is one way to line the rows up, so that a cut takes a first part of the line. Track j
belongs to feature j and puts missing values last. A feature with gaps has a second track, numbered
after all of those, that puts them first.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan
from struct import Struct

from ..core.table import Table
from .measures import Measure, measures_for

TAIL_SHARE = 0.15  # an end value that so many of the rows share is worth leaving out


@dataclass(frozen=True)
class Track:
    """The row after the table's last is the *stand-in*. It has the last rank, and no draws."""

    feature: int
    ranks: list[int]  # for each row, the place of its value in `values`
    values: list[float]  # the distinct values, rising or falling; NaN for missing
    order: list[int]  # the rows by rank
    has_gaps: bool = False
    has_tail: bool = False  # whether `order` has the stand-in in place of the last rank's rows

    def sorted_rows(self, rows: Iterable[int]) -> list[int]:
        """Some of the rows, as `order` has them."""
        ranks = self.ranks
        if not self.has_tail:
            return sorted(rows, key=ranks.__getitem__)
        last = ranks[-1]
        order = [row for row in rows if ranks[row] != last]
        order.sort(key=ranks.__getitem__)
        order.append(len(ranks) - 1)
        return order


def ranked(
    column: Sequence[float], order: list[int], numbers: list[int]
) -> tuple[list[int], list[float]]:
    """[sort-once] The ranks and distinct values of `order`. Other rows get the rank after them."""
    ranks, values, previous, unused = [-1] * (len(column) + 1), [], nan, iter(numbers)
    for row in order:
        if column[row] != previous:
            previous, rank = column[row], next(unused)
            values.append(previous)
        ranks[row] = rank
    return ranks, values


def gap_tracks(feature: int, column: Sequence[float], numbers: list[int]) -> list[Track]:
    """[missing] The two tracks of a column with gaps."""
    missing = [row for row in numbers[:-1] if isnan(column[row])]
    order = sorted([row for row in numbers[:-1] if not isnan(column[row])], key=column.__getitem__)
    ranks, values = ranked(column, order, numbers)
    last = [len(values) if rank < 0 else rank for rank in ranks]
    first = [numbers[rank + 1] for rank in ranks]
    return [
        Track(feature, last, [*values, nan], order + missing, has_gaps=True),
        Track(feature, first, [nan, *values], missing + order, has_gaps=True),
    ]


def full_track(feature: int, column: Sequence[float], numbers: list[int], may_fall: bool) -> Track:
    """[tail] The track of a column without gaps. It ends at the commoner of its end values."""
    order = sorted(numbers[:-1], key=column.__getitem__)
    least_tail = int(TAIL_SHARE * len(order)) + 1
    has_tail, tail = False, 0
    if least_tail < len(order):
        for end, inner in (-1, -1 - least_tail), (0, least_tail):
            if column[order[end]] == column[order[inner]] and (end or may_fall):
                size = column.count(column[order[end]])
                if size > tail:
                    has_tail, tail, falls = True, size, end == 0
    if has_tail and falls:
        order.reverse()
    if has_tail:
        last_value = column[order[-1]]
        del order[-tail:]
    ranks, values = ranked(column, order, numbers)
    if has_tail:
        last = len(values)
        ranks = [last if rank < 0 else rank for rank in ranks]
        values.append(last_value)
        order.append(numbers[-1])
    else:
        ranks[-1] = len(values) - 1
    return Track(feature, ranks, values, order, has_tail=has_tail)


class Prepared:
    """A table made ready, once, for all the trees of a forest."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.numbers = list(range(len(table.y) + 1))  # one object for each, shared by all tracks
        self.tracks: list[Track] = []
        second_tracks = []
        for feature, column in enumerate(zip(*table.X)):
            if isnan(sum(column)) and any(map(isnan, column)):
                track, second = gap_tracks(feature, column, self.numbers)
                second_tracks.append(second)
            else:
                track = full_track(feature, column, self.numbers, feature not in table.categories)
            self.tracks.append(track)
        self.features = list(range(len(self.tracks)))
        self.second_track = {
            track.feature: place for place, track in enumerate(second_tracks, len(self.tracks))
        }
        self.tracks += second_tracks
        self.ranks = [track.ranks for track in self.tracks]
        self.measures: dict[str, Measure] = measures_for(table)

    def __reduce__(self) -> tuple[type[Prepared], tuple[Table]]:
        return Prepared, (self.table,)  # far smaller, and rebuilt with its numbers shared

    @cached_property
    def rank_lanes(self) -> tuple[list[int], int, int]:
        """Each row's ranks as the lanes of one integer, the lanes' top bits, and their width."""
        most = max(len(track.values) for track in self.tracks)
        code, width = ("B", 8) if most < 2**7 else ("H", 16) if most < 2**15 else ("I", 32)
        writer = Struct(f"<{len(self.tracks)}{code}").pack
        lanes = [int.from_bytes(row, "little") for row in map(writer, *self.ranks)]
        tops = int.from_bytes(writer(*[1 << width - 1] * len(self.tracks)), "little")
        return lanes, tops, width
