"""The screen for categories, where targets are numbers or two classes: levels in order of mean."""

from __future__ import annotations

from collections.abc import Iterable

from .scans import CLOSE

Level = tuple[float, float, float]  # the mean and the sum of its centred y, and its draws


def best_over_levels(levels: list[Level], draws: float) -> float:
    """[level-estimate] The largest estimate of any cut on a category of several levels."""
    levels.sort()
    before = total = best = 0.0
    for _, gap, size in levels[:-1]:
        total += gap
        before += size
        if total * total > best * before * (draws - before):
            best = total * total / (before * (draws - before))
    return best


def passing_categories(
    levels_of: Iterable[tuple[int, list[Level]]],
    draws: int,
    fewest: float,
    bar: float,
    slack: float,
) -> tuple[list[int], float]:
    """[level-estimate] The categories that may hold a node's best cut, and its new bar."""
    bests = []
    for track, levels in levels_of:
        if len(levels) > 1 and (best := best_over_levels(levels, draws + 0.0)) > bar:
            bests.append((best, track))
            if fewest == 1.0:  # with a limit, that cut may not be allowed
                bar = best * CLOSE - slack
    return [track for best, track in bests if best >= bar], bar
