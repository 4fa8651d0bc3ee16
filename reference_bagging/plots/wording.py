"""Cuts and leaves in a table's own terms, and other small pieces of English."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from ..core.cuts import Cut, LevelCut
from ..core.tree import Leaf
from ..formats.text import figure, printable
from ..record import Fit
from ..tables.columns import Columns


@dataclass(frozen=True)
class Terms:
    """The names behind a tree's numbers."""

    columns: Columns
    classes: Sequence[Any] | None = None

    def feature(self, cut: Cut) -> str:
        """The name of the feature that a cut asks about."""
        return printable(self.columns.labels[cut.feature])

    def condition(self, cut: Cut, most_levels: int | None = None) -> str:
        """What a value must satisfy to go left."""
        column = self.columns.columns[cut.feature]
        if isinstance(cut, LevelCut):
            levels = [printable(column.shown(code)) for code in sorted(cut.left_levels)]
            if most_levels and len(levels) > most_levels + 1:
                levels[most_levels:] = [f"one of {len(levels) - most_levels:,} more"]
            return f"is {' or '.join(levels or ['missing'])}"
        if cut.threshold == inf:
            return "is not missing"
        relation = {"boolean": "is", "category": "sorts ≤"}.get(column.kind, "≤")
        return f"{relation} {printable(column.shown(cut.threshold))}"

    def question(self, cut: Cut, most_levels: int | None = None) -> str:
        """A cut, with its feature's name."""
        return f"{self.feature(cut)} {self.condition(cut, most_levels)}"

    def answer(self, leaf: Leaf) -> str:
        """A leaf's number or class."""
        return printable(self.classes[int(leaf.value)]) if self.classes else figure(leaf.value)


def terms_of(fit: Fit) -> Terms:
    """A fit's columns and classes."""
    return Terms(fit.columns, fit.classes)


def asks_only_about_gaps(cut: Cut) -> bool:
    """Whether the question itself says where a missing value goes."""
    return not cut.left_levels if isinstance(cut, LevelCut) else cut.threshold == inf


def if_missing(cut: Cut) -> str:
    """The reply of a row that lacks the value."""
    return "if missing: yes" if cut.missing_left else "if missing: no"


def counted(count: int, thing: str) -> str:
    """1 draw, 2 draws."""
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def listed(things: Sequence[Any]) -> str:
    """a, b and c."""
    *first, last = map(str, things)
    return f"{', '.join(first)} and {last}" if first else last
