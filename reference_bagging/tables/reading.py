"""`read_csv`: a CSV file as the commands read it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..errors import InputError, one_of
from .cells import plain
from .columns import Column, Columns
from .dates import ORDERS
from .kinds import level_of
from .new_rows import feature_places, new_rows
from .records import Dialect, Records, open_records
from .totals import without_totals
from .training_file import Choices, Table, named_rows, training_file

MARKS = {None: None, "point": ".", "comma": ",", ".": ".", ",": ","}


def read_csv(
    path: str | os.PathLike[str],
    target: str | int | None = None,
    *,
    like: Any = None,
    task: str | None = None,
    ignore: Any = (),
    keep: Any = (),
    categorical: Any = (),
    weights: str | int | None = None,
    groups: str | int | None = None,
    header: bool | None = None,
    encoding: str = "utf-8",
    decimal: str | None = None,
    date_order: str | None = None,
    notice: Callable[[str], None] | None = None,
) -> Table:
    """Read a CSV file exactly as the `fit` command does: `X, y = read_csv(path, target)`.

    Each keyword is the command's option of the same name; `header=False` is `--no-header`.
    The `weights` and `groups` columns are not features, and come back as the table's attributes.

    To read more rows for a fitted model, pass it (or its training table) as `like`. The columns
    are then read as in training, and y is None unless a target is named.

    Anything that is left out or in doubt is told to `notice`, or else raised as a warning,
    and is listed in the table's `notices`.
    """
    dialect = Dialect(
        encoding,
        one_of("header", header, [None, True, False]),
        MARKS[one_of("decimal", decimal, list(MARKS))],
        one_of("date_order", date_order, [None, *ORDERS]),
    )
    target, weights, groups = (None if x is None else str(x) for x in (target, weights, groups))
    task = one_of("task", task, [None, "regression", "classification"])
    chosen = names_of(ignore), names_of(keep), names_of(categorical)
    choices = Choices(target or "", task, *chosen, weights, groups)
    if like is None and target is None:
        raise InputError("name the target to read a training file, or pass like=model for new rows")
    if like is not None and any([task, *chosen, weights, groups]):
        raise InputError("like= settles the columns, so only the target can be chosen beside it")
    notices: list[str] = []
    wanted = [] if target is None else [target]
    try:
        if like is None:
            with open_records(os.fspath(path), wanted, dialect, notices.append, True) as records:
                table = training_file(records, choices)
        else:
            columns, classes = learned_by(like)
            with open_records(
                os.fspath(path), columns.labels + wanted, dialect, notices.append
            ) as records:
                table = further_file(records, columns, classes, target)
    finally:  # a notice may explain an error
        for message in notices:
            if notice is None:
                warnings.warn(message, stacklevel=2)
            else:
                notice(message)
    return replace(table, notices=notices)


def names_of(columns: Any) -> list[str]:
    """One column's name or number, or several, as a list of text."""
    if columns is None:
        return []
    return [str(columns)] if isinstance(columns, (str, int)) else list(map(str, columns))


def learned_by(like: Any) -> tuple[Columns, list[Any] | None]:
    """The columns and the classes of a fitted model or of a training table."""
    if isinstance(like, Table):
        classifying = like.task == "classification"
        return like.columns, list(dict.fromkeys(like.y or ())) if classifying else None
    if not isinstance(getattr(like, "columns_", None), Columns):
        raise InputError("like must be a fitted model, or a table from read_csv")
    classes = getattr(like, "classes_", None)
    return like.columns_, None if classes is None else list(classes)


def further_file(
    records: Records, columns: Columns, classes: Sequence[Any] | None, target: str | None
) -> Table:
    """More rows for a model. If a target is named, only the rows that have one."""
    header, task = records.header, "regression" if classes is None else "classification"
    if target is None:
        places = feature_places(records, columns)
        by_line = {line: row for line, _, row in new_rows(records, places, columns.columns)}
        records.report_empty_rows()
        y = None
    else:
        place = header.index(target)
        records.rows = iter(without_totals(records, records.held(), place))
        places = [*feature_places(records, columns, beside=place), place]
        labels = tuple(level_of(plain(label)) for label in classes or ())
        described = Column("number") if classes is None else Column("category", labels)
        every = list(new_rows(records, places, [*columns.columns, described]))
        by_line = {line: row for line, _, row in every if row[-1] is not None}
        if not by_line:
            raise InputError(f"{records.source} has no row with a value for {target!r}")
        if dropped := len(every) - len(by_line):
            records.notice(f"{records.source}: dropped {dropped} row(s) without a target")
        as_given = dict(zip(labels, classes or ()))
        y = [as_given.get(label, label) for label in (row.pop() for row in by_line.values())]
    rows = list(by_line.values())
    X = rows if columns.names is None else named_rows(columns, rows)
    return Table(X, y, target, task, columns, header, lines=list(by_line))
