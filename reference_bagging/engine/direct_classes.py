"""Gini in a small node, with no screen: sort, slide the cut, and let doubles decide."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, nextafter
from operator import mul

from .blocks import Block
from .categories import level_contenders
from .measures import DRAWS, LANE, Gini
from .orders import Orders
from .scans import Contender, Estimate, totalled
from .screening import Screens
from .splitting import lowest_cut
from .turns import Turns

MOST_DRAWS = 800  # up to here, scores that differ round to different doubles
MOST_VISITS = 760  # rows times features; the screens are quicker for more,
CLASSES_A_ROW = 5  # unless so many classes make most cuts tie, which a screen cannot drop

# The best score that reaches a bar, and the first row after each cut that has that score.
Peaks = tuple[float, list[int]]


def most_rows(n_classes: int, turns: Turns, draws_a_row: float) -> int:
    """[small-counts] The largest node that is quickest to search directly."""
    quickest = max(n_classes // CLASSES_A_ROW, 0 if turns.draws_all else MOST_VISITS // turns.m)
    return min(quickest, int(MOST_DRAWS / draws_a_row))


class TwoClasses:
    """A node's scores, which are N / 2 times its gains. No cut can score more than `ideal`."""

    def __init__(self, table: Block, rows: Sequence[int], total: int, low: int) -> None:
        """The lower class is `low`."""
        self.table, self.shift = table, LANE * (low + 1)
        self.draws = float(total & DRAWS)
        self.count = count = float(total >> self.shift & DRAWS)
        down, up = count - self.draws, count
        self.ideal = -down * up
        weights, labels, steps = table.weights, table.labels, table.scratch
        for row in rows:
            steps[row] = weights[row] * (down if labels[row] == low else up)

    def score(self, part: int) -> float:
        size = part & DRAWS
        gap = (part >> self.shift & DRAWS) * self.draws - self.count * size
        return gap * gap / (size * (self.draws - size))

    def slide(self, order: list[int], rank: Sequence[int], bar: float) -> Peaks:
        weights, steps, draws = self.table.weights, self.table.scratch, self.draws
        last, size, gap, fewest = rank[order[0]], 0.0, 0.0, self.table.fewest
        found: list[int] = []
        for row in order:
            if rank[row] != last:
                last = rank[row]
                score = gap * gap / (size * (draws - size))
                if score >= bar and fewest <= size <= draws - fewest:
                    if score > bar:
                        bar, found = score, []
                    found.append(row)
            size += weights[row]
            gap += steps[row]
        return bar, found


class ManyClasses:
    """A node's scores, which are its gains plus a constant. None is more than `ideal`."""

    def __init__(self, table: Block, rows: Sequence[int], total: int, measure: Gini) -> None:
        self.table, self.measure, self.draws = table, measure, float(total & DRAWS)
        self.counts = counts = measure.counts(total)
        self.squares = float(sum(map(mul, counts, counts)))
        most = max(counts)  # no cut beats parting the largest class from the others
        self.ideal = (self.squares + most * (self.draws - 2 * most)) / (self.draws - most)
        weights, labels, steps = table.weights, table.labels, table.scratch
        doubled = [2.0 * count for count in counts]
        for row in rows:
            steps[row] = weights[row] * doubled[labels[row]]

    def score(self, part: int) -> float:
        size, before = part & DRAWS, self.measure.counts(part)
        squares = sum(map(mul, before, before))
        excess = self.squares - 2 * sum(map(mul, before, self.counts))
        return (squares * self.draws + excess * size) / (size * (self.draws - size))

    def slide(self, order: list[int], rank: Sequence[int], bar: float) -> Peaks:
        table, draws, before = self.table, self.draws, [0.0] * len(self.counts)
        weights, labels, steps, fewest = table.weights, table.labels, table.scratch, table.fewest
        last, size, squares, excess = rank[order[0]], 0.0, 0.0, self.squares
        found: list[int] = []
        for row in order:
            if rank[row] != last:
                last = rank[row]
                score = (squares * draws + excess * size) / (size * (draws - size))
                if score >= bar and fewest <= size <= draws - fewest:
                    if score > bar:
                        bar, found = score, []
                    found.append(row)
            label = labels[row]
            weight = weights[row]
            count = before[label]
            before[label] = after = count + weight
            squares += weight * (count + after)
            excess -= steps[row]
            size += weight
        return bar, found


class DirectClasses:
    """The direct search of one tree. It reads rows by their numbers in the table."""

    def __init__(self, screens: Screens, measure: Gini) -> None:
        self.screens, self.prepared = screens, screens.prepared
        self.measure, self.categories = measure, screens.categories

    def contenders(
        self, table: Block, rows: list[int], _: Orders, total: int, features: Sequence[int]
    ) -> list[Contender]:
        """[small-counts] The best cut on these features; of equals, the earliest."""
        if total & DRAWS > MOST_DRAWS:
            return self.screens.contenders(table, rows, None, total, features)
        keys, second_track = self.prepared.keys, self.prepared.second_track
        node, best, bar = scores_of(table, rows, total, self.measure), -1.0, 0.0
        subset: list[Contender] = []  # the best cut so far, if it is on a category
        passed: list[Estimate] = []  # each threshold that led when it was met
        for track in features:
            if track in self.categories:
                levels = self.prepared.tracks[track]
                for contender in level_contenders(table, rows, levels, total, self.measure):
                    if (score := node.score(contender[0])) > best:
                        best, subset = score, [contender]
            while track not in self.categories:  # again for a second track, if a row has a gap
                rank = table.ranks[track]
                order = sorted(rows, key=keys[track])
                last = rank[order[-1]]
                if rank[order[0]] == last:
                    break
                bar, peaks = node.slide(order, rank, bar)
                for row in peaks:
                    best, subset = bar, []
                    passed.append((best, track, order, row))
                if last != rank[-1] or track not in second_track:
                    break
                track = second_track[track]
            if best == node.ideal:
                break
            bar = nextafter(best, inf)  # a later feature loses a tie
        found = subset or totalled(table, passed, best)
        return [lowest_cut(self.prepared, found)] if len(found) > 1 else found


def scores_of(
    table: Block, rows: Sequence[int], total: int, measure: Gini
) -> TwoClasses | ManyClasses:
    """[small-counts] The kind of score that suits a node's classes."""
    low, high = table.labels[rows[0]], table.labels[rows[-1]]
    if measure.has_two_classes(total, low, high):
        return TwoClasses(table, rows, total, low)
    return ManyClasses(table, rows, total, measure)
