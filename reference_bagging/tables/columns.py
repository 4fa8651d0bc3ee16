"""What a model knows of its columns, and how a cell of each kind becomes a double."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice, takewhile
from math import floor, isinf, nan
from reprlib import repr as brief
from typing import Any

from ..errors import InputError
from .cells import MISSING, CellError, CellTypeError, folded, is_gap, is_scalar, plain
from .dates import Seconds, date_text, read_date, seconds_of
from .numerals import NumberReader, exact_number, has_leading_zero, plain_numbers
from .objects import doubles, float_rows, is_doubles, rows_of

KINDS = "number", "boolean", "date", "ordered", "category"
NUMERIC, LEVELLED = KINDS[:2], KINDS[3:]
FEWEST_BY_COLUMN, ROWS_AT_ONCE = 16, 512  # so many rows are quickest to encode a column at a time
REMEDIES = {
    "categorical": " (if these are labels, name the column in categorical=)",
    "decimal": "; convert the text to numbers, or use read_csv with decimal=",
    "date_order": "; convert the text to dates, or use read_csv with date_order=",
}


@dataclass(frozen=True)
class Column:
    """One feature's kind, and what is needed to read its cells as training did."""

    kind: str
    levels: tuple[Any, ...] = ()  # text, numbers or booleans; a category's are sorted
    decimal: str | None = None  # the mark, if training met numbers written with a comma
    date_order: str | None = None  # if training met dates such as 31/12/1978
    has_time: bool = False  # whether any date had a time of day
    exact: bool = False  # text must equal a level, as in format 1 models and in dumps

    def encode(self, cell: Any) -> float:
        """The cell as a double: NaN if it is missing, and for a level its number from 0."""
        if type(cell) is str and cell in self.codes:
            return self.codes[cell]
        if self.kind == "date" and isinstance(cell, Seconds):
            return float(cell)
        value = plain(cell)
        if value is None:
            return nan
        if self.kind in NUMERIC:
            return self._number(value)
        if self.kind == "date":
            return self._seconds(value)
        if self.exact and isinstance(value, str):
            return self.codes.get(value, -0.5)
        code = self.find(value)
        return self._unseen(value) if code is None else code

    def encode_all(self, cells: Sequence[Any]) -> list[float]:
        """The same for many cells. Each different text is read once."""
        kinds = set(map(type, cells))
        if kinds <= {str, type(None)}:
            known = {cell: self.encode(cell) for cell in set(cells)}
            return list(map(known.__getitem__, cells))
        if self.kind in NUMERIC:
            filled = [nan if x is None else x for x in cells] if type(None) in kinds else cells
            if numbers := doubles(filled):
                return numbers
        return list(map(self.encode, cells))

    def decode(self, x: float) -> Any:
        """A cell that encodes as x. A level that is missing or was never seen is None."""
        if self.kind in LEVELLED:
            return self.levels[int(x)] if x % 1 == 0 else None
        return Seconds(x) if self.kind == "date" else x

    def shown(self, x: float) -> str:
        """A value or a threshold as text. A threshold is named by the last value at or below it."""
        if x != x:
            return "missing"
        if self.kind == "number" or isinf(x):
            return f"{x:.12g}"
        if self.kind == "date":
            return date_text(x, self.has_time)
        if self.kind == "boolean":
            return str(x >= 1)
        known = self.levels[: max(0, floor(x) + 1)]
        return str(known[-1]) if known else "an unseen level"

    def find(self, value: Any) -> float | None:
        """A plain value's level: the same text, else the same but for case, else the same number.

        It is NaN for text that means missing, and None for a level that training never saw.
        """
        text = str(value)
        if text in self.codes:
            return self.codes[text]
        if text.strip() in MISSING or (self.sorted_by_value and not self.exact and is_gap(text)):
            return nan
        if folded(text) in self.folded_codes:
            return self.folded_codes[folded(text)]
        if not isinstance(value, str):
            return self.numbered_codes.get(value) if is_scalar(value) else None
        if self.exact or has_leading_zero(value):
            return None
        return self.numbered_codes.get(exact_number(value.strip()))

    def _number(self, value: Any) -> float:
        if isinstance(value, str):
            quick = plain_numbers([value]) if self.decimal != "," else None
            number = quick[0] if quick else NumberReader(self.decimal).read(value.strip())
            return nan if number is None else float(number)
        if numbers := doubles([value]):
            return numbers[0]
        raise misfit(value, "finite numbers")

    def _seconds(self, value: Any) -> float:
        if isinstance(value, str):
            value = read_date(value.strip(), self.date_order)
        if value is not None and not isinstance(value, date):
            raise misfit(value, "dates")
        return nan if value is None else seconds_of(value)

    def _unseen(self, value: Any) -> float:
        """Halfway between the levels on either side of where the value would sort."""
        if self.kind == "ordered":
            raise CellError(f"{brief(value)} is not one of the ordered levels {brief(self.levels)}")
        if isinstance(value, (list, dict, set, complex)) or (
            isinstance(value, (int, float)) and not self.has_numbers
        ):
            raise misfit(value, "text")
        number = exact_number(value.strip()) if isinstance(value, str) else value
        if self.sorted_by_value and isinstance(number, (int, float)):
            return bisect_left(self.levels, number) - 0.5
        return bisect_left(self._sorted_texts, str(value)) - 0.5

    @cached_property
    def codes(self) -> dict[str, float]:
        return {str(level): float(code) for code, level in enumerate(self.levels)}

    @cached_property
    def folded_codes(self) -> dict[str, float]:
        """Empty if two levels differ only in case, since case then matters in this column."""
        codes = {folded(text): code for text, code in self.codes.items()}
        return codes if len(codes) == len(self.codes) else {}

    @cached_property
    def _numbers(self) -> list[float | None]:
        return [exact_number(level) if isinstance(level, str) else level for level in self.levels]

    @cached_property
    def numbered_codes(self) -> dict[float | None, float]:
        counts = Counter(self._numbers)
        return {
            number: float(code)
            for code, number in enumerate(self._numbers)
            if number is not None and counts[number] == 1
        }

    @cached_property
    def has_numbers(self) -> bool:
        return any(number is not None for number in self._numbers)

    @cached_property
    def sorted_by_value(self) -> bool:
        return not any(isinstance(level, str) for level in self.levels)

    @cached_property
    def _sorted_texts(self) -> list[str]:
        return sorted(self.codes)


def sorted_levels(levels: Iterable[Any]) -> tuple[Any, ...]:
    """Each level once: in order of value if all are numbers, and otherwise in order of text."""
    distinct = list({str(level): level for level in dict.fromkeys(levels)}.values())
    by_text = any(isinstance(level, str) for level in distinct)
    return tuple(sorted(distinct, key=str) if by_text else sorted(distinct))


def misfit(value: Any, held: str) -> CellError:
    """The error for a value that is not what its column holds."""
    if isinstance(value, complex):
        return CellError(f"{value} is a complex number. Complex data not supported")
    if is_scalar(value) or isinstance(value, date):
        return CellError(f"{brief(value)} is out of place among {held}")
    return CellTypeError(
        f"{brief(value)} is a {type(value).__name__}, but each cell of the argument must be "
        "a string, a number, a boolean or a date"
    )


@dataclass(frozen=True)
class Columns:
    """A table's features in the order of training, with their names if it had any."""

    names: tuple[Any, ...] | None
    columns: tuple[Column, ...]

    @cached_property
    def labels(self) -> list[str]:
        """Every column's name as text: x0, x1, ... where none was given."""
        if self.names is None:
            return [f"x{feature}" for feature in range(len(self.columns))]
        return list(map(str, self.names))

    @cached_property
    def categories(self) -> frozenset[int]:
        """The features whose levels have no order."""
        return frozenset(j for j, column in enumerate(self.columns) if column.kind == "category")

    @cached_property
    def _places(self) -> dict[Any, int]:
        places: dict[Any, int] = {}
        for names in (range(len(self.columns)), self.labels, self.names or ()):  # the last wins
            places.update({name: place for place, name in enumerate(names)})
        return places

    @cached_property
    def _numeric(self) -> bool:
        return all(column.kind in NUMERIC for column in self.columns)

    def index(self, feature: Any) -> int:
        """The place of a column given by name or, if no column has that name, by number from 0."""
        try:
            return self._places[feature]
        except (KeyError, TypeError):
            raise InputError(
                f"there is no column {brief(feature)}; the columns are {brief(self.labels)}"
            ) from None

    def encode(self, X: Any) -> list[list[float]]:
        """Rows of doubles in the order of training; named columns are matched by name."""
        if type(X) is not list and self._numeric and (rows := float_rows(X, len(self.columns))):
            return rows
        return self.encode_rows(rows_of(X, self.names, len(self.columns)))

    def encode_rows(self, rows: Iterable[Sequence[Any]]) -> list[list[float]]:
        """Rows of doubles from rows of cells that are already in order."""
        encoded: list[list[float]] = []
        rows, width = iter(rows), len(self.columns)
        while some := list(islice(rows, ROWS_AT_ONCE)):
            for place, row in enumerate(some, len(encoded)):
                if len(row) != width:
                    problem = f"has {len(row)} values, but {width} are expected"
                    raise InputError(f"X[{place}] {problem}")
            encoded += self._encode_some(some, len(encoded))
        return encoded

    def _encode_some(self, rows: list[Any], start: int) -> Iterable[Any]:
        if self._numeric:  # a row of doubles is shared, not copied: nothing of ours changes a row
            quick = list(
                takewhile(bool, (row if is_doubles(row) else doubles(row) for row in rows))
            )
            if len(quick) == len(rows):
                return quick
        if len(rows) >= FEWEST_BY_COLUMN:
            with suppress(CellError):  # row by row, the first bad cell is found and named
                return map(list, zip(*map(Column.encode_all, self.columns, zip(*rows))))
        return [self._encode_row(row, place) for place, row in enumerate(rows, start)]

    def _encode_row(self, row: Sequence[Any], place: int) -> list[float]:
        encoded: list[float] = []
        try:
            for column, cell in zip(self.columns, row):
                usual = type(cell) in (float, int) and column.kind == "number"
                encoded.append(float(cell) if usual and abs(cell) < 1e308 else column.encode(cell))
        except CellError as error:
            raise self.located(error, place, len(encoded)) from None
        return encoded

    def located(self, error: CellError, place: int, feature: int) -> CellError:
        """The same error, saying where the cell is and what can be done."""
        name = feature if self.names is None else self.names[feature]
        return type(error)(f"X[{place}][{name!r}]: {error}{REMEDIES.get(error.remedy or '', '')}")

    def decode(self, row: Sequence[float]) -> list[Any]:
        """An encoded row as cells for another library's learner: levels as they were typed."""
        if self._numeric:
            return list(row)
        return [column.decode(x) for column, x in zip(self.columns, row)]
