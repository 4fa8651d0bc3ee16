"""A training table from Python objects: its columns, and its rows as doubles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ..errors import InputError
from .cells import CellError, is_gap, plain
from .columns import NUMERIC, REMEDIES, Column, Columns
from .dates import DAY, order_of
from .kinds import category, check_units, ordered, text_kind
from .numerals import NumberReader
from .objects import (
    declared_kind,
    float_rows,
    frame_cells,
    frame_keys,
    listed_rows,
    plain_name,
)

MOST_DRAWS = 2**25  # rows in a table or a bag; the proof of the screen needs this bound
MOST_PROBLEMS = 20  # named in one error
NUMBER = Column("number")


class Row(dict[str, Any]):
    """A row from `read_csv`. It knows its file's kinds, so that any choice of rows keeps them."""

    __slots__ = ("kinds",)
    kinds: dict[str, Column]


def training_table(X: Any, categorical: Any = None) -> tuple[Columns, list[list[float]]]:
    """Learn the columns of X and encode it. `categorical` gives columns by name or number."""
    shape: Any = getattr(X, "shape", ())
    if len(shape) == 2:
        check_size(*shape)
        if categorical is None and (encoded := float_rows(X, shape[1])):
            return Columns(None, (NUMBER,) * shape[1]), encoded
    names, rows, stated = opened(X)
    unlearned = Columns(names, (NUMBER,) * len(rows[0]))
    if repeated := [label for label, count in Counter(unlearned.labels).items() if count > 1]:
        raise InputError(f"X has more than one column named {repeated[0]!r}")
    for feature in chosen_features(unlearned, categorical):
        stated[feature] = Column("category")
    columns = Columns(names, tuple(learned_columns(unlearned, rows, stated)))
    try:
        encoded = columns.encode_rows(rows)
    except CellError as error:
        raise type(error)(listed(list(misfits(columns, rows)))) from None
    return with_times(columns, encoded), encoded


def check_size(n_rows: int, width: int) -> None:
    """Refuse a table that is empty or too long."""
    if not n_rows:
        raise InputError("X has no rows")
    if not width:
        raise InputError(
            f"X has no columns: 0 feature(s) (shape=({n_rows}, 0)) "
            "while a minimum of 1 is required."
        )
    if n_rows > MOST_DRAWS:
        raise InputError(f"X has {n_rows:,} rows, over the limit of {MOST_DRAWS:,}")


def opened(X: Any) -> tuple[tuple[Any, ...] | None, list[Any], dict[int, Column]]:
    """The names of X, its rows of cells, and the kinds that X itself states."""
    stated = {}
    keys = frame_keys(X)
    if keys is not None:
        series = [X[key] for key in keys]
        rows: list[Any] = list(zip(*map(frame_cells, series)))
        for feature, kind in enumerate(map(declared_kind, series)):
            if kind:
                stated[feature] = ordered(kind[1]) if kind[0] == "ordered" else Column("category")
    else:
        rows = listed_rows(X)
        if rows and type(rows[0]) is not list:
            keys, kinds = list(rows[0].keys()), rows[0].kinds if isinstance(rows[0], Row) else {}
            stated = {feature: kinds[key] for feature, key in enumerate(keys) if key in kinds}
            rows = [dict_cells(row, keys, place) for place, row in enumerate(rows)]
    check_size(len(rows), len(rows[0]) if rows else 0)
    for place, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"X[{place}] has {len(row)} values, but {len(rows[0])} are expected")
    return None if keys is None else tuple(map(plain_name, keys)), rows, stated


def dict_cells(row: Any, keys: list[Any], place: int) -> list[Any]:
    """The cells of a dict that must have just the first row's keys."""
    cells = [row[key] for key in keys if key in row]
    if len(cells) == len(keys) == len(row):
        return cells
    lacking = [(place, key) for key in keys if key not in row]
    place, key = (lacking or [(0, key) for key in set(row.keys()).difference(keys)])[0]
    raise InputError(f"X[{place}] has no column {key!r}; use None for a missing value")


def chosen_features(columns: Columns, categorical: Any) -> list[int]:
    """The places of one column or of a list of them."""
    if categorical is None:
        return []
    alone = isinstance(categorical, str) or not hasattr(categorical, "__iter__")
    if alone or (isinstance(categorical, tuple) and categorical in (columns.names or ())):
        categorical = [categorical]
    chosen = list(categorical)
    if any(isinstance(plain(feature), bool) for feature in chosen):
        raise InputError("categorical takes the names or numbers of columns, not True or False")
    try:
        return list(map(columns.index, chosen))
    except InputError as error:
        raise InputError(f"categorical is wrong: {error}") from None


def learned_columns(unlearned: Columns, rows: list[Any], stated: dict[int, Column]) -> list[Column]:
    """Each column as stated or as its cells suggest. One can settle how others are written."""
    columns, reader, with_commas = [], NumberReader(), []
    for feature in range(len(rows[0])):
        cells = (row[feature] for row in rows)
        if feature in stated:
            column = stated[feature]
            columns.append(category(cells, declared=True) if column.kind == "category" else column)
            continue
        first = next((cell for cell in cells if plain(cell) is not None), None)
        if type(plain(first)) in (int, float, type(None)):  # encoding checks the rest
            columns.append(NUMBER)
            continue
        values = [value for value in map(plain, (first, *cells)) if value is not None]
        texts = [value.strip() for value in values if isinstance(value, str)]
        columns.append(column_of(values, texts))
        if columns[-1].kind in NUMERIC:
            reader.learn(texts)
            with_commas += [feature] if "," in "".join(texts) else []
            try:
                check_units(texts)
            except CellError as error:
                label = unlearned.labels[feature]
                raise InputError(f"X, column {label!r}: {error}{REMEDIES['categorical']}") from None
    order = next((column.date_order for column in columns if column.date_order), None)
    for feature, column in enumerate(columns):
        if column.kind == "date" and not column.date_order:
            columns[feature] = replace(column, date_order=order)
        if column is not NUMBER and column.kind == "number" and feature not in stated:
            needed = reader.mark == "," or feature in with_commas
            columns[feature] = replace(column, decimal=reader.mark if needed else None)
    return columns


def column_of(values: list[Any], texts: list[str]) -> Column:
    """The column that plain values make, given those of them that are text."""
    objects = [value for value in values if not isinstance(value, str)]
    if not objects or (isinstance(values[0], str) and not is_gap(values[0])):
        kind = text_kind(texts)
    elif isinstance(objects[0], date):
        kind = "date"
    else:
        kind = "boolean" if all(type(value) is bool for value in objects) else "number"
    if kind == "category":
        return category(dict.fromkeys(v for v in values if isinstance(v, str)), declared=False)
    return Column(kind, date_order=order_of(texts) if kind == "date" else None)


def with_times(columns: Columns, rows: Sequence[Sequence[float]]) -> Columns:
    """The columns, with each date column knowing whether it has times of day."""
    timed = list(columns.columns)
    for feature, column in enumerate(timed):
        if column.kind == "date":
            timed[feature] = replace(column, has_time=any(row[feature] % DAY > 0 for row in rows))
    return Columns(columns.names, tuple(timed))


def misfits(columns: Columns, rows: list[Any]) -> Iterator[str]:
    """For each column that has one, the first cell that it cannot hold."""
    for feature, column in enumerate(columns.columns):
        for place, row in enumerate(rows):
            try:
                column.encode(row[feature])
            except CellError as error:
                yield str(columns.located(error, place, feature))
                break


def listed(problems: list[str]) -> str:
    """Several problems as one message, so that all can be mended before the next run."""
    more = len(problems) - MOST_PROBLEMS
    return "; also ".join(problems[:MOST_PROBLEMS]) + (f"; and {more} more" if more > 0 else "")
