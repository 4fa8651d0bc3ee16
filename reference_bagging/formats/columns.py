"""A model's columns as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from math import isfinite
from typing import Any

from ..errors import InputError
from ..tables.cells import is_scalar
from ..tables.columns import KINDS, LEVELLED, Column, Columns, sorted_levels
from ..tables.dates import ORDERS
from .fields import Field

# What a column of each kind may state beside its kind and name.
DETAILS = {
    "number": ["decimal"],
    "boolean": [],
    "date": ["date_order", "has_time"],
    "ordered": ["levels"],
    "category": ["levels", "exact"],
}


def columns_to_json(columns: Columns) -> list[dict[str, Any]]:
    """One object a column, with its name if it has one and only the details that it needs."""
    entries = []
    for feature, column in enumerate(columns.columns):
        entry = {} if columns.names is None else {"name": name_to_json(columns.names[feature])}
        for detail in fields(column):
            if (value := getattr(column, detail.name)) != detail.default:
                entry[detail.name] = list(value) if detail.name == "levels" else value
        entries.append(entry)
    return entries


def name_to_json(name: Any) -> Any:
    """A name as it is, except that a tuple becomes a list."""
    parts = list(name) if isinstance(name, tuple) else [name]
    if not all(part is None or is_portable(part) for part in parts):
        raise InputError(
            f"the column name {name!r} cannot be saved; rename it to text, a number "
            "or a tuple of those"
        )
    return parts if isinstance(name, tuple) else name


def is_portable(value: Any) -> bool:
    """Whether a value comes back from JSON as it went in."""
    return is_scalar(value) and (type(value) is not float or isfinite(value))


def columns_from_json(field: Field) -> Columns:
    """The columns that `columns_to_json` wrote, or an error that says what is wrong with them."""
    entries = field.items()
    if not entries:
        raise field.error("needs at least one column")
    columns = tuple(map(read_column, entries))
    if not any("name" in entry.value for entry in entries):
        return Columns(None, columns)
    names = tuple(map(read_name, entries))
    if min(len(set(names)), len(set(map(str, names)))) < len(names):
        raise field.error("gives two columns the same name")
    return Columns(names, columns)


def read_name(entry: Field) -> Any:
    """The name in one column's object."""
    if "name" not in entry.value:
        raise entry.error("has no name, though other columns do")
    name = entry["name"].value
    parts = name if isinstance(name, list) else [name]
    if not all(part is None or is_portable(part) for part in parts):
        raise entry["name"].wrong("text, a number or a list of those")
    return tuple(name) if isinstance(name, list) else name


def read_column(entry: Field) -> Column:
    """One column's kind and details."""
    kind = entry["kind"].one_of(KINDS)
    entry.mapping(["name", "kind", *DETAILS[kind]])
    column = Column(
        kind,
        read_levels(entry["levels"].default([])) if kind in LEVELLED else (),
        entry["decimal"].one_of([None, ".", ","]),
        entry["date_order"].one_of([None, *ORDERS]),
        entry["has_time"].default(False).one_of([False, True]),
        entry["exact"].default(False).one_of([False, True]),
    )
    if kind == "category" and not column.exact and column.levels != sorted_levels(column.levels):
        raise entry["levels"].error("must be sorted")
    return column


def read_levels(field: Field) -> tuple[Any, ...]:
    """Different texts, finite numbers or booleans."""
    levels = field.listing()
    if not all(map(is_portable, levels)):
        raise field.wrong("a list of texts, finite numbers or booleans")
    if len(set(map(str, levels))) < len(levels):
        raise field.error("lists a level twice")
    return tuple(levels)


def columns_from_levels(
    names: Sequence[str] | None, levels: Sequence[Sequence[str] | None]
) -> Columns:
    """The columns of a format 1 model or a dump: numbers, and categories of exactly these texts."""
    columns = [
        Column("number") if texts is None else Column("category", tuple(texts), exact=True)
        for texts in levels
    ]
    return Columns(tuple(names) if names else None, tuple(columns))
