"""Users' tables and targets, checked and turned into the numbers that core/ takes."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite, isinf, nan
from reprlib import repr as brief
from typing import Any

from ..errors import InputError, whole_number

MOST_CLASSES = 1000
MOST_DRAWS = 2**25  # rows in a table or a bag; the proof of the screen needs this bound
UNSEEN = -1.0  # the number of a level that training never met


@dataclass(frozen=True)
class Columns:
    """What a model knows of its features: names if it was given any, and each category's levels."""

    names: list[str] | None
    levels: list[list[str] | None]

    @property
    def labels(self) -> list[str]:
        """A name for every column: x0, x1, ... where none was given."""
        return self.names or [f"x{feature}" for feature in range(len(self.levels))]

    @cached_property
    def codes(self) -> dict[int, dict[str, float]]:
        """For each category, the number of each level."""
        return {
            feature: {level: float(code) for code, level in enumerate(levels)}
            for feature, levels in enumerate(self.levels)
            if levels is not None
        }

    def index(self, feature: int | str) -> int:
        """The place of a column given by name or by number."""
        if feature in self.labels:
            return self.labels.index(str(feature))
        if hasattr(feature, "__index__") and feature in range(len(self.levels)):
            return int(feature)
        raise InputError(f"there is no column {feature!r}; the columns are {brief(self.labels)}")

    def encode(self, X: Any) -> list[list[float]]:
        """Rows of doubles in the order of training; named columns are matched by name."""
        if self.names is None and is_dict_rows(X):
            raise InputError("the model was fitted on unnamed columns, so rows cannot be dicts")
        return self.encode_rows(cells_of(X, self.names)[1])

    def encode_rows(self, rows: Iterable[Any]) -> list[list[float]]:
        """Rows of doubles from rows of cells that are already in order."""
        encoded, width = [], len(self.levels)
        for place, row in enumerate(rows):
            if len(row) != width:
                raise InputError(f"X[{place}] has {len(row)} values, but {width} are expected")
            numbers = None if self.codes else finite_numbers(row)
            encoded.append(numbers or [self.number(cell, place, j) for j, cell in enumerate(row)])
        return encoded

    def number(self, cell: Any, place: int, feature: int) -> float:
        """One cell as a double."""
        codes = self.codes.get(feature)
        if codes is not None and isinstance(cell, str):
            return codes.get(cell, UNSEEN)
        if is_missing(cell):
            return nan
        if codes is None and (numbers := finite_numbers([cell])):
            return numbers[0]
        column = repr(self.names[feature]) if self.names else feature
        problem = f"but this column holds {'finite numbers' if codes is None else 'text'}"
        if not isinstance(cell, (str, int, float)):
            problem = f"a {type(cell).__name__}; convert it to a number or text, or leave it out"
        raise InputError(f"X[{place}][{column}] is {brief(cell)}, {problem}")

    def decode(self, row: Sequence[float]) -> list[Any]:
        """An encoded row with its levels as text again."""
        return [
            x if levels is None else levels[int(x)] if x >= 0 else None
            for x, levels in zip(row, self.levels)
        ]


def finite_numbers(cells: Sequence[Any]) -> list[float] | None:
    """The cells as doubles, if every one is a finite number."""
    try:
        numbers = array("d", cells).tolist()
    except (TypeError, OverflowError, ValueError):
        return None
    return numbers if isfinite(sum(numbers)) or all(map(isfinite, numbers)) else None


def is_missing(cell: Any) -> bool:
    """None, NaN, or one of pandas' own missing values."""
    return cell is None or type(cell).__name__ in ("NAType", "NaTType") or _is_nan(cell)


def _is_nan(cell: Any) -> bool:
    return not hasattr(cell, "__len__") and bool(cell != cell)


def is_dict_rows(X: Any) -> bool:
    """Whether X is a list of dicts."""
    return isinstance(X, (list, tuple)) and bool(X) and hasattr(X[0], "items")


def as_list(values: Any, name: str) -> list[Any]:
    """A plain list from a list, a tuple, an array, a series or an iterator."""
    if type(values) is list:
        return values
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, (str, bytes, Mapping, set)) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list or an array, not {brief(values)}")
    return list(values)


def cells_of(X: Any, wanted: list[str] | None) -> tuple[list[str] | None, list[Any]]:
    """The column names of X, if it has any, and its rows: the `wanted` columns, in that order."""
    if hasattr(X, "columns"):
        keys = list(X.columns)
        if repeated := [key for key, count in Counter(keys).items() if count > 1]:
            raise InputError(f"X has more than one column named {repeated[0]!r}")
        named = all(isinstance(key, str) for key in keys)
        if named and wanted:
            require_columns(wanted, set(keys), "X")
            keys = wanted
        return keys if named else None, list(zip(*(X[key].to_list() for key in keys)))
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix; pass X.toarray()")
    rows = as_list(X, "X")
    if rows and hasattr(rows[0], "_asdict"):  # named tuples
        rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if not is_dict_rows(rows):
        return None, [
            row if type(row) is list else as_list(row, f"X[{place}], a row of X,")
            for place, row in enumerate(rows)
        ]
    names = wanted or list(rows[0].keys())
    for place, row in enumerate(rows):
        if not hasattr(row, "items"):
            raise InputError(f"X[0] is a dict, but X[{place}] is {brief(row)}")
        require_columns(names, row, f"X[{place}]")
        if not wanted and len(row) > len(names):
            require_columns(row.keys(), names, "X[0]")
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"the keys of X[0] must be text, not {brief(names)}")
    return names, [[row[name] for name in names] for row in rows]


def require_columns(names: Iterable[str], present: Any, where: str) -> None:
    """Refuse a row or a table that lacks one of the names."""
    for name in names:
        if name not in present:
            raise InputError(f"{where} has no column {name!r}; use None for a missing value")


def training_table(X: Any) -> tuple[Columns, list[list[float]]]:
    """Learn the columns of X: one is a category if its first present cell is text."""
    names, rows = cells_of(X, None)
    if not rows or not rows[0]:
        raise InputError(f"X has no {'columns' if rows else 'rows'}")
    whole_number("the number of rows", len(rows), 1, MOST_DRAWS)
    levels: list[list[str] | None] = []
    for feature in range(len(rows[0])):
        column = (row[feature] for row in rows if feature < len(row))
        first = next((cell for cell in column if not is_missing(cell)), None)
        if isinstance(first, str):
            levels.append(sorted({str(cell) for cell in (first, *column) if isinstance(cell, str)}))
        else:
            levels.append(None)
    columns = Columns(names, levels)
    return columns, columns.encode_rows(rows)


def target_cells(y: Any, n_rows: int) -> list[Any]:
    """The targets as a flat list, one a row and none missing."""
    cells = as_list(y.to_numpy() if hasattr(y, "columns") else y, "y")
    if len(cells) != n_rows:
        raise InputError(f"X has {n_rows} rows, but y has {len(cells)} values")
    if set(map(type, cells)) <= {int, str}:
        return cells
    flat = []
    for place, cell in enumerate(cells):
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        if isinstance(cell, list) and len(cell) == 1:  # a column vector
            cell = cell[0]
        if isinstance(cell, list) or is_missing(cell) or (isinstance(cell, float) and isinf(cell)):
            raise InputError(f"y[{place}] is {brief(cell)}; every row needs one finite target")
        flat.append(cell)
    return flat


def numeric_targets(y: Any, n_rows: int) -> list[float]:
    """Regression targets as doubles."""
    cells = target_cells(y, n_rows)
    numbers = finite_numbers(cells)
    if numbers is None:
        place = next(place for place, cell in enumerate(cells) if not finite_numbers([cell]))
        hint = "; for text labels use a classifier" if isinstance(cells[place], str) else ""
        raise InputError(f"y[{place}] is {brief(cells[place])}, not a finite number{hint}")
    return numbers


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
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"the target has {len(classes):,} classes, over the limit of {MOST_CLASSES:,}; "
            "is it an amount or an identifier?"
        )
    numbers = {label: number for number, label in enumerate(classes)}
    return classes, [numbers[cell] for cell in cells]
