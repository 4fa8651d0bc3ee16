"""What a column is, and how Python objects and CSV files become rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .reading import read_csv

__all__ = ["read_csv"]


def __getattr__(name: str) -> Any:
    if name != "read_csv":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .reading import read_csv  # loaded on first use, which keeps the import quick

    return read_csv
