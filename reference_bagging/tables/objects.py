"""Lists, dicts, arrays and data frames as plain rows, without importing any of their libraries."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import inf, isfinite
from operator import countOf
from reprlib import repr as brief
from typing import Any

from ..errors import InputError
from .cells import folded, plain, python_values

PLAIN_NUMBERS = frozenset([float, int, bool])


def finite_numbers(cells: Sequence[Any]) -> list[float] | None:
    """The cells as doubles, if every one is a finite number."""
    numbers = doubles(cells)
    return numbers if numbers is not None and all(map(isfinite, numbers)) else None


def doubles(cells: Sequence[Any]) -> list[float] | None:
    """The cells as doubles, if every one is a finite number or NaN."""
    kinds = set(map(type, cells))
    if not kinds <= PLAIN_NUMBERS and any(map(only_acts_as_a_number, kinds)):
        return None
    try:  # `float` shares the doubles, which in a long column take megabytes
        numbers = list(map(float, cells)) if kinds <= PLAIN_NUMBERS else array("d", cells).tolist()
    except (TypeError, OverflowError, ValueError):
        return None
    return numbers if isfinite(sum(numbers)) or not (inf in numbers or -inf in numbers) else None


def only_acts_as_a_number(kind: type) -> bool:
    """NumPy's times and complex numbers turn into doubles if asked, and lose their meaning."""
    return kind.__name__.startswith(("datetime64", "timedelta64", "complex", "clongdouble"))


def is_doubles(row: Sequence[Any]) -> bool:
    """Whether a row is already a list of nothing but finite doubles."""
    return type(row) is list and countOf(map(type, row), float) == len(row) and isfinite(sum(row))


def float_rows(X: Any, width: int) -> list[list[float]] | None:
    """The rows of a NumPy array of doubles, which need no second copy; None for anything else."""
    if type(X).__name__ != "ndarray" or X.dtype.char not in "fd" or X.shape[1:] != (width,):
        return None
    rows: list[list[float]] = X.tolist()
    return rows if isfinite(sum(map(sum, rows))) else None


def as_list(values: Any, name: str) -> list[Any]:
    """A plain list from a list, a tuple, an array, a series or an iterator."""
    if type(values) is list:
        return values
    if type(values) is tuple:
        return list(values)
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is a sparse matrix; pass {name}.toarray()")
    if hasattr(values, "tolist"):
        values = python_values(values)
    elif hasattr(values, "to_pylist"):  # PyArrow
        values = values.to_pylist()
    elif hasattr(values, "to_py"):  # JavaScript, in Pyodide
        values = values.to_py()
    elif hasattr(values, "__array__") and not isinstance(values, Iterable):
        values = python_values(values.__array__())
    if isinstance(values, (str, bytes, Mapping, set)) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list or an array, not {brief(values)}")
    return values if type(values) is list else list(values)


def frame_keys(X: Any) -> list[Any] | None:
    """The column names of a pandas, polars or PyArrow table; None for anything else."""
    if type(X).__name__ == "LazyFrame":
        raise InputError("a LazyFrame holds no rows yet; pass its collect()")
    keys = getattr(X, "column_names", None) if hasattr(X, "num_rows") else None
    if keys is None or not isinstance(keys, list):
        keys = getattr(X, "columns", None)
    if keys is None:
        return None
    if repeated := [key for key, count in Counter(keys).items() if count > 1]:
        raise InputError(f"X has more than one column named {repeated[0]!r}")
    return list(keys)


def frame_cells(series: Any) -> list[Any]:
    """One column of a data frame."""
    if getattr(getattr(series, "dtype", None), "name", None) == "category":
        levels = [*series.dtype.categories, None]  # pandas' tolist may change their type
        return [levels[code] for code in series.cat.codes.tolist()]
    return series.to_list() if hasattr(series, "to_list") else as_list(series, "a column of X")


def declared_kind(series: Any) -> tuple[str, list[Any]] | None:
    """Whether a data frame holds a column as a category, or as ordered levels, and then which."""
    dtype = series.dtype if hasattr(series, "dtype") else series.type
    family = type(dtype).__name__
    if family == "Enum" or (family == "CategoricalDtype" and dtype.ordered):
        return "ordered", list(dtype.categories)
    if family == "DictionaryType" and dtype.ordered:
        chunks = getattr(series, "chunks", [series])
        return "ordered", [level for chunk in chunks for level in chunk.dictionary.to_pylist()]
    if family in ("CategoricalDtype", "Categorical", "DictionaryType"):
        return "category", []
    return None


def listed_rows(X: Any) -> list[Any]:
    """The rows of anything but a data frame: all lists, or all with keys."""
    if type(X) is dict:
        raise InputError("X must be a list of rows, not a dict; for one row, pass [X]")
    X = as_list(X, "X")
    if X and type(X[0]) is not list and (hasattr(X[0], "items") or hasattr(X[0], "_asdict")):
        rows = [row._asdict() if hasattr(row, "_asdict") else row for row in X]
        for place, row in enumerate(rows):
            if not hasattr(row, "items"):
                raise InputError(f"X[0] is a dict, but X[{place}] is {brief(row)}")
        return rows
    return [row if type(row) is list else row_cells(row, place) for place, row in enumerate(X)]


def row_cells(row: Any, place: int) -> list[Any]:
    """One row that is not yet a list."""
    try:
        return as_list(row, f"X[{place}], a row of X,")
    except InputError as error:
        raise InputError(
            f"{error}. Reshape your data: [X] is one row, and [[x] for x in X] is one column"
        ) from None


def rows_of(X: Any, names: Sequence[Any] | None, width: int) -> Iterable[Sequence[Any]]:
    """The rows of X for a model of `width` features; if both have names, matched by them."""
    if type(X) is not list:
        keys = frame_keys(X)
        if keys is not None and names is not None and not by_position(names, keys):
            keys = matching_keys(names, keys, "X")
        shape: Any = getattr(X, "shape", ()) if keys is None else (len(X), len(keys))
        if len(shape) == 2 and shape[0] and shape[1] != width:
            raise InputError(
                f"X has {shape[1]} features, but predict is expecting {width} features as input"
            )
        if keys is not None:
            return zip(*(frame_cells(X[key]) for key in keys))
        X = as_list(X, "X")
    rows = listed_rows(X)
    if not rows or type(rows[0]) is list:
        return rows
    if names is None:
        if hasattr(X[0], "_asdict"):
            return [list(row.values()) for row in rows]
        raise InputError("the model was fitted on unnamed columns, so rows cannot be dicts")
    return [named_cells(row, names, place) for place, row in enumerate(rows)]


def named_cells(row: Any, names: Sequence[Any], place: int) -> list[Any]:
    """The cells of a dict, in the order of the names."""
    cells = [row[name] for name in names if name in row]  # a defaultdict must not invent any
    if len(cells) == len(names):
        return cells
    return [row[key] for key in matching_keys(names, list(row.keys()), f"X[{place}]")]


def by_position(names: Sequence[Any], keys: list[Any]) -> bool:
    """Whether one side has only the numbers that pandas gives to columns without names."""
    if set(map(str, names)) <= set(map(str, keys)):
        return False
    return any(list(side) == list(range(len(side))) for side in (names, keys))


def matching_keys(names: Sequence[Any], keys: list[Any], where: str) -> list[Any]:
    """For each name its key: the same one, or else the only one that reads the same as text."""
    present = set(keys)
    if present.issuperset(names):
        return list(names)
    alike: dict[str, list[Any]] = {}
    for key in present.difference(names):
        alike.setdefault(folded(str(key)), []).append(key)
    matched = []
    for name in names:
        candidates = [name] if name in present else alike.pop(folded(str(name)), [])
        if len(candidates) != 1:
            raise InputError(f"{where} has no column {name!r}; use None for a missing value")
        matched.append(candidates[0])
    return matched


def plain_name(name: Any) -> Any:
    """A column's name with NumPy's scalars as Python's, so that it can be saved and exported."""
    if isinstance(name, tuple):
        return tuple(map(plain_name, name))
    return plain(name) if isinstance(name, str) or type(name).__module__ == "numpy" else name
