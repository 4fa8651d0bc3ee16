"""The screen that halves each order again and again, and drops hopeless stretches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, compress
from math import dist, hypot, inf
from operator import itemgetter, sub
from typing import Any

from .blocks import EVERY_BYTE, Block, Rows
from .measures import DRAWS, LANE, Entropy, Gini, Measure
from .scans import Contender, Lines, Node, entropy_terms
from .tracks import Track

FEWEST_ROWS = 200
STRIDE = 16
MOST_LISTED = 5000  # a longer order keeps only every STRIDE-th running total
ROWS_A_STEP = 20  # to judge one place costs as much as sliding a cut past so many rows

# A track; the total before each place along it; and, as `ranks[order[place]]`, its ranks.
Run = tuple[int, Any, Sequence[int], Sequence[int]]
Sides = Callable[[int], tuple[float, float]]
Judge = tuple[Sides, float, float]  # what estimates both sides' impurities; the node's; the slack


class RunningTotals:
    """The total before each place of a long order, in little memory."""

    def __init__(self, totals: list[int], order: list[int]) -> None:
        self.total_of, self.order = totals.__getitem__, order
        strides = zip(*[iter(itemgetter(*order)(totals))] * STRIDE)
        self.kept = list(accumulate(map(sum, strides), initial=0))

    def __getitem__(self, place: int) -> int:
        rest = self.order[place - place % STRIDE : place]
        return sum(map(self.total_of, rest), self.kept[place // STRIDE])


def runs_by_value(block: Block, rows: Rows, tracks: dict[int, Track], total: int) -> list[Run]:
    """[by-value] A run with a place before each value, found with no sorting."""
    ids, totals = block.ids, block.totals
    pairs = [(ids[row], totals[row]) for row in rows]
    runs: list[Run] = []
    for place, track in tracks.items():
        ranks, last = track.ranks, len(track.values) - 1
        sums = [0] * last
        for row, each in pairs:
            if ranks[row] != last:
                sums[ranks[row]] += each
        order, parts = list(compress(range(last), sums)), [0, *accumulate(filter(None, sums))]
        if parts[-1] != total:
            order.append(last)
        if len(order) > 1:
            runs.append((place, parts, order, EVERY_BYTE))
    return runs


def numbers_judge(total: int, shift: int) -> Judge:
    """[stretch-bound] The squared errors of totals that hold squares, each rounded once."""
    half = 1 << shift - 1

    def rss(part: int) -> float:
        size, squares = part & DRAWS, part + half >> shift
        sum_of_y = part - (squares << shift) >> LANE
        return (squares * size - sum_of_y * sum_of_y) / size

    return lambda part: (rss(part), rss(total - part)), rss(total), rss(total) * 2.0**-48


def classes_judge(measure: Gini, total: int, counts: Sequence[int]) -> Judge:
    """[stretch-bound] The Gini impurities or entropies of totals, in floats."""
    draws, unpack, length = total & DRAWS, measure.reader.unpack, measure.reader.size
    most = max(counts)
    shift, float_counts = LANE * (counts.index(most) + 1), tuple(map(float, counts))

    def two_classes(part: int) -> tuple[float, float]:
        size, count = part & DRAWS, part >> shift & DRAWS
        rest, others = draws - size, most - count
        return 2 * count * (size - count) / size, 2 * others * (rest - others) / rest

    def gini(part: int) -> tuple[float, float]:
        size, before = part & DRAWS, unpack(part.to_bytes(length, "little"))
        left, right, rest = hypot(*before), dist(before, float_counts), draws - size
        return size - left * left / size, rest - right * right / rest

    def entropy(part: int) -> tuple[float, float]:
        size, before = part & DRAWS, unpack(part.to_bytes(length, "little"))
        left, right = sum(map(term, before)), sum(map(term, map(sub, counts, before)))
        return term(size) - left, term(draws - size) - right

    if isinstance(measure, Entropy):
        term = entropy_terms(draws).__getitem__
        return entropy, term(draws) - sum(map(term, counts)), 8.0 * len(counts) + 8
    sides = two_classes if len(counts) - counts.count(0) == 2 else gini
    return sides, draws - hypot(*counts) ** 2 / draws, draws * 2.0**-36


def halving_screen(
    runs: list[Run], total: int, judge: Judge, fewest: float, patience: float = inf
) -> list[Contender] | None:
    """[stretch-bound] The cuts that may leave the least impurity.

    None if the first cuts gain so little that each run would take over `patience` steps.
    """
    sides, impurity, slack = judge
    stretches: list[Any] = [(run, 0, len(run[2]), 0.0, 0.0) for run in runs]
    bar, most, passed, depth = inf, (total & DRAWS) - fewest, [], 0
    while stretches:
        if (depth := depth + 1) == 3 and impurity > patience * max(impurity - bar, slack):
            return None
        halves = []
        for run, start, stop, left_at_start, right_at_stop in stretches:
            if left_at_start + right_at_stop > bar:
                continue
            track, parts, order, ranks = run
            middle = (start + stop) // 2
            part, below, above = parts[middle], ranks[order[middle - 1]], ranks[order[middle]]
            left, right = sides(part)
            if left + right <= bar and below != above and fewest <= part & DRAWS <= most:
                passed.append((left + right, (part, track, below, above, None)))
                bar = left + right + slack
            if left_at_start + right <= bar and ranks[order[start]] != below:
                halves.append((run, start, middle, left_at_start, right))
            if left + right_at_stop <= bar and ranks[order[stop - 1]] != above:
                halves.append((run, middle, stop, left, right_at_stop))
        stretches = halves
    return [found for estimate, found in passed if estimate <= bar]


class Halver:
    """The halving screen for one tree's large nodes. For numbers, its totals also hold w y^2."""

    def __init__(self, measure: Measure, block: Block, rows: list[int]) -> None:
        self.measure, self.totals, self.shift = measure, block.totals, 0
        if not isinstance(measure, Gini):
            units, self.totals = measure.units, block.totals.copy()
            self.shift = max(abs(units[rows[0]]), abs(units[rows[-1]])).bit_length() + LANE + 1
            for row in rows:
                self.totals[row] += (self.totals[row] >> LANE) * (units[row] >> LANE) << self.shift

    def screen(
        self, node: Node, lines: Lines, total: int, counts: Sequence[int]
    ) -> list[Contender] | None:
        """[stretch-bound] The contenders along these lines; None if a scan would be quicker."""
        _, rows, ranks, fewest = node
        runs: list[Run] = []
        for track, order in lines:
            order = order[: len(rows)]  # a stand-in for no rows must go
            if ranks[track][order[0]] != ranks[track][order[-1]]:
                runs.append((track, self.running_totals(order), order, ranks[track]))
        patience = len(rows) / ROWS_A_STEP
        if isinstance(self.measure, Gini):
            return halving_screen(
                runs, total, classes_judge(self.measure, total, counts), fewest, patience
            )
        total = sum(map(self.totals.__getitem__, rows))
        found = halving_screen(runs, total, numbers_judge(total, self.shift), fewest, patience)
        return found and [(self.without_squares(each[0]), *each[1:]) for each in found]

    def running_totals(self, order: list[int]) -> list[int] | RunningTotals:
        if len(order) > MOST_LISTED:
            return RunningTotals(self.totals, order)
        return list(accumulate(itemgetter(*order)(self.totals), initial=0))

    def without_squares(self, part: int) -> int:
        """The ordinary total, which may be negative."""
        return part - (part + (1 << self.shift - 1) >> self.shift << self.shift)
