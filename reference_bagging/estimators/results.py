"""Results in the form of the input: arrays for arrays and data frames, and lists for lists."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any


def wants_arrays(X: Any) -> bool:
    """Whether X is an array or a data frame. Its library has then loaded NumPy; we never do."""
    return type(X) is not list and hasattr(X, "__array__") and "numpy" in sys.modules


def numbers(values: Sequence[Any], as_array: bool, width: int | None = None) -> Any:
    """Numbers, or rows of `width` numbers. In an array, an undefined one is NaN."""
    if not as_array or "numpy" not in sys.modules:
        return list(values)
    if width is None:
        return sys.modules["numpy"].array(values, dtype=float)
    rows = [[None] * width if row is None else row for row in values]
    return sys.modules["numpy"].array(rows, dtype=float).reshape(len(rows), width)


def integers(rows: list[list[int]], as_array: bool, width: int) -> Any:
    """Rows of counts or of places."""
    if not as_array or "numpy" not in sys.modules:
        return rows
    return sys.modules["numpy"].array(rows, dtype=int).reshape(len(rows), width)


def labels(classes: Sequence[Any], places: Sequence[Any], as_array: bool) -> Any:
    """The class at each place, or None where the place is None."""
    if not as_array or "numpy" not in sys.modules:
        return [None if place is None else classes[place] for place in places]
    numpy = sys.modules["numpy"]
    if None not in places and not any(isinstance(label, tuple) for label in classes):
        typed = numpy.array(classes)
        if typed.tolist() == list(classes):  # NumPy would round a huge label, or turn 1 into "1"
            return typed[numpy.array(places, dtype=int)]
    return numpy.fromiter(labels(classes, places, False), dtype=object, count=len(places))


class Labels(list[Any]):
    """A list of classes with the array habits that scorers such as "roc_auc" rely on."""

    def tolist(self) -> list[Any]:
        """A copy."""
        return list(self)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, (str, int, float)) or getattr(other, "ndim", None) == 0:
            return [label == other for label in self]
        return list(self) == other


class Shares(list[list[float]]):
    """A list of rows of class shares, of which `shares[:, k]` is one column, for those scorers."""

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and classes."""
        return len(self), len(self[0]) if self else 0

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, tuple):
            return super().__getitem__(index)
        rows, label = index
        return [row[label] for row in self[rows]] if isinstance(rows, slice) else self[rows][label]
