"""The screen for categories, where targets are numbers or two classes: levels in order of mean."""

from __future__ import annotations

from .blocks import Block, Rows
from .categories import level_contenders
from .measures import Measure
from .scans import CLOSE, Contender, first_part
from .tracks import Prepared

Level = tuple[float, float, float, int]  # its mean and sum of centred y, its draws, and its rank


class LevelScreen:
    """One node's categories. `bar` and `slack` are those of its other screens.

    Two levels whose means differ by `blur` or more are in their true order.
    """

    def __init__(self, block: Block, draws: int, bar: float, slack: float, blur: float) -> None:
        self.block, self.draws = block, draws + 0.0
        self.bar, self.slack, self.blur = bar, slack, blur
        # Each category's best estimate, its track and, unless in doubt, the ranks that go left.
        self.passed: list[tuple[float, int, list[int]]] = []

    def add(self, track: int, levels: list[Level]) -> None:
        """[level-estimate] Estimate the cut after each level, in order of their means."""
        if len(levels) < 2:
            return
        levels.sort()
        draws, blur, best, second, is_sure = self.draws, self.blur, -1.0, -1.0, True
        last, total, before, _ = levels[0]
        for mean, gap, size, _ in levels[1:]:
            estimate = total * total / (before * (draws - before))
            if estimate > best:
                best, second, highest = estimate, best, last
            elif estimate > second:
                second = estimate
            if mean - last < blur:
                is_sure = False
            last = mean
            total += gap
            before += size
        if best > self.bar:
            left = []
            if self.block.fewest == 1.0:  # with a limit, that cut may not be allowed
                self.bar = best * CLOSE - self.slack
                if is_sure and second < self.bar:
                    left = [rank for mean, _, _, rank in levels if mean <= highest]
            self.passed.append((best, track, left))

    def contenders(
        self, prepared: Prepared, rows: Rows, total: int, measure: Measure
    ) -> list[Contender]:
        """[level-estimate] The cuts that may win, by an exact search where there is doubt."""
        block, found = self.block, []
        for best, track, left in self.passed:
            if best < self.bar:
                continue
            if not left:
                found += level_contenders(block, rows, prepared.tracks[track], total, measure)
                continue
            rank, ids, wanted = block.ranks[track], block.ids, set(left)
            part, first = first_part(block, rows, [row for row in rows if rank[ids[row]] in wanted])
            found.append((part, track, left, len(left), first))
        return found
