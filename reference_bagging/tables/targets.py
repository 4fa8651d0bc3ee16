"""Users' targets, checked: amounts for a regressor, and classes for a classifier."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Collection, Sequence
from math import isinf, isnan
from reprlib import repr as brief
from typing import Any

from ..errors import InputError
from .cells import FEW, CellError, is_missing, mostly_distinct, plain, python_values
from .columns import Column
from .kinds import check_units, level_of
from .numerals import NumberReader, is_number, plain_numbers
from .objects import as_list, finite_numbers, frame_cells, frame_keys

MOST_CLASSES = 1000


def target_cells(y: Any, n_rows: int) -> list[Any]:
    """The targets as a flat list, one a row and none missing."""
    if y is None:
        raise InputError("this requires y to be passed, but the target y is None")
    if keys := frame_keys(y):
        y = list(map(list, zip(*(frame_cells(y[key]) for key in keys))))
    cells = as_list(y, "y")
    if len(cells) != n_rows:
        raise InputError(f"X has {n_rows} rows, but y has {len(cells)} values")
    types = set(map(type, cells))
    if (types <= {int, str} and "" not in cells) or (types == {float} and finite_numbers(cells)):
        return cells
    flat = [target_cell(cell, place) for place, cell in enumerate(cells)]
    if types == {list} and (sklearn := sys.modules.get("sklearn.exceptions")):
        message = "A column-vector y was passed when a 1d array was expected; it was flattened"
        warnings.warn(message, sklearn.DataConversionWarning, stacklevel=2)  # its users expect this
    return flat


def target_cell(cell: Any, place: int) -> Any:
    """One row's target."""
    cell = python_values(cell) if hasattr(cell, "tolist") else cell
    if isinstance(cell, list) and len(cell) == 1:  # a column vector
        cell = cell[0]
    if isinstance(cell, complex):
        raise InputError(f"y[{place}] is {cell}. Complex data not supported")
    is_gap = is_missing(cell) or (isinstance(cell, str) and not cell)
    if isinstance(cell, list) or is_gap or (isinstance(cell, float) and isinf(cell)):
        raise InputError(f"y[{place}] is {brief(cell)}; every row needs one finite target")
    return cell


def numeric_targets(y: Any, n_rows: int) -> list[float]:
    """Regression targets as doubles. Text is read as it is in a column of numbers."""
    cells = target_cells(y, n_rows)
    numbers = finite_numbers(cells)
    if numbers is not None:
        return numbers
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    reader = NumberReader()
    reader.learn(texts)
    try:
        check_units(texts)
    except CellError as error:
        raise InputError(f"in y, {error}") from None
    quick = reader.quickly(texts) if len(texts) == n_rows else None
    return quick or [amount(cell, place, reader) for place, cell in enumerate(cells)]


def amount(cell: Any, place: int, reader: NumberReader) -> float:
    """One regression target."""
    try:
        written = isinstance(cell, str) and is_number(cell.strip())
        numbers = finite_numbers([reader.read(cell.strip()) if written else cell])
    except CellError as error:
        raise InputError(f"y[{place}]: {error}") from None
    if numbers is None:
        hint = "; for text labels use a classifier" if isinstance(cell, str) and cell else ""
        raise InputError(f"y[{place}] is {brief(cell)}, not a finite number{hint}")
    return numbers[0]


def class_targets(y: Any, n_rows: int) -> tuple[list[Any], list[int]]:
    """The sorted classes, and each row's place among them."""
    cells = target_cells(y, n_rows)
    try:
        classes = sorted(set(cells))
    except TypeError:
        odd = next((i for i, cell in enumerate(cells) if type(cell) is not type(cells[0])), 0)
        raise InputError(
            f"the labels cannot be ordered: y[0] is {brief(cells[0])} "
            f"and y[{odd}] is {brief(cells[odd])}"
        ) from None
    if is_continuous(classes, n_rows):
        raise InputError(
            f"the target is continuous: it has {len(classes):,} different values in {n_rows:,} "
            "rows, and not all are whole numbers. Use regression, or give the classes names"
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"the target has {len(classes):,} classes, over the limit of {MOST_CLASSES:,}; "
            "is it an amount or an identifier?"
        )
    numbers = {label: number for number, label in enumerate(classes)}
    return classes, [numbers[cell] for cell in cells]


def known_classes(y: Any, n_rows: int, classes: Sequence[Any]) -> list[int]:
    """Each label's place among a model's classes, or their number if it is none of them.

    Labels are matched as levels are, so that "1" finds 1 and True finds "True".
    """
    cells, places = target_cells(y, n_rows), {label: k for k, label in enumerate(classes)}
    levels = Column("category", tuple(level_of(plain(known)) for known in classes))
    for label in set(cells).difference(places):
        code = levels.find(plain(label))
        places[label] = len(classes) if code is None or isnan(code) else int(code)
    return [places[label] for label in cells]


def is_continuous(labels: Collection[Any], n_rows: int) -> bool:
    """Whether different labels are measurements. A few that repeat, such as half stars, are not."""
    if all(isinstance(label, str) for label in labels):
        many = mostly_distinct(len(labels), n_rows)  # text such as 250.01 is often a code
        numbers = plain_numbers(list(labels)) if many else None
    else:
        many = len(labels) > min(FEW, max(2, n_rows / 2))
        numbers = finite_numbers(list(labels)) if many else None
    return not all(number.is_integer() for number in numbers or ())
