"""Lists with the few array habits that scikit-learn's scorers, such as "roc_auc", rely on."""

from __future__ import annotations

from typing import Any


class Labels(list[Any]):
    """A list of classes. Compared with one label, it says which entries equal it."""

    def tolist(self) -> list[Any]:
        """A copy."""
        return list(self)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, (str, int, float)) or getattr(other, "ndim", None) == 0:
            return [label == other for label in self]
        return list(self) == other


class Shares(list[list[float]]):
    """A list of rows of class shares, of which `shares[:, k]` is one column."""

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and classes."""
        return len(self), len(self[0]) if self else 0

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, tuple):
            return super().__getitem__(index)
        rows, label = index
        return [row[label] for row in self[rows]] if isinstance(rows, slice) else self[rows][label]
