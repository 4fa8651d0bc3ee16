"""A training table from CSV records: which columns are numbers, categories, or neither."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from reprlib import repr as brief
from typing import Any

from ..errors import InputError
from .cells import MISSING, MISSING_AMONG_NUMBERS, NumberReader, is_number, plain_numbers
from .records import Record, Records, folded
from .totals import without_totals

MOST_CELLS, LARGEST_FILE = 20_000_000, 2**30
FEW = 20  # more levels than this may be identifiers; no more whole numbers may be classes


@dataclass(frozen=True)
class Choices:
    """What the user said about a file; anything left out is worked out or asked for."""

    target: str
    task: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()
    decimal: str | None = None


@dataclass(frozen=True)
class Table:
    """Features by name, with None for a missing cell, and their targets."""

    features: dict[str, list[Any]]
    target: str
    y: list[Any]
    task: str

    @property
    def rows(self) -> list[dict[str, Any]]:
        """X, as the estimators take it."""
        return [dict(zip(self.features, row)) for row in zip(*self.features.values())]


def read_table(records: Records, choices: Choices) -> Table:
    """Read every record. Whatever is left out is named in `records.notices`."""
    target, names = records.index(choices.target), records.names
    ignored, forced = ({*map(records.index, own)} for own in (choices.ignore, choices.categorical))
    kept = forced | {*map(records.index, choices.keep)}
    verbatim = target in forced
    rows, text_target = labelled_rows(records, target, verbatim, choices.task)
    if text_target:
        forced.add(target)

    lines, columns = [line for line, _ in rows], list(zip(*(cells for _, cells in rows)))
    numeric = {
        place: place not in forced and holds_numbers(cells)
        for place, cells in enumerate(columns)
        if place == target or place not in ignored
    }
    for place in numeric.keys() - kept - {target}:
        if not is_feature(records, place, columns[place], numeric[place]):
            del numeric[place]
    if len(numeric) < 2:
        raise InputError(f"{records.source} has no column to predict {names[target]!r} from")
    if len({names[place] for place in numeric}) < len(numeric):
        for place in numeric:
            records.index(names[place])  # refuses a name that is used twice

    reader = NumberReader(records.comma_separated, choices.decimal)
    reader.learn(cell for place in numeric if numeric[place] for cell in columns[place])
    values: dict[str, list[Any]] = {}
    for place, is_numeric in numeric.items():
        if is_numeric:
            values[names[place]] = number_column(records, reader, lines, place, columns[place])
        elif place == target and verbatim:
            values[names[place]] = list(columns[place])
        else:
            values[names[place]] = [None if cell in MISSING else cell for cell in columns[place]]
            if names[place] not in [names[records.index(own)] for own in choices.categorical]:
                refuse_mixed_case(records, lines, place, values[names[place]])
    y = values.pop(names[target])
    if choices.task == "regression" and not numeric[target]:
        y = number_column(records, reader, lines, target, columns[target])
    task = choices.task or ("classification" if verbatim else task_for(names[target], y))
    return Table(
        values, names[target], list(map(label, y)) if task == "classification" else y, task
    )


def labelled_rows(
    records: Records, target: int, verbatim: bool, task: str | None
) -> tuple[list[Record], bool]:
    """The rows that have a target, and whether that is text. If `verbatim`, even NA is one."""
    most_rows, name = MOST_CELLS // len(records.header), records.names[target]
    rows = list(islice(records.rows, most_rows + 1))
    if len(rows) > most_rows:
        raise InputError(f"{records.source} has more than {MOST_CELLS:,} cells, the limit for fit")
    rows = without_totals(records, rows, target)
    labels = [cells[target] for _, cells in rows]
    text = verbatim or not holds_numbers(labels, strictly=task == "classification")
    gaps = {""} if verbatim else {cell for cell in set(labels) if is_gap(cell, numeric=not text)}
    labelled = [row for row, cell in zip(rows, labels) if cell not in gaps]
    if not labelled:
        raise InputError(f"{records.source} has no row with a value for {name!r}")
    if dropped := len(rows) - len(labelled):
        records.notices.append(f"dropped {dropped} row(s) without a value for {name!r}")
    return labelled, text


def label(value: Any) -> Any:
    """A class, with 1.0 written as 1."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_gap(cell: str, numeric: bool) -> bool:
    """Whether a cell is missing, in a column of numbers or of words."""
    return cell.lower() in MISSING_AMONG_NUMBERS if numeric else cell in MISSING


def holds_numbers(cells: Sequence[str], strictly: bool = False) -> bool:
    """Whether a column is mostly numbers, so that a word in it is a mistake and not a level."""
    if plain_numbers(cells):
        return True
    counts = {cell: n for cell, n in Counter(cells).items() if not is_gap(cell, numeric=True)}
    if not counts:
        return MISSING.issuperset(cells)
    numbers = [n for cell, n in counts.items() if is_number(cell)]
    if strictly:
        return len(numbers) == len(counts)
    return 2 * sum(numbers) >= sum(counts.values()) or 2 * len(numbers) > len(counts)


def mostly_distinct(texts: Sequence[str]) -> bool:
    """Whether text has too many values, too seldom repeated, to be a category."""
    return len(set(texts)) > max(FEW, len(texts) / 2)


def is_feature(records: Records, place: int, cells: Sequence[str], numeric: bool) -> bool:
    """Whether a column is worth learning from; if not, a notice says why."""
    name, present = records.names[place], [cell for cell in cells if cell not in MISSING]
    if re.fullmatch(r"(Unnamed: \d+)?", records.header[place]):
        if not present:
            return False
        reason = "it has no name, like a row index"
    elif not present:
        reason = "it is empty"
    elif not numeric and mostly_distinct(present):
        reason = f"{len(set(present))} different texts suggest identifiers, dates or units"
    else:
        if numeric and re.search(r"(?i:(^|[ _.])id$)|[a-z]I[dD]$", name):
            records.notices.append(
                f"{name!r} is used as a feature (--ignore {name!r} leaves it out)"
            )
        return True
    records.notices.append(f"left out {name!r}: {reason} (--keep {name!r} uses it)")
    return False


def number_column(
    records: Records, reader: NumberReader, lines: list[int], place: int, cells: Sequence[str]
) -> list[Any]:
    """A column as numbers, or an error that names the cell."""
    if numbers := reader.quickly(cells):
        return numbers
    known: dict[str, float | None] = {}
    for line, cell in zip(lines, cells):
        if cell not in known:
            try:
                known[cell] = reader.read(cell)
            except InputError as error:
                advice = f" (if these are labels, add --categorical {records.names[place]!r})"
                raise records.error(
                    line, place, str(error) + advice * (not is_number(cell))
                ) from None
    return [known[cell] for cell in cells]


def refuse_mixed_case(records: Records, lines: list[int], place: int, cells: list[Any]) -> None:
    """Yes and yes may be one level typed twice, or two levels: only the user knows."""
    spellings: dict[str, str] = {}
    for cell in filter(None, dict.fromkeys(cells)):
        if (first := spellings.setdefault(folded(cell).removesuffix("."), cell)) != cell:
            raise records.error(
                lines[cells.index(cell)],
                place,
                f"{cell!r} differs from {first!r} only in how it is typed; make them the same, "
                f"or keep them apart with --categorical {records.names[place]!r}",
            )


def task_for(name: str, y: list[Any]) -> str:
    """Text or two values mean classes. A few whole numbers that repeat could mean either."""
    distinct = set(y)
    if isinstance(y[0], str) and mostly_distinct(y):
        raise InputError(
            f"{name!r} has {len(distinct)} different texts, such as {brief(y[0])}. If they are "
            "amounts, write them as plain numbers; if classes, add --task classification"
        )
    if isinstance(y[0], str) or len(distinct) == 2:
        return "classification"
    if len(distinct) <= min(FEW, 2 * len(y) / 3) and all(value.is_integer() for value in distinct):
        raise InputError(
            f"{name!r} has {len(distinct)} different whole numbers, which could be classes or "
            "amounts; add --task classification or --task regression"
        )
    return "regression"
