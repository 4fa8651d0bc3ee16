"""New CSV records, read as a fitted model's columns, one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from reprlib import repr as brief
from typing import Any

from ..errors import InputError
from .cells import CellError
from .columns import LEVELLED, NUMERIC, Column, Columns
from .dates import order_of, read_date
from .records import Records

LOOK_AHEAD = 1000  # rows searched for a cell that settles the decimal mark or the order of a date


def feature_places(records: Records, columns: Columns, beside: int | None = None) -> list[int]:
    """Where the features are: by name or, if one side has no names, every column in order.

    `beside` is the place of a column that is known not to be a feature.
    """
    header, labels = records.header, columns.labels
    in_order = [place for place in range(len(header.cells)) if place != beside]
    if header.absent:  # a model from such a file knows its columns by number
        numbered = all(label.startswith("column ") and header.matches(label) for label in labels)
        by_name = numbered and len(in_order) != len(labels)
    else:
        named = columns.names not in (None, tuple(range(len(labels))))
        by_name = named or all(map(header.matches, labels))
    if by_name:
        return list(map(header.index, labels))
    if len(in_order) != len(labels):
        lacking = "it has no header" if header.absent else "the model has no column names"
        raise InputError(
            f"{records.source} has {len(in_order)} columns; since {lacking}, "
            f"it must have exactly the model's {len(labels)}, in order"
        )
    return in_order


def new_rows(
    records: Records, places: Sequence[int], columns: Sequence[Column]
) -> Iterator[tuple[int, list[str], list[Any]]]:
    """Each record's line, its cells, and the values that it has at these places."""
    numeric = [place for place, column in zip(places, columns) if column.kind in NUMERIC]
    dated = [place for place, column in zip(places, columns) if column.kind == "date"]
    head, numbers = records.peek(LOOK_AHEAD), records.number_reader()
    numbers.learn(cells[place] for cells in head for place in numeric)
    file_order = order_of(cells[place] for cells in head for place in dated)
    readers: list[Callable[[str], Any]] = []
    for place, column in zip(places, columns):
        if column.kind in LEVELLED:
            readers.append(partial(read_level, column))
        elif column.kind == "date":
            order = records.dialect.date_order or order_of(cells[place] for cells in head)
            readers.append(partial(read_date, order=order or file_order or column.date_order))
        else:
            readers.append(numbers.read)
    warned = set()
    for line, cells in records.rows:
        quick = iter(numbers.quickly([cells[place] for place in numeric]) or ())
        row = []
        for place, column, read in zip(places, columns, readers):
            try:
                value = next(quick, None) if column.kind in NUMERIC else None
                row.append(read(cells[place]) if value is None else value)
            except CellError as error:
                raise InputError(records.located(line, place, error, training=False)) from None
            if isinstance(row[-1], Unseen) and place not in warned:
                warned.add(place)
                unseen = CellError(f"training never saw {brief(cells[place])}")
                records.notice(records.located(line, place, unseen))
        yield line, cells, row


class Unseen(str):
    """A level that training never saw."""


def read_level(column: Column, text: str) -> Any:
    """The level as training spelled it; None if it is missing."""
    code = column.find(text)
    if code is None:
        column.encode(text)  # an ordered category refuses it
        return Unseen(text)
    return column.decode(code)
