"""The screen that halves each order again and again, and drops hopeless stretches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, compress
from math import dist, hypot, inf, sqrt
from operator import itemgetter, sub
from typing import Any

from .blocks import Block, Rows
from .measures import DRAWS, LANE, Entropy, Gini, Measure
from .scans import Contender, Lines, entropy_slack, entropy_terms
from .tracks import Prepared

FEW_PLACES = 32  # so many are always quick enough to judge
MOST_CLASSES = 16  # with more, totals are so long that it is quicker to visit every cut
GINI_SLACK = 2.0**-36  # for each draw, more than rounding can move an impurity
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


def runs_by_value(
    prepared: Prepared, track: int, pairs: list[tuple[int, int]], total: int
) -> list[Run]:
    """[by-value] The run with a place before each value that these rows and totals have."""
    ranks, last = prepared.ranks[track], len(prepared.tracks[track].values) - 1
    sums = [0] * last
    for row, each in pairs:
        if (rank := ranks[row]) != last:  # the commonest, if the track has a tail
            sums[rank] += each
    order, parts = list(compress(prepared.numbers, sums)), [0, *accumulate(filter(None, sums))]
    if parts[-1] != total:
        order.append(last)
    return [(track, parts, order, prepared.numbers)] if len(order) > 1 else []


def numbers_judge(total: int, shift: int) -> Judge:
    """[stretch-bound] The squared errors of totals that hold squares, each rounded once."""
    half = 1 << shift - 1

    def rss(part: int) -> float:
        size, squares = part & DRAWS, part + half >> shift
        sum_of_y = part - (squares << shift) >> LANE
        return (squares * size - sum_of_y * sum_of_y) / size

    return lambda part: (rss(part), rss(total - part)), rss(total), rss(total) * 2.0**-48


def classes_judge(measure: Gini, total: int) -> Judge:
    """[stretch-bound] The Gini impurities or entropies of totals, in floats."""
    draws, unpack, length = total & DRAWS, measure.reader.unpack, measure.reader.size
    counts = measure.counts(total)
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
        return entropy, term(draws) - sum(map(term, counts)), entropy_slack(counts)
    sides = two_classes if len(counts) - counts.count(0) == 2 else gini
    return sides, draws - hypot(*counts) ** 2 / draws, draws * GINI_SLACK


def halving_screen(
    runs: list[Run], total: int, judge: Judge, fewest: float, patience: float, uses_chords: bool
) -> list[Contender] | None:
    """[stretch-bound] [chord-bound] The cuts that may leave the least impurity.

    None if the first cuts gain less than the node's impurity over `patience`. Each end of a
    stretch has its two impurities and N_L and, if it `uses_chords`, sqrt(N_L N_R) and the
    most that sqrt(N_L N_R gain) can be. `reach` is the least that sqrt(the best gain) can be.
    """
    sides, impurity, slack = judge
    draws, whole = total & DRAWS, impurity + slack
    ends = (0.0, impurity, 0, 0.0, 0.0), (impurity, 0.0, draws, 0.0, 0.0)
    stretches: list[Any] = [(run, 0, len(run[2]), *ends) for run in runs]
    bar, reach, most, passed, depth = inf, 0.0, draws - fewest, [], 0
    while stretches:
        if (depth := depth + 1) == 3 and impurity > patience * max(impurity - bar, slack):
            return None
        halves = []
        for run, start, stop, first, last in stretches:
            left_a, _, size_a, root_a, gap_a = first
            left_b, right_b, size_b, root_b, gap_b = last
            if left_a + right_b > bar:
                continue
            if (
                uses_chords
                and (short := reach * root_a - gap_a) > 0.0
                and 3.99 * short * (reach * root_b - gap_b)
                > draws * (size_b - size_a) * (left_b - left_a + slack)
            ):
                continue
            track, parts, order, ranks = run
            middle = (start + stop) // 2
            part, below, above = parts[middle], ranks[order[middle - 1]], ranks[order[middle]]
            left, right = sides(part)
            size = part & DRAWS
            if left + right <= bar and below != above and fewest <= size <= most:
                passed.append((left + right, (part, track, below, above, None)))
                bar = left + right + slack
                reach = sqrt(max(0.0, impurity - bar))
            root = uses_chords and sqrt(size * (draws - size))
            here = left, right, size, root, uses_chords and root * sqrt(whole - left - right)
            if left_a + right <= bar and ranks[order[start]] != below:
                halves.append((run, start, middle, first, here))
            if left + right_b <= bar and ranks[order[stop - 1]] != above:
                halves.append((run, middle, stop, here, last))
        stretches = halves
    return [found for estimate, found in passed if estimate <= bar]


class Halver:
    """The halving screen for one tree's larger nodes. For numbers, its totals also hold w y^2."""

    def __init__(self, prepared: Prepared, measure: Measure, block: Block, rows: list[int]) -> None:
        self.prepared, self.measure, self.totals, self.shift = prepared, measure, block.totals, 0
        if not isinstance(measure, Gini):
            units, self.totals = measure.units, block.totals.copy()
            self.shift = max(abs(units[rows[0]]), abs(units[rows[-1]])).bit_length() + LANE + 1
            for row in rows:
                self.totals[row] += (self.totals[row] >> LANE) * (units[row] >> LANE) << self.shift

    def screen(
        self, block: Block, rows: Rows, lines: Lines, by_value: Sequence[int], total: int
    ) -> list[Contender] | None:
        """[stretch-bound] The contenders along these lines, and on these other tracks.

        None if a scan would be quicker.
        """
        if self.shift:
            total = sum(map(self.totals.__getitem__, rows))
        pairs = [(row, self.totals[row]) for row in rows] if by_value else []
        runs = []
        for track in by_value:
            runs += runs_by_value(self.prepared, track, pairs, total)
        for track, order in lines:
            ranks = block.ranks[track]
            if len(order) > len(rows):  # a stand-in for no rows must go
                order = order[:-1]
            if ranks[order[0]] != ranks[order[-1]]:
                runs.append((track, self.running_totals(order), order, ranks))
        found = self.halved(runs, total, len(rows), block.fewest)
        if found and self.shift:
            return [(self.without_squares(each[0]), *each[1:]) for each in found]
        return found

    def halved(
        self, runs: list[Run], total: int, n_rows: int, fewest: float
    ) -> list[Contender] | None:
        """[stretch-bound] halving_screen, with the patience that a scan would take."""
        patience, uses_chords = n_rows / ROWS_A_STEP, not isinstance(self.measure, Entropy)
        if sum([len(run[2]) for run in runs]) <= max(patience, FEW_PLACES) * len(runs):
            patience, uses_chords = inf, False
        elif uses_chords:
            patience *= patience
        if isinstance(self.measure, Gini):
            judge = classes_judge(self.measure, total)
        else:
            judge = numbers_judge(total, self.shift)
        return halving_screen(runs, total, judge, fewest, patience, uses_chords)

    def running_totals(self, order: list[int]) -> list[int] | RunningTotals:
        if len(order) > MOST_LISTED:
            return RunningTotals(self.totals, order)
        return list(accumulate(itemgetter(*order)(self.totals), initial=0))

    def without_squares(self, part: int) -> int:
        """The ordinary total, which may be negative."""
        return part - (part + (1 << self.shift - 1) >> self.shift << self.shift)
