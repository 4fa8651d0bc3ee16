"""Numbers, names and tables as plain text for people."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any
from unicodedata import combining, east_asian_width


def printable(text: Any) -> str:
    """Users' text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def figure(value: float | None, digits: int = 4) -> str:
    """A number to a few significant digits, without an exponent while that stays short."""
    if value is None:
        return "undefined"
    return f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e9 else f"{value:.{digits}g}"


def percent(share: float | None) -> str:
    """A share as a percentage."""
    return "undefined" if share is None else f"{100 * share:.2f}%"


def width_of(text: str) -> int:
    """The terminal columns that text takes."""
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def aligned(rows: Sequence[Sequence[Any]], left_columns: int = 1) -> list[str]:
    """Lines of a table: the first columns to the left, the rest to the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*cells)]
    lines = []
    for row in cells:
        pads = [" " * (width - width_of(cell)) for cell, width in zip(row, widths)]
        padded = [
            cell + pad if place < left_columns else pad + cell
            for place, (cell, pad) in enumerate(zip(row, pads))
        ]
        lines.append("  ".join(padded).rstrip())
    return lines
