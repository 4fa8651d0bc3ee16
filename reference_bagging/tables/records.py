"""A CSV file as a header and a stream of records, however it was saved."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO
from unicodedata import normalize

from ..errors import InputError
from .cells import CellError
from .header import Header, find_header, looks_like_data, loosely_split
from .numerals import NumberReader

LONGEST_LINE = 4_000_000  # characters
MOST_CELLS, LARGEST_FILE = 20_000_000, 2**30  # for a file that is held in memory
LINES_SEARCHED = 50  # for the header
ENCODING_ADVICE = "save it as UTF-8 CSV, or name its encoding, as in --encoding cp1252 or utf-16"
REMEDIES = {
    "categorical": " (if these are labels, add --categorical {!r})",
    "decimal": "; say which with --decimal point or --decimal comma",
    "date_order": "; say which with --date-order day-first or --date-order month-first",
}
Record = tuple[int, list[str]]  # a line number and its cells


@dataclass(frozen=True)
class Dialect:
    """How a file is written. What is None is worked out from the file, or asked for."""

    encoding: str = "utf-8"
    header: bool | None = None
    decimal: str | None = None
    date_order: str | None = None


@dataclass
class Records:
    """An open table. Cells come stripped, and empty rows are passed over."""

    header: Header
    dialect: Dialect
    separator: str
    rows: Iterator[Record]
    notice: Callable[[str], None]
    empty_rows: int = 0  # passed over so far, not counting blank lines at the end
    first_empty_line: int = 0

    @property
    def source(self) -> str:
        """The file's name, for messages."""
        return self.header.source

    def peek(self, count: int) -> list[list[str]]:
        """The cells of the next rows, which are still to be read."""
        head = list(islice(self.rows, count))
        self.rows = chain(head, self.rows)
        return [cells for _, cells in head]

    def held(self) -> list[Record]:
        """All the remaining rows, unless they are too many to hold."""
        width = len(self.header.cells)
        rows = list(islice(self.rows, MOST_CELLS // width + 1))
        check_cells(len(rows) * width, self.source)
        repeats = [line for line, cells in rows if cells == self.header.cells]
        if repeats:  # as when files are joined end to end
            raise InputError(f"{self.source}, line {repeats[0]}: the header is repeated; remove it")
        return rows

    def report_empty_rows(self) -> None:
        """Say that rows were passed over, since answers then no longer match lines one to one."""
        if self.empty_rows:
            self.notice(
                f"{self.source}: {self.empty_rows} empty row(s) get no prediction; "
                f"the first is line {self.first_empty_line}"
            )

    def number_reader(self) -> NumberReader:
        """Only if commas stand between the cells is 1.234 surely a fraction."""
        comma_separated = self.separator == "," and len(self.header.cells) > 1
        return NumberReader(self.dialect.decimal, point_is_usual=comma_separated)

    def located(self, line: int | None, place: int, error: CellError, training: bool = True) -> str:
        """A problem with a cell or a column, with its place and what can be done."""
        name = self.header.names[place]
        helps = error.remedy and (training or error.remedy != "categorical")
        remedy = REMEDIES[error.remedy or ""].format(name) if helps else ""
        where = self.source if line is None else f"{self.source}, line {line}"
        return f"{where}, column {name!r}: {error}{remedy}"


@contextmanager
def open_records(
    path: str,
    wanted: Sequence[str],
    dialect: Dialect,
    notice: Callable[[str], None],
    training: bool = False,
) -> Iterator[Records]:
    """Open a file, or standard input for "-". The header is the row that names `wanted`."""
    source = "standard input" if path == "-" else path
    with sys.stdin.buffer if path == "-" else open(path, "rb") as raw, long_cells_allowed():
        if training and path != "-" and os.path.getsize(path) > LARGEST_FILE:
            raise InputError(f"{source} is larger than the limit of {LARGEST_FILE:,} bytes")
        try:
            text = io.TextIOWrapper(raw, encoding=dialect.encoding)
        except LookupError:
            raise InputError(
                f"--encoding {dialect.encoding!r} is not a known text encoding"
            ) from None
        try:
            yield records_of(text, source, wanted, dialect, notice, training)
        except UnicodeError:
            raise InputError(f"{source} is not {text.encoding} text; {ENCODING_ADVICE}") from None


@contextmanager
def long_cells_allowed() -> Iterator[None]:
    """Raise the csv module's limit on a cell, which the whole process shares, for a while."""
    before = csv.field_size_limit(max(LONGEST_LINE, csv.field_size_limit()))
    try:
        yield
    finally:
        csv.field_size_limit(before)


def records_of(
    text: TextIO,
    source: str,
    wanted: Sequence[str],
    dialect: Dialect,
    notice: Callable[[str], None],
    training: bool,
) -> Records:
    """Find the header, and stand at the row after it."""
    head = list(islice(checked_lines([text], source), LINES_SEARCHED))
    separator, skipped = find_header(head, () if dialect.header is False else wanted)
    skipped = 0 if dialect.header is False else skipped
    rest = counted_blocks(text, head, separator, source) if training else [text]
    lines = chain(head[skipped:], checked_lines(rest, source, len(head)))
    rows = parsed(lines, separator, source, skipped)
    line, cells = next((row for row in rows if any(row[1])), (0, []))
    if not cells:
        raise InputError(f"{source} is empty")
    if dialect.header is False:
        header, rows = Header(source, [""] * len(cells), absent=True), chain([(line, cells)], rows)
    else:
        header = Header(source, cells)
    records = Records(header, dialect, separator, rows, notice)
    records.rows = aligned(rows, records)
    above = [row for row in (loosely_split(line, separator) for line in head[:skipped]) if any(row)]
    doubtful = training or not all(map(header.matches, wanted))
    if dialect.header is None and doubtful:
        others = [row for row in above if len(row) == len(cells) and all(row)]
        if looks_like_data(cells, others + records.peek(LINES_SEARCHED)):
            raise InputError(
                f"{source}: the header is missing, since line {line} looks like data. Add "
                "--no-header and give columns by number from 1, or --header if it holds names"
            )
    if above:
        notice(f"{source}: skipped {len(above)} line(s) above the header")
    return records


def counted_blocks(text: TextIO, head: list[str], separator: str, source: str) -> Iterator[TextIO]:
    """The rest of a file, once its cells are counted: parsing too many would take gigabytes."""
    blocks, block = [], "".join(head)
    cells = size = quotes = 0
    while block:
        pieces = block.split('"')
        unquoted = "".join(pieces[quotes % 2 :: 2])
        quotes += len(pieces) - 1
        cells += unquoted.count(separator) + unquoted.count("\n")
        size += len(block)
        check_cells(cells, source)
        if size > LARGEST_FILE:
            raise InputError(f"{source} is larger than the limit of {LARGEST_FILE:,} bytes")
        block = text.read(2**20) + text.readline(LONGEST_LINE + 1)
        blocks.append(block)
    blocks.reverse()
    return (io.StringIO(blocks.pop()) for _ in range(len(blocks)))


def check_cells(cells: int, source: str) -> None:
    """Refuse a table that is too large to train on."""
    if cells > MOST_CELLS:
        raise InputError(f"{source} has more than {MOST_CELLS:,} cells, the limit for fit")


def checked_lines(texts: Iterable[TextIO], source: str, number: int = 0) -> Iterator[str]:
    """Lines of bounded length, without a byte-order mark, and with accents in one form."""
    for text in texts:
        while line := text.readline(LONGEST_LINE + 1):
            number += 1
            if len(line) > LONGEST_LINE:
                raise InputError(f"{source}, line {number}: over {LONGEST_LINE:,} characters long")
            if "\0" in line:
                raise InputError(f"{source}, line {number}: not text; {ENCODING_ADVICE}")
            yield normalize("NFC", line.lstrip("\ufeff"))


def parsed(lines: Iterable[str], separator: str, source: str, skipped: int) -> Iterator[Record]:
    """Every record, with the line on which it starts."""
    quoted = re.compile(rf'((?:^|{re.escape(separator)}) *"[^"]*(?:""[^"]*)*(?:"(?!")|$)) *')
    start = skipped + 1

    def unpadded() -> Iterator[str]:
        """The csv module allows spaces before a quoted cell, but not after it."""
        for number, line in enumerate(lines, skipped + 1):
            if '" ' in line:
                opening = "" if number == start else '"'  # the line continues a quoted cell
                line = quoted.sub(r"\1", opening + line)[len(opening) :]
            yield line

    reader = csv.reader(unpadded(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield start, list(map(str.strip, cells))
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {start}: check the quotation marks ({error})") from None


def aligned(rows: Iterator[Record], records: Records) -> Iterator[Record]:
    """The records that are not empty, as wide as the header; only empty last cells may differ."""
    header, width = records.header, len(records.header.cells)
    needed = max((place + 1 for place, name in enumerate(header.cells) if name), default=width)
    blanks = 0
    for line, cells in rows:
        if not any(cells):
            blanks += 1
            records.first_empty_line = records.first_empty_line or line
        if cells:
            records.empty_rows, blanks = records.empty_rows + blanks, 0
        if not any(cells):
            continue
        if len(cells) != width:
            if len(cells) < needed or any(cells[width:]):
                raise InputError(
                    f"{records.source}, line {line}: {len(cells)} cells, but the "
                    f"{'first row' if header.absent else 'header'} has {width}"
                )
            cells = (cells + [""] * width)[:width]
        yield line, cells
