"""Numbers in a small node that draws few features: sort its rows, and screen every cut."""

from __future__ import annotations

from collections.abc import Sequence

from .blocks import Block
from .categories import level_contenders
from .level_screen import Level, passing_categories
from .measures import DRAWS
from .orders import Orders
from .scans import Contender, Lines, scan_numbers, totalled
from .screening import Screens

MOST_ROWS = 280  # when a node draws up to three features; lanes take over sooner from more


def most_rows(m: int) -> int:
    """[screen] The largest node that is quickest to search directly."""
    return MOST_ROWS * 9 // max(9, m * m)


class DirectNumbers:
    """The direct search of one tree. It reads rows by their numbers in the table."""

    def __init__(self, screens: Screens) -> None:
        self.prepared, self.measure = screens.prepared, screens.measure
        self.categories = screens.categories

    def contenders(
        self, table: Block, rows: list[int], _: Orders, total: int, features: Sequence[int]
    ) -> list[Contender]:
        """[screen] The cuts on these features that may have the largest gain."""
        draws, mean = total & DRAWS, self.measure.mean(total)
        assert mean is not None
        lines = self.varying_lines(rows, features)
        passed, bar, slack = scan_numbers(table, rows, lines, draws, mean, 0.0)
        if self.categories.isdisjoint(features):
            return totalled(table, passed, bar)
        levels = [(j, levels_of(table, rows, j)) for j in features if j in self.categories]
        categories, bar = passing_categories(levels, draws, table.fewest, bar, slack)
        found = totalled(table, passed, bar)
        for j in categories:
            found += level_contenders(table, rows, self.prepared.tracks[j], total, self.measure)
        return found

    def varying_lines(self, rows: list[int], features: Sequence[int]) -> Lines:
        """[sort-once] The rows along each ordered track that has a cut to offer."""
        prepared, lines = self.prepared, []
        keys, ranks, second_track = prepared.keys, prepared.ranks, prepared.second_track
        for track in features:
            if track in self.categories:
                continue
            rank, order = ranks[track], sorted(rows, key=keys[track])
            last = rank[order[-1]]
            if rank[order[0]] != last:
                lines.append((track, order))
                if last == rank[-1] and (second := second_track.get(track)):
                    lines.append((second, sorted(rows, key=keys[second])))
        return lines


def levels_of(table: Block, rows: list[int], track: int) -> list[Level]:
    """[level-estimate] A category's levels in a node, whose targets scan_numbers has centred."""
    rank, centred, weights = table.ranks[track], table.scratch, table.weights
    sums: dict[int, list[float]] = {}
    for row in rows:
        if (level := rank[row]) in sums:
            each = sums[level]
            each[0] += centred[row]
            each[1] += weights[row]
        else:
            sums[level] = [centred[row], weights[row]]
    return [(gap / size, gap, size) for gap, size in sums.values()]
