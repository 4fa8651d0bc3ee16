"""The screen that halves each order again and again, and drops hopeless stretches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import dist, hypot, inf, sqrt
from operator import sub
from typing import Any

from .measures import DRAWS, LANE, Entropy, Gini
from .scans import Contender, entropy_slack, entropy_terms

GINI_SLACK = 2.0**-36  # for each draw, more than rounding can move an impurity

# A track; the total before each place along some of it, and after the last; and its ranks, as
# `ranks[order[place]]`. If `ranks` is None, `order` lists bins, and a cut may lie inside one.
Run = tuple[int, Any, Sequence[int], Any]
Sides = Callable[[int], tuple[float, float]]
Judge = tuple[Sides, float, float]  # what estimates both sides' impurities; the node's; the slack
# At a place: both sides' impurities, N_L, sqrt(N_L N_R), and the most that sqrt(N_L N_R gain) is.
End = tuple[float, float, int, float, float]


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


def end_finder(judge: Judge, draws: int) -> Callable[[int], End]:
    """[chord-bound] What gives the End of the place that has some total before it."""
    sides, impurity, slack = judge

    def end_at(part: int) -> End:
        size = part & DRAWS
        if not 0 < size < draws:
            left = impurity if size else 0.0
            return left, impurity - left, size, 0.0, 0.0
        left, right = sides(part)
        root = sqrt(size * (draws - size))
        return left, right, size, root, root * sqrt(impurity + slack - left - right)

    return end_at


class Halving:
    """One node's search for the cuts that may leave the least impurity."""

    def __init__(self, total: int, judge: Judge, fewest: float, uses_chords: bool) -> None:
        self.draws, self.fewest, self.uses_chords = total & DRAWS, fewest, uses_chords
        self.end_at, (_, self.impurity, self.slack) = end_finder(judge, self.draws), judge
        self.bar = inf  # above the impurity that some allowed cut leaves
        self.passed: list[tuple[float, Contender]] = []
        self.doubtful: dict[int, list[int]] = {}  # for each track, where a bin may hold a winner

    def search(self, runs: list[Run], patience: float) -> bool:
        """[stretch-bound] [chord-bound] Halve every stretch that could hold a winner.

        It gives up, and says so, if the first cuts gain less than the impurity over `patience`.
        """
        impurity, slack, draws, fewest = self.impurity, self.slack, self.draws, self.fewest
        end_at, uses_chords, bar, depth = self.end_at, self.uses_chords, self.bar, 0
        reach = sqrt(max(0.0, impurity - bar))  # the least that sqrt(the best gain) can be
        stretches = [(run, 0, len(run[2]), end_at(run[1][0]), end_at(run[1][-1])) for run in runs]
        while stretches:
            if (depth := depth + 1) == 3 and impurity > patience * max(impurity - bar, slack):
                return False
            halves = []
            for run, start, stop, first, last in stretches:
                left_a, _, size_a, root_a, gap_a = first
                left_b, right_b, size_b, root_b, gap_b = last
                if left_a + right_b > bar or (
                    uses_chords
                    and (short := reach * root_a - gap_a) > 0.0
                    and 3.99 * short * (reach * root_b - gap_b)
                    > draws * (size_b - size_a) * (left_b - left_a + slack)
                ):
                    continue
                track, parts, order, ranks = run
                if (middle := (start + stop) // 2) == start:
                    self.doubtful.setdefault(track, []).append(start)
                    continue
                left, right, size, _, _ = here = end_at(parts[middle])
                if ranks:
                    below, above = ranks[order[middle - 1]], ranks[order[middle]]
                is_cut = not ranks or below != above
                if left + right <= bar and is_cut and fewest <= size <= draws - fewest:
                    if ranks:
                        found = parts[middle], track, below, above, None
                        self.passed.append((left + right, found))
                    bar = left + right + slack
                    reach = sqrt(max(0.0, impurity - bar))
                if left_a + right <= bar and (not ranks or ranks[order[start]] != below):
                    halves.append((run, start, middle, first, here))
                if left + right_b <= bar and (not ranks or ranks[order[stop - 1]] != above):
                    halves.append((run, middle, stop, here, last))
            stretches = halves
        self.bar = bar
        return True

    def contenders(self) -> list[Contender]:
        """[stretch-bound] The cuts that may be the best of all that were searched."""
        return [found for estimate, found in self.passed if estimate <= self.bar]
