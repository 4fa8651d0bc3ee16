"""One cell, whichever library made it: whether it is missing, and what plain value it holds."""

from __future__ import annotations

from contextlib import suppress
from enum import Enum
from typing import Any
from unicodedata import normalize

from ..errors import InputError

MISSING = frozenset(
    ["", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?"]
)
# Among words these could be levels, such as a garage type of "None"; among numbers they cannot.
MISSING_AMONG_NUMBERS = frozenset(
    [word.lower() for word in MISSING]
    + ["none", "nil", "missing", "n.a.", "nat", "\\n", ".", "-", "--"]
)
BOOLEANS = {"false": False, "true": True}
FEW = 20  # more different values than this may be identifiers or amounts rather than labels


class CellError(InputError):
    """A cell that its column cannot hold. Whoever knows the cell's place adds it to the message.

    `remedy` names the setting that would settle the doubt, since Python and the command line
    spell it differently: "categorical", "decimal" or "date_order".
    """

    def __init__(self, problem: str, remedy: str | None = None) -> None:
        super().__init__(problem)
        self.remedy = remedy


class CellTypeError(CellError, TypeError):
    """A cell of a type that no column can hold."""


def is_missing(cell: Any) -> bool:
    """None, NaN, or the missing value of pandas or of JavaScript."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType", "JsNull"):
        return True
    return not hasattr(cell, "__len__") and bool(cell != cell)


def is_gap(text: str) -> bool:
    """Whether text stands for a missing value among numbers, booleans or dates."""
    return text.strip().lower() in MISSING_AMONG_NUMBERS


def plain(cell: Any) -> Any:
    """The cell as None, a bool, an int, a float, a str or a date; anything else stays as it is."""
    if type(cell) in (str, int, bool):
        return cell
    if is_missing(cell):
        return None
    if isinstance(cell, Enum):
        return plain(cell.value) if isinstance(cell, (str, int, float)) else cell.name
    if isinstance(cell, str):
        return str.__str__(cell)
    if getattr(cell, "ndim", None) == 0:
        cell = python_values(cell)
    if hasattr(cell, "__float__") and not isinstance(cell, (int, complex)):
        with suppress(TypeError, ValueError, OverflowError):
            return float(cell)
    return cell


def python_values(array: Any) -> Any:
    """What `tolist` gives, except that NumPy's finest times stay times rather than integers."""
    kind = getattr(getattr(array, "dtype", None), "kind", None)
    if kind in ("M", "m") and not hasattr(array, "index"):  # a moment or a duration
        with suppress(TypeError):  # pandas' own arrays refuse to lose a time zone, and need no help
            array = array.astype(f"{kind}8[us]")
    return array.tolist()


def is_scalar(value: Any) -> bool:
    """Whether a plain value is one that JSON can hold."""
    return type(value) in (str, int, float, bool)


def folded(text: str) -> str:
    """A name or a level without its letter case, width and padding."""
    return normalize("NFKC", text).strip().casefold()


def mostly_distinct(distinct: int, total: int) -> bool:
    """Whether so many different values, among so many, repeat too seldom to be labels."""
    return distinct > max(FEW, total / 2)
