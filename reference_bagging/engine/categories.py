"""Cuts on categories, from one total for each level."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, compress
from operator import add, mul

from ..core.levels import FEW_LEVELS
from .blocks import Block, Rows
from .class_ladders import leading_counts
from .measures import DRAWS, LANE, Entropy, Gini, Measure
from .scans import Contender
from .tracks import Prepared, Track

FEWEST_TO_DOUBLE = 5  # the subsets of fewer levels are quicker to judge one by one
FEWEST_TO_SCREEN = 12  # fewer cuts are as quick to judge exactly

# The total that a cut sends left, and its levels: the first so many of a list of ranks.
LevelSet = tuple[int, Sequence[int], int]


def best_subsets(
    levels: list[int], by_level: dict[int, int], measure: Gini, fewest: float
) -> Iterator[LevelSet]:
    """[subset-sums] Of the allowed subsets that leave the last level out, those that may win."""
    total = sum(by_level.values())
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
    track: Track, by_level: dict[int, int], measure: Measure, fewest: float
) -> Iterator[LevelSet]:
    """[level-cuts] core.levels.left_level_sets, less some that cannot win."""
    levels, n_present = sorted(by_level), len(by_level)
    if track.has_gaps and levels[-1] == track.ranks[-1]:
        levels.insert(0, levels.pop())
        n_present -= 1
    if not isinstance(measure, Gini):
        means = {j: (each >> LANE << 2 * LANE) // (each & DRAWS) for j, each in by_level.items()}
        yield from first_parts(sorted(levels, key=means.__getitem__), by_level)
        return
    counts = measure.counts(sum(by_level.values()))
    shifts = [LANE * (label + 1) for label, count in enumerate(counts) if count]
    if len(shifts) <= 2 or n_present > FEW_LEVELS:
        for shift in shifts if len(shifts) > 2 else shifts[-1:]:
            # Unequal shares of under 2^26 draws are unequal doubles too.
            shares = {j: (each >> shift & DRAWS) / (each & DRAWS) for j, each in by_level.items()}
            yield from first_parts(sorted(levels, key=shares.__getitem__), by_level)
    elif n_present >= FEWEST_TO_DOUBLE and type(measure) is Gini:
        yield from best_subsets(levels, by_level, measure, fewest)
    else:
        for size in range(1, len(levels)):
            for chosen in combinations(levels[:-1], size):
                yield sum(map(by_level.__getitem__, chosen)), chosen, size


def first_parts(order: list[int], by_level: dict[int, int]) -> list[LevelSet]:
    """[level-cuts] Each first part of an order of levels."""
    found: list[LevelSet] = []
    part = 0
    for size in range(1, len(order)):
        part += by_level[order[size - 1]]
        found.append((part, order, size))
    return found


def level_contenders(
    block: Block, rows: Rows, track: Track, total: int, measure: Measure
) -> list[Contender]:
    """[level-cuts] The allowed cuts on a category, less some that cannot win."""
    ranks, ids, totals, fewest = track.ranks, block.ids, block.totals, block.fewest
    most = (total & DRAWS) - fewest
    by_level: dict[int, int] = {}
    for row in rows:
        level = ranks[ids[row]]
        by_level[level] = by_level.get(level, 0) + totals[row]
    if len(by_level) < 2:
        return []
    found: list[Contender] = [
        (part, track.feature, order, size, None)
        for part, order, size in level_sets(track, by_level, measure, fewest)
        if fewest <= part & DRAWS <= most
    ]
    if len(found) >= FEWEST_TO_SCREEN and isinstance(measure, Gini) and measure.mean(total) is None:
        return leading(found, total, measure)
    return found


def leading(found: list[Contender], total: int, measure: Gini) -> list[Contender]:
    """[class-ladders] Of some allowed cuts, those whose class counts may gain the most."""
    counts = measure.counts(total)
    before = {
        part: tuple(compress(measure.counts(part), counts)) for part in {each[0] for each in found}
    }
    present, is_entropy = tuple(filter(None, counts)), isinstance(measure, Entropy)
    best = set(leading_counts(set(before.values()), present, 1.0, is_entropy))
    parts = {part for part, each in before.items() if each in best}
    return [each for each in found if each[0] in parts]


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
