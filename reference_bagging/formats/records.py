"""A CSV file as a header and a stream of records, however it was saved."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from math import inf
from reprlib import repr as brief
from typing import TextIO
from unicodedata import normalize

from ..errors import InputError

LONGEST_LINE = 4_000_000  # characters
LINES_SEARCHED = 50  # for the header
SEPARATORS = ",;\t|"
Record = tuple[int, list[str]]  # a line number and its cells


@dataclass
class Records:
    """An open table. Cells come stripped, and empty rows are passed over."""

    source: str
    separator: str
    header: list[str]  # "" for a column without a name
    rows: Iterator[Record]
    notices: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        """The header, with "column 1" and so on for columns without a name."""
        return [name or f"column {place + 1}" for place, name in enumerate(self.header)]

    @property
    def comma_separated(self) -> bool:
        """Whether commas stand between cells; a lone column has no separator."""
        return self.separator == "," and len(self.header) > 1

    def index(self, name: str) -> int:
        """The place of a column; letter case matters only if it has to."""
        names = self.names
        matches = [place for place, own in enumerate(names) if own == name] or [
            place for place, own in enumerate(names) if folded(own) == folded(name)
        ]
        if len(matches) > 1:
            raise InputError(f"{self.source}: more than one column is named {name!r}")
        if not matches:
            shown = ", ".join(map(brief, names[:40])) + (", ..." if len(names) > 40 else "")
            raise InputError(f"{self.source} has no column {name!r}; its columns are {shown}")
        return matches[0]

    def error(self, line: int, column: int, problem: str) -> InputError:
        """An error about one cell."""
        return InputError(f"{self.source}, line {line}, column {self.names[column]!r}: {problem}")


def folded(name: str) -> str:
    """A name or a level without its letter case, width and padding."""
    return normalize("NFKC", name).strip().casefold()


@contextmanager
def open_records(
    path: str, wanted: Sequence[str], encoding: str = "utf-8", largest: float = inf
) -> Iterator[Records]:
    """Open a file, or standard input for "-". The header is the row that names `wanted`."""
    source = "standard input" if path == "-" else path
    with sys.stdin.buffer if path == "-" else open(path, "rb") as raw:
        if path != "-" and os.path.getsize(path) > largest:
            raise InputError(f"{source} is larger than the limit of {largest:,} bytes")
        try:
            text = io.TextIOWrapper(raw, encoding=encoding)
        except LookupError:
            raise InputError(f"--encoding {encoding!r} is not a known text encoding") from None
        lines = checked_lines(text, source)
        head = list(islice(lines, LINES_SEARCHED))
        separator, skipped = find_header(head, wanted)
        rows = parsed(chain(head[skipped:], lines), separator, source, skipped)
        _, header = next(rows, (0, []))
        if not header:
            raise InputError(f"{source} is empty")
        records = Records(source, separator, header, rows)
        records.rows = aligned(rows, records)
        if titles := sum(bool(line.strip().strip(separator)) for line in head[:skipped]):
            records.notices.append(f"{source}: skipped {titles} line(s) above the header")
        yield records


def checked_lines(text: TextIO, source: str) -> Iterator[str]:
    """Lines of bounded length, without a byte-order mark, and with accents in one form."""
    advice = "save it as UTF-8 CSV, or name its encoding, as in --encoding cp1252 or utf-16"
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise InputError(f"{source}, line {number}: over {LONGEST_LINE:,} characters long")
            if "\0" in line:
                raise InputError(f"{source}, line {number}: not text; {advice}")
            yield normalize("NFC", line.lstrip("\ufeff"))
    except UnicodeError:
        raise InputError(f"{source} is not {text.encoding} text; {advice}") from None


def find_header(head: list[str], wanted: Sequence[str]) -> tuple[str, int]:
    """The separator and the header's place: the first full row that has a wanted name."""
    names = set(map(folded, wanted))
    ranked = []
    for separator in SEPARATORS:
        rows = [[folded(cell) for cell in loosely_split(line, separator)] for line in head]
        filled = [sum(map(bool, row)) for row in rows]
        usual = Counter(filter(None, reversed(filled))).most_common(1)
        for place, row in enumerate(rows):
            if filled[place]:
                # A title has fewer cells than a header, which may lack only an index's name.
                full = filled[place] >= max(min(usual[0][0], 2), usual[0][0] - 1)
                named = len(names.intersection(row))
                ranked.append((named, full, usual[0][0], -place, filled[place], separator))
    if not ranked:
        return ",", 0
    best = max(ranked, key=lambda candidate: candidate[:-1])
    return best[-1], -best[3]


def loosely_split(line: str, separator: str) -> list[str]:
    """One line's cells, for the header search; none if it is not a record by itself."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def parsed(lines: Iterable[str], separator: str, source: str, skipped: int) -> Iterator[Record]:
    """The records that are not empty, each with the line on which it starts."""
    padding = re.compile(f'" +(?={re.escape(separator)}|$)')
    unpadded = (padding.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: check the quotation marks ({error})") from None


def aligned(rows: Iterator[Record], records: Records) -> Iterator[Record]:
    """Records as wide as the header; only empty cells at the end may differ."""
    width = len(records.header)
    needed = max(place for place, name in enumerate(records.header) if name) + 1
    for line, cells in rows:
        if len(cells) != width:
            if len(cells) < needed or any(cells[width:]):
                raise InputError(
                    f"{records.source}, line {line}: {len(cells)} cells, but the header has {width}"
                )
            cells = (cells + [""] * width)[:width]
        yield line, cells
