"""A spreadsheet's closing row of totals is not an observation."""

from __future__ import annotations

import re
from math import isclose

from .numerals import MARKS, value_with
from .records import Record, Records

LABEL = re.compile(r"(grand |sub-?)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)


def without_totals(records: Records, rows: list[Record], target: int) -> list[Record]:
    """The rows, less the last if it adds up the others. A notice says so, or that it might."""
    if len(rows) < 3:
        return rows
    (line, last), others = rows[-1], rows[:-1]

    def adds_up(place: int, mark: str) -> bool:
        total = value_with(mark, last[place]) or 0.0
        parts = [value_with(mark, cells[place]) or 0.0 for _, cells in others]
        return total not in [0.0, *parts] and isclose(total, sum(parts), rel_tol=1e-4)

    labelled = any(
        LABEL.fullmatch(cell) and all(cells[place] != cell for _, cells in others)
        for place, cell in enumerate(last)
    )
    unlabelled = not last[0] and all(cells[0] for _, cells in others)
    places = range(len(last)) if labelled else [target] if unlabelled else []
    if any(adds_up(place, mark) for place in places for mark in MARKS):
        records.notice(f"{records.source}: left out line {line}, a row of totals")
        return others
    if labelled:
        records.notice(f"{records.source}: line {line} is used, but looks like a summary")
    return rows
