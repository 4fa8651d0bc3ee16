"""The header of a CSV file: where it is, whether it is one, and which column a name means."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from reprlib import repr as brief

from ..errors import InputError
from .cells import BOOLEANS, folded, is_gap
from .dates import date_parts
from .kinds import text_kind
from .numerals import exact_number, is_digits, is_number

SEPARATORS = ",;\t|"
YEARS = range(1800, 2101)


@dataclass(frozen=True)
class Header:
    """The names of a file's columns."""

    source: str
    cells: list[str]  # "" for a column without a name
    absent: bool = False  # the file has no header, so columns go by number from 1

    @cached_property
    def names(self) -> list[str]:
        """The header, with "column 1" and so on for columns without a name."""
        return [name or f"column {place + 1}" for place, name in enumerate(self.cells)]

    @cached_property
    def _places(self) -> dict[tuple[bool, str], list[int]]:
        places: dict[tuple[bool, str], list[int]] = {}
        for place, name in enumerate(self.names):
            places.setdefault((True, name), []).append(place)
            places.setdefault((False, folded(name)), []).append(place)
        return places

    def matches(self, name: str) -> list[int]:
        """The places that a name could mean; letter case matters only if it has to."""
        name = f"column {name}" if self.absent and is_digits(name) else name
        return self._places.get((True, name)) or self._places.get((False, folded(name)), [])

    def index(self, name: str) -> int:
        """The place of a column."""
        matches = self.matches(name)
        if len(matches) > 1:
            raise InputError(f"{self.source}: more than one column is named {name!r}")
        if not matches:
            shown = ", ".join(map(brief, self.names[:40])) + (", ..." if self.names[40:] else "")
            known = f"numbered from 1 to {len(self.cells)}" if self.absent else shown
            raise InputError(f"{self.source} has no column {name!r}; its columns are {known}")
        return matches[0]


def find_header(head: list[str], wanted: Sequence[str]) -> tuple[str, int]:
    """The separator and the header's place: the first full row that has a wanted name."""
    names = set(map(folded, wanted))
    ranked = []
    for separator in SEPARATORS:
        rows = [loosely_split(line, separator) for line in head]
        filled = [sum(map(bool, row)) for row in rows]
        usual = Counter(filter(None, reversed(filled))).most_common(1)
        for place, row in enumerate(rows):
            if filled[place]:
                # A title has fewer cells than a header, which may lack only an index's name.
                full = filled[place] >= max(min(usual[0][0], 2), usual[0][0] - 1)
                named = len(names.intersection(map(folded, row)))
                ranked.append((named, full, usual[0][0], -place, filled[place], separator))
    if not ranked:
        return ",", 0
    best = max(ranked, key=lambda candidate: candidate[:-1])
    return best[-1], -best[3]


def loosely_split(line: str, separator: str) -> list[str]:
    """One line's cells, for the header search; none if it is not a record by itself."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    return list(map(str.strip, cells))


def looks_like_data(header: list[str], rows: list[list[str]]) -> bool:
    """Whether a supposed header is just another row: a word above numbers shows that it is not."""
    figures, recurring = [], 0
    for name, cells in zip(header, zip(*rows)):
        if is_gap(name) or all(map(is_gap, cells)):
            continue
        if text_kind(cells) == "category":
            recurring += name in cells
        elif is_figure(name):
            figures.append(name)
        else:
            return False
    if figures:
        return recurring > 0 or not is_series(figures)
    return 2 * recurring > len(header)


def is_figure(text: str) -> bool:
    """Whether text is a number, a boolean or a date."""
    return is_number(text) or text.lower() in BOOLEANS or date_parts(text) is not None


def is_series(names: list[str]) -> bool:
    """Whether numbers run as names do: 0, 1, 2, or years, or a long rising run like wavelengths."""
    numbers = [number for number in map(exact_number, names) if number is not None]
    if len(numbers) < len(names) or numbers != sorted(set(numbers)):
        return False
    counting = len(names) > 1 and names == list(map(str, range(len(names))))
    return counting or len(numbers) >= 8 or all(number in YEARS for number in numbers)
