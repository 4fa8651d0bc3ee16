"""A table's columns as ranks, sorted once for all the trees of a forest.

A *track* is one way to line the rows up, so that a cut takes a first part of the line. Track j
belongs to feature j and puts missing values last. A feature with gaps has a second track, numbered
after all of those, that puts them first.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isnan, nan
from struct import Struct
from typing import Any, cast

from ..core.cuts import LevelCut
from ..core.table import Table
from .measures import Measure, measures_for

TAIL_SHARE = 0.15  # an end value that so many of the rows share is worth leaving out
SPARSE_SHARE = 0.25  # and if at most so many are left, even a block leaves it out
LONG_TABLE = 30_000  # from so many rows, ranks are kept in half the memory


@dataclass(frozen=True)
class Track:
    """The row after the table's last is the *stand-in*. It has the last rank, and no draws."""

    feature: int
    ranks: Sequence[int]  # for each row, the place of its value in `values`
    values: list[float]  # the distinct values, rising or falling; NaN for missing
    order: list[int]  # the rows by rank
    has_gaps: bool = False
    has_tail: bool = False  # whether `order` has the stand-in in place of the last rank's rows
    level_cuts: dict[Any, LevelCut] = field(default_factory=dict)  # for nodes to share

    @cached_property
    def is_sparse(self) -> bool:
        """Whether the tail is so long that visiting the other rows one by one beats lanes."""
        return self.has_tail and len(self.order) <= SPARSE_SHARE * len(self.ranks)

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
    column: Sequence[float], order: list[int], numbers: list[int], others: int
) -> tuple[list[int], list[float]]:
    """[sort-once] The ranks and distinct values of `order`. Other rows get the rank `others`."""
    ranks, values, previous, unused = [others] * len(numbers), [], nan, iter(numbers)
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
    ranks, values = ranked(column, order, numbers, -1)
    last = [len(values) if rank < 0 else rank for rank in ranks]
    first = [numbers[rank + 1] for rank in ranks]
    return [
        Track(feature, last, [*values, nan], order + missing, has_gaps=True),
        Track(feature, first, [nan, *values], missing + order, has_gaps=True),
    ]


def full_track(feature: int, column: Sequence[float], numbers: list[int], may_fall: bool) -> Track:
    """[tail] The track of a column without gaps. It ends at the commoner of its end values."""
    order, value_of = sorted(numbers[:-1], key=column.__getitem__), column.__getitem__
    values = list(map(value_of, order))
    n_lowest = bisect_right(values, values[0]) if may_fall else 0
    n_highest = len(values) - bisect_left(values, values[-1])
    tail = max(n_lowest, n_highest)
    if tail <= max(1, TAIL_SHARE * len(order)):
        ranks, values = ranked(column, order, numbers, 0)
        ranks[-1] = len(values) - 1
        return Track(feature, ranks, values, order)
    if n_lowest > n_highest:
        order.reverse()
    last_value, order = column[order[-1]], order[:-tail]
    ranks, values = ranked(column, order, numbers, len(set(map(value_of, order))))
    return Track(feature, ranks, [*values, last_value], [*order, numbers[-1]], has_tail=True)


class Prepared:
    """A table made ready, once, for all the trees of a forest."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.numbers = list(range(len(table.y) + 1))  # one object for each, shared by all tracks
        self.tracks: list[Track] = []
        second_tracks = []
        for feature, column in enumerate(zip(*table.X)):
            if feature in table.ignored:
                column = (0.0,) * len(column)
            if isnan(sum(column)) and any(map(isnan, column)):
                track, second = gap_tracks(feature, column, self.numbers)
                second_tracks.append(second)
            else:
                track = full_track(feature, column, self.numbers, feature not in table.categories)
            if len(column) >= LONG_TABLE:
                track = replace(track, ranks=array("i", track.ranks))
            self.tracks.append(track)
        self.features = list(range(len(self.tracks)))
        self.second_track = {
            track.feature: place for place, track in enumerate(second_tracks, len(self.tracks))
        }
        self.tracks += second_tracks
        self.by_target = sorted(self.numbers[:-1], key=table.y.__getitem__)
        self.answers = [
            *[value or 0.0 for value in table.y],
            0.0,
        ]  # what a pure leaf says: never -0.0
        self.ranks = [track.ranks for track in self.tracks]
        self.sparse_tracks = {place for place, track in enumerate(self.tracks) if track.is_sparse}
        self.has_ties = any(
            len(track.values) < len(table.y) or track.has_gaps for track in self.tracks
        )
        self.extras: dict[str, Any] = {}  # what is made only when some tree needs it
        self.measures: dict[str, Measure] = measures_for(table)

    def ignoring(self, features: frozenset[int]) -> Prepared:
        """The same table with these features constant. Most trees of a forest ask for the same."""
        if features <= self.table.ignored:
            return self
        ignored, last = features | self.table.ignored, self.extras.get("ignoring")
        if last is None or last.table.ignored != ignored:
            last = self.extras["ignoring"] = Prepared(replace(self.table, ignored=ignored))
        return cast(Prepared, last)

    def __reduce__(self) -> tuple[type[Prepared], tuple[Table]]:
        return Prepared, (self.table,)  # far smaller, and rebuilt with its numbers shared

    @cached_property
    def rank_lanes(self) -> RankLanes:
        return RankLanes(self.tracks)


class RankLanes:
    """Each row as one integer, with two lanes for each track: its rank, and that rank reversed."""

    def __init__(self, tracks: list[Track]) -> None:
        most = max(len(track.values) for track in tracks)
        code, width = ("B", 8) if most < 2**7 else ("H", 16) if most < 2**15 else ("I", 32)
        writer = Struct("<" + f"{code}{width // 8}x" * len(tracks)).pack
        ones = int.from_bytes(writer(*[1] * len(tracks)), "little")
        highest, spread = ones * most << width, (1 << width) - 1
        self.rows = [
            highest - int.from_bytes(row, "little") * spread
            for row in map(writer, *[track.ranks for track in tracks])
        ]
        ones += ones << width
        self.width, self.tops = width, ones << width - 1
        self.lift = self.tops - ones  # (b + lift) - a has a lane's top bit set where a < b
        self.rising = 1 << width - 1  # the top bit of a track's first lane
        self.either = self.rising + (self.rising << width)
