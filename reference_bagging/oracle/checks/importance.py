"""Does the claimed impurity importance follow from the true gains of their own cuts?"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf

from ...core.exact import rounded
from ..dump import Dump
from ..findings import Report
from .claims import PLACES, in_smallest_units
from .trees import TreeResult


class ImportanceAudit:
    """Adds up each feature's gains, one tree at a time."""

    def __init__(self, dump: Dump) -> None:
        self.dump, self.n_trees = dump, 0
        self.scaled = dump.conventions.importance == "scaled in each tree"
        self.totals: list[Fraction | float] = [Fraction(0)] * len(dump.levels)
        self.scale, self.slack = Fraction(0), Fraction(0)

    def add(self, result: TreeResult) -> None:
        """One more tree."""
        gains: list[Fraction | float] = [
            inf if inf in each else Fraction(sum(map(in_smallest_units, each)), 1 << PLACES)
            for each in result.gains
        ]
        if self.scaled:  # rounded, or the denominators would grow with every tree
            gains = [Fraction(rounded(Fraction(share))) for share in scaled_to_one(gains)]
        self.totals = [inf if inf in (a, b) else a + b for a, b in zip(self.totals, gains)]
        self.n_trees += 1
        self.scale, self.slack = max(self.scale, result.scale), max(self.slack, result.slack)

    def right(self) -> list[float]:
        """Each feature's importance."""
        if self.scaled:
            return [rounded(Fraction(share)) for share in scaled_to_one(self.totals)]
        return [inf if t == inf else rounded(Fraction(t) / self.n_trees) for t in self.totals]

    def judged(self, tolerance: float) -> Report:
        """What is wrong with the claim, if there is one."""
        report, right = Report(self.dump.library, tolerance), self.right()
        for feature, found in enumerate(self.dump.claims.get("impurity_importance", ())):
            report.checked["importances"] += 1
            facts = found, right[feature], self.scale, self.slack
            report.compare("impurity-importance", "an impurity importance", *facts, feature=feature)
        return report


def scaled_to_one(gains: Sequence[Fraction | float]) -> list[Fraction | float]:
    """Shares of the total; all 0 if it is 0, or too large for a double."""
    total = 0 if inf in gains else sum(gains)
    return [gain / total if total else Fraction(0) for gain in gains]
