"""Cuts on categories, from one total for each level."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, compress, count
from operator import add, mul
from typing import Any, Union

from ..core.levels import FEW_LEVELS
from .blocks import Block, Rows
from .bounds import classes_judge
from .measures import DRAWS, LANE, Gini, Measure
from .scans import Contender
from .tracks import Prepared, Track

FEWEST_TO_DOUBLE = 5  # the subsets of fewer levels are quicker to judge one by one
FEWEST_TO_SCREEN = 12  # fewer cuts are as quick to judge exactly
LISTED_LEVELS = 64  # a list of more would cost a small node more than a dict does

ByLevel = Union[list[int], dict[int, int]]  # a total for each level's rank

# The total that a cut sends left, and its levels: the first so many of a list of ranks.
LevelSet = tuple[int, Sequence[int], int]


def best_subsets(
    levels: list[int], by_level: ByLevel, measure: Gini, fewest: float
) -> Iterator[LevelSet]:
    """[subset-sums] Of the allowed subsets that leave the last level out, those that may win."""
    total = sum(map(by_level.__getitem__, levels))
    counts, draws = measure.counts(total), total & DRAWS
    present = list(filter(None, counts))
    gaps: list[list[int]] = []
    sizes, squares = [0], [0]  # of each subset; bit b of its place says whether it has level b
    for level in levels[:-1]:
        size, own = by_level[level] & DRAWS, compress(measure.counts(by_level[level]), counts)
        gap = [some * draws - every * size for some, every in zip(own, present)]
        rises = [sum(map(mul, gap, gap))]
        for earlier in gaps:
            product = 2 * sum(map(mul, gap, earlier))
            rises += [rise + product for rise in rises]
        gaps.append(gap)
        squares += list(map(add, squares, rises))
        sizes += [before + size for before in sizes]
    scores = [
        square / (size * (draws - size)) if fewest <= size <= draws - fewest else -1.0
        for square, size in zip(squares, sizes)
    ]
    best, found = max(0.0, *scores), []
    for subset in compress(range(len(scores)), map(best.__eq__, scores)):
        found.append([place for place in range(len(levels)) if subset >> place & 1])
    for places in sorted(sorted(found), key=len):
        chosen = [levels[place] for place in places]
        yield sum(map(by_level.__getitem__, chosen)), chosen, len(chosen)


def level_sets(
    levels: list[int], by_level: ByLevel, total: int, measure: Gini, fewest: float, n_present: int
) -> Iterator[LevelSet]:
    """[level-cuts] core.levels.left_level_sets for over two classes, less some that cannot win."""
    if n_present > FEW_LEVELS:
        for shift in compress(count(LANE, LANE), measure.counts(total)):
            yield from first_parts(by_share(levels, by_level, shift), by_level)
    elif n_present >= FEWEST_TO_DOUBLE and type(measure) is Gini:
        yield from best_subsets(levels, by_level, measure, fewest)
    else:
        for size in range(1, len(levels)):
            for chosen in combinations(levels[:-1], size):
                yield sum(map(by_level.__getitem__, chosen)), chosen, size


def by_share(levels: list[int], by_level: ByLevel, shift: int) -> list[int]:
    """[level-cuts] The levels by the share of the class that is counted at this shift."""
    # Unequal shares of under 2^26 draws are unequal doubles too.
    return sorted(levels, key=lambda j: (by_level[j] >> shift & DRAWS) / (by_level[j] & DRAWS))


def by_mean(levels: list[int], by_level: ByLevel) -> list[int]:
    """[level-cuts] The levels by their mean of y."""
    return sorted(levels, key=lambda j: (by_level[j] >> LANE << 2 * LANE) // (by_level[j] & DRAWS))


def first_parts(order: list[int], by_level: ByLevel) -> list[LevelSet]:
    """[level-cuts] Each first part of an order of levels."""
    found: list[LevelSet] = []
    part = 0
    for size in range(1, len(order)):
        part += by_level[order[size - 1]]
        found.append((part, order, size))
    return found


def level_totals(block: Block, rows: Rows, track: Track) -> tuple[list[int], ByLevel]:
    """[packed-totals] The levels that some rows have, in order, and the total of each."""
    ranks, ids, totals, n_levels = track.ranks, block.ids, block.totals, len(track.values)
    is_short = n_levels <= LISTED_LEVELS
    by_level: Any = [0] * n_levels if is_short else defaultdict(int)
    for row in rows:
        by_level[ranks[ids[row]]] += totals[row]
    return [*compress(range(n_levels), by_level)] if is_short else sorted(by_level), by_level


def level_contenders(
    block: Block, rows: Rows, track: Track, total: int, measure: Measure
) -> list[Contender]:
    """[level-cuts] The allowed cuts on a category, less some that cannot win."""
    levels, by_level = level_totals(block, rows, track)
    if (n_present := len(levels)) < 2:
        return []
    if track.has_gaps and levels[-1] == track.ranks[-1]:
        levels.insert(0, levels.pop())
        n_present -= 1
    fewest, labels = block.fewest, block.labels
    sets: Iterable[LevelSet]
    if not isinstance(measure, Gini):
        sets = first_parts(by_mean(levels, by_level), by_level)
    elif measure.has_two_classes(total, labels[rows[0]], labels[rows[-1]]):
        sets = first_parts(by_share(levels, by_level, LANE * (labels[rows[-1]] + 1)), by_level)
    else:
        sets = level_sets(levels, by_level, total, measure, fewest, n_present)
    most = (total & DRAWS) - fewest
    found: list[Contender] = [
        (part, track.feature, order, size, None)
        for part, order, size in sets
        if fewest <= part & DRAWS <= most
    ]
    if len(found) >= FEWEST_TO_SCREEN and isinstance(measure, Gini) and measure.mean(total) is None:
        return leading(found, total, measure)
    return found


def leading(found: list[Contender], total: int, measure: Gini) -> list[Contender]:
    """[stretch-bound] Of some allowed cuts, those whose estimates are near the best."""
    sides, _, slack = classes_judge(measure, total)
    impurity_of = {part: sum(sides(part)) for part in {each[0] for each in found}}
    bar = min(impurity_of.values()) + slack
    return [each for each in found if impurity_of[each[0]] <= bar]


def safe_categories(prepared: Prepared, rows: list[int]) -> frozenset[int]:
    """[many-levels] The categories that core.many_levels.with_safe_categories keeps."""
    kept = []
    for feature in prepared.table.categories:
        track = prepared.tracks[feature]
        if len(track.values) - track.has_gaps <= FEW_LEVELS or levels_predict(
            prepared, track, rows
        ):
            kept.append(feature)
    return frozenset(kept)


def levels_predict(prepared: Prepared, track: Track, rows: list[int]) -> bool:
    """[level-sums] core.many_levels.levels_predict, from sums over the levels."""
    levels = [track.ranks[row] for row in rows]
    size_of, n = Counter(levels), len(rows)
    if 5 * list(size_of.values()).count(1) > n:
        return False
    measure = prepared.measures["gini"]
    if isinstance(measure, Gini):  # a row is a 1 in its own class's column
        columns, y = [measure.labels[row] for row in rows], [1] * n
    else:
        columns, y = [0] * n, [measure.units[row] >> LANE for row in rows]
    cells: dict[tuple[int, int], int] = {}
    squares = dict.fromkeys(size_of, 0)
    for cell, value in zip(zip(levels, columns), y):
        cells[cell] = cells.get(cell, 0) + value
        squares[cell[0]] += value * value
    sums: Counter[int] = Counter()
    for (_, column), value in cells.items():
        sums[column] += value
    norm = sum(value * value for value in sums.values())
    errors: Counter[int] = Counter()  # by the size of the level, times (n size)^2
    for level, size in size_of.items():
        errors[size] += (n * (size + 1)) ** 2 * squares[level] + size * norm
    for (level, column), value in cells.items():
        size = size_of[level]
        errors[size] -= n * value * (n * (size + 2) * value + 2 * sums[column])
    error_of_guesses = sum(Fraction(error, size * size) for size, error in errors.items())
    return 20 * error_of_guesses <= 19 * n * (n * sum(squares.values()) - norm)
