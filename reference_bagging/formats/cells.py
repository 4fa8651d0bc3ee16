"""What the text of one cell means: missing, a number, or a word."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isfinite, isinf
from reprlib import repr as brief

from ..errors import InputError

MISSING = frozenset(
    ["", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?"]
)
# Among words these could be levels, such as a garage type of "None"; among numbers they cannot.
MISSING_AMONG_NUMBERS = frozenset(
    [word.lower() for word in MISSING] + ["none", "nil", "missing", "n.a.", "\\n", ".", "-", "--"]
)
SPACES = " \u00a0\u202f'\u2019"  # between groups of thousands
PLAIN = re.compile(r"[-+0-9.eE]*")


def number_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    """A number with this decimal mark, perhaps with a currency or percent sign."""
    return re.compile(
        rf"(?P<sign>[-+\u2212]?)[$€£¥]? ?(?P<sign2>-?)(?=[{mark}]?[0-9])"
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?:[{grouping}{SPACES}][0-9]{{3}})+|[0-9]*)"
        rf"(?:[{mark}](?P<part>[0-9]*))?(?:[eE](?P<power>[-+]?[0-9]{{1,5}}))?\s?(?P<unit>[%€]?)"
    )


PATTERNS = {".": number_pattern(".", ","), ",": number_pattern(",", ".")}


def number_match(mark: str, cell: str) -> re.Match[str] | None:
    """The parts of a number. Accountants write minus five dollars as ($5)."""
    if cell.endswith(")"):
        cell = re.sub(r"^(?:\(([$€£¥])|([$€£¥]) *\()(.*)\)$", r"-\1\2\3", cell)
    return PATTERNS[mark].fullmatch(cell)


def value_with(mark: str, cell: str) -> float | None:
    """The cell's value if it is a number under this decimal mark."""
    match = number_match(mark, cell)
    if not match:
        return None
    sign = "-" if match["sign2"] or match["sign"] not in ("", "+") else ""
    power = int(match["power"] or 0) - 2 * (match["unit"] == "%")
    return float(f"{sign}{re.sub('[^0-9]', '', match['whole'])}.{match['part'] or 0}e{power}")


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either mark."""
    return any(number_match(mark, cell) for mark in PATTERNS)


def plain_numbers(cells: Sequence[str]) -> list[float] | None:
    """The quick way, for cells that are all finite numbers as programs write them."""
    if not PLAIN.fullmatch("".join(cells)):
        return None
    try:
        numbers = list(map(float, cells))
    except ValueError:
        return None
    return numbers if isfinite(sum(numbers)) else None


@dataclass
class NumberReader:
    """Reads a file's numbers with one decimal mark, which the first clear case settles."""

    comma_separated: bool  # only then is 1.234 surely a fraction
    mark: str | None = None

    def learn(self, cells: Iterable[str]) -> None:
        """Settle the mark from a cell that can be read only one way, if there is one."""
        for cell in () if self.mark else cells:
            if "." in cell or "," in cell:
                marks = [mark for mark in PATTERNS if number_match(mark, cell)]
                if len(marks) == 1:
                    self.mark = marks[0]
                    return

    def quickly(self, cells: Sequence[str]) -> list[float] | None:
        """All the cells at once if they are plain numbers; otherwise None."""
        if self.mark == "," and not any("." in cell for cell in cells):
            cells = [cell.replace(",", ".") for cell in cells]
        elif self.mark != "." and any("." in cell for cell in cells):
            return None
        return plain_numbers(cells)

    def read(self, cell: str) -> float | None:
        """One cell of a numeric column; None if it is missing."""
        if cell.lower() in MISSING_AMONG_NUMBERS:
            return None
        self.learn([cell])
        point, comma = value_with(".", cell), value_with(",", cell)
        if self.mark is None and point != comma:
            if "," in cell or not self.comma_separated:
                raise InputError(
                    f"{cell!r} could be {point:g} or {comma:g}; say which with "
                    "--decimal point or --decimal comma"
                )
            self.mark = "."
        value = comma if self.mark == "," else point
        if value is None and is_number(cell):
            raise InputError(f"{brief(cell)} does not use this file's decimal mark, {self.mark!r}")
        if value is None or isinf(value):
            raise InputError(f"{brief(cell)} is not a finite number")
        return value
