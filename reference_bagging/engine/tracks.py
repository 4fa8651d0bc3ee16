"""A table's columns as ranks, sorted once for all the trees of a forest.

A *track* is one way to line the rows up, so that a cut takes a first part of the line. Track j
belongs to feature j. Missing values always come last, so a feature with gaps has a second track,
numbered after all of those, along which its values fall.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse, repeat
from math import isnan, nan
from struct import Struct
from typing import Any, TypeVar, cast

from ..core.cuts import LevelCut
from ..core.table import Row, Table
from .measures import Measure, measures_for

TAIL_SHARE = 0.15  # an end value that so many of the rows share is worth leaving out
SPARSE_SHARE = 0.25  # and if at most so many are left, even a block may leave it out
LONG_TABLE = 30_000  # from so many rows, ranks and orders are kept in half the memory

Made = TypeVar("Made")


@dataclass(frozen=True)
class LongValues:
    """The values of a long column with no ties, read from the table so as to take no memory."""

    X: Sequence[Row]
    feature: int
    order: Sequence[int]

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, rank: int) -> float:
        return self.X[self.order[rank]][self.feature]


@dataclass(frozen=True)
class Track:
    """The row after the table's last is the *stand-in*. It has the last rank, and no draws."""

    feature: int
    ranks: Sequence[int]  # for each row, the place of its value in `values`
    values: list[float] | LongValues  # the distinct values, rising or falling; NaN for missing
    has_gaps: bool = False
    has_tail: bool = False  # whether an order has the stand-in in place of the last rank's rows
    is_sparse: bool = False  # whether so few others are left that visiting each one beats lanes
    level_cuts: dict[Any, LevelCut] = field(default_factory=dict)  # for nodes to share

    def sorted_rows(self, rows: Iterable[int]) -> list[int]:
        """Some of the rows, by rank."""
        ranks = self.ranks
        if not self.has_tail:
            return sorted(rows, key=ranks.__getitem__)
        last = ranks[-1]
        order = [row for row in rows if ranks[row] != last]
        order.sort(key=ranks.__getitem__)
        order.append(len(ranks) - 1)
        return order


def compact(numbers: list[int], n_rows: int) -> Sequence[int]:
    """[sort-once] Ranks or row numbers, in half the memory if the table is long."""
    return array("i", numbers) if n_rows >= LONG_TABLE else numbers


def track_of(
    feature: int, column: Sequence[float], values: list[float], numbers: list[int], n_last: int
) -> Track:
    """[tail] The track along these values, of which the last has `n_last` rows."""
    n_rows, last = len(column), len(values) - 1  # the rank of a gap, and of the stand-in
    ranks = compact([*map(dict(zip(values, numbers)).get, column, repeat(last)), last], n_rows)
    has_tail = n_last > max(1, TAIL_SHARE * n_rows)
    is_sparse = has_tail and n_rows - n_last + 1 <= SPARSE_SHARE * (n_rows + 1)
    return Track(feature, ranks, values, isnan(values[-1]), has_tail, is_sparse)


def gap_tracks(feature: int, column: Sequence[float], numbers: list[int]) -> list[Track]:
    """[missing] The two tracks of a column with gaps."""
    present = list(filterfalse(isnan, column))
    values, n_missing = sorted(set(present)), len(column) - len(present)
    return [
        track_of(feature, column, [*each, nan], numbers, n_missing)
        for each in (values, values[::-1])
    ]


def full_track(feature: int, column: Sequence[float], numbers: list[int], may_fall: bool) -> Track:
    """[tail] The track of a column without gaps. It ends at the commoner of its end values."""
    values, n_last, too_short = sorted(set(column)), 0, max(1, TAIL_SHARE * len(column))
    if len(column) - len(values) + 1 > too_short:  # or else no value can be common enough
        n_last, n_lowest = column.count(values[-1]), column.count(values[0]) if may_fall else 0
        if n_lowest > max(n_last, too_short):
            n_last = n_lowest
            values.reverse()
    return track_of(feature, column, values, numbers, n_last)


class Prepared:
    """A table made ready, once, for all the trees of a forest."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.numbers = list(range(len(table.y) + 1))  # one object for each, shared by all tracks
        self.tracks: list[Track] = []
        self.orders: dict[int, Sequence[int]] = {}
        second_tracks = []
        for feature, column in enumerate(zip(*table.X)):
            if feature in table.ignored:
                column = (0.0,) * len(column)
            if isnan(sum(column)) and any(map(isnan, column)):
                track, second = gap_tracks(feature, column, self.numbers)
                second_tracks.append(second)
            else:
                track = full_track(feature, column, self.numbers, feature not in table.categories)
            self.tracks.append(track)
            if len(track.values) == len(column) >= LONG_TABLE:
                values = LongValues(table.X, feature, self.order(feature))
                self.tracks[feature] = replace(track, values=values)
        self.features = list(range(len(self.tracks)))
        self.second_track = {
            track.feature: place for place, track in enumerate(second_tracks, len(self.tracks))
        }
        self.tracks += second_tracks
        self.by_target = sorted(self.numbers[:-1], key=table.y.__getitem__)
        self.answers = [value or 0.0 for value in (*table.y, 0.0)]  # a pure leaf never says -0.0
        self.ranks = [track.ranks for track in self.tracks]
        self.feature_of = [track.feature for track in self.tracks]
        self.keys = [track.ranks.__getitem__ for track in self.tracks]
        self.extras: dict[Any, Any] = {}  # what is made only when some tree needs it
        self.measures: dict[str, Measure] = measures_for(table)

    def once(self, key: Any, make: Callable[[], Made]) -> Made:
        """What `make` gives, kept for the other trees."""
        if key not in self.extras:
            self.extras[key] = make()
        return cast(Made, self.extras[key])

    def order(self, place: int) -> Sequence[int]:
        """[sort-once] All the rows, along a track."""
        if place not in self.orders:
            order = self.tracks[place].sorted_rows(self.numbers[:-1])
            self.orders[place] = compact(order, len(self.table.y))
        return self.orders[place]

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
    """Each row as one integer, with its rank in a lane for each track."""

    def __init__(self, tracks: list[Track]) -> None:
        most = max(len(track.values) for track in tracks)
        code, width = ("B", 8) if most < 2**7 else ("H", 16) if most < 2**15 else ("I", 32)
        writer = Struct(f"<{len(tracks)}{code}").pack
        rows = map(writer, *[track.ranks for track in tracks])
        self.rows = [int.from_bytes(row, "little") for row in rows]
        ones = int.from_bytes(writer(*[1] * len(tracks)), "little")
        self.width, self.length, self.tops = width, len(tracks) * width // 8, ones << width - 1
        self.lift = self.tops - ones  # lift + (b - a) has a lane's top bit set where a < b

    def tops_of(self, tracks: Iterable[int]) -> int:
        """The top bit of each of these tracks' lanes."""
        return sum(1 << self.width * (track + 1) - 1 for track in tracks)
