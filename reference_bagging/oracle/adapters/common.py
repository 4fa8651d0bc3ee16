"""What every adapter needs: the user's data as plain lists, refusals, and the dump's envelope."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any

from ...errors import InputError
from ...tables.columns import Column, Columns
from ...tables.targets import target_cells
from ..reading import FORMAT, VERSION

Foreign = Any  # a model of a library that is never imported, so its class cannot be named
Json = dict[str, Any]
Listing = Callable[[Callable[[int], Any], int], Sequence[Any]]  # `listed`, or OnDemand


def listed(make: Callable[[int], Any], length: int) -> list[Any]:
    """An entry for each tree, all at once, so that the dump is plain JSON."""
    return list(map(make, range(length)))


def numeric_rows(X: Any, n_features: int, names: Sequence[Any] | None = None) -> list[list[float]]:
    """Rows of doubles from lists, an array or a data frame; NaN is missing."""
    known = None if names is None else tuple(map(str, names))
    return Columns(known, (Column("number"),) * n_features).encode(X)


def class_numbers(y: Any, n_rows: int, classes: Sequence[Any]) -> list[int]:
    """Each label's place among the model's classes."""
    numbers = {label: number for number, label in enumerate(classes)}
    labels = target_cells(y, n_rows)
    for label in labels:
        if label not in numbers:
            raise InputError(f"y holds {label!r}, which is not one of the model's classes")
    return [numbers[label] for label in labels]


def refuse(name: str, value: Any) -> InputError:
    """The error for a setting that changes the trees in a way that no convention describes."""
    return InputError(f"cannot audit {name}={value!r}: the audit does not model it")


def require(settings: Json, needed: dict[str, Sequence[Any]]) -> None:
    """Refuse any of these settings that is present and is not one of its modelled values."""
    for name, values in needed.items():
        if settings.get(name, values[0]) not in values:
            raise refuse(name, settings[name])


def version_text(package: str) -> str:
    """The version of a package that the user has loaded."""
    return str(getattr(sys.modules.get(package), "__version__", ""))


def is_before(package: str, release: tuple[int, int]) -> bool:
    """Whether the loaded package is known to be older than a release."""
    numbers = [int(part) for part in version_text(package).split(".")[:2] if part.isdecimal()]
    return len(numbers) == 2 and tuple(numbers) < release


def version_of(package: str, library: str, oldest: tuple[int, int]) -> str:
    """The library's name and version, which must be one that its adapter can read."""
    name = f"{library} {version_text(package)}"
    if is_before(package, oldest):
        raise InputError(f"cannot audit {name}: the audit needs {oldest[0]}.{oldest[1]} or later")
    return name


def envelope(library: str, **parts: Any) -> Json:
    """A dump with these parts."""
    return {"format": FORMAT, "version": VERSION, "library": library, **parts}


def flattened(root: Any, describe: Callable[[Any], tuple[Json, Sequence[Any]]]) -> Json:
    """A linked tree as a dump's arrays. `describe` gives a node's entries and its children."""
    nodes, entries = [root], []
    for node in nodes:
        entry, children = describe(node)
        left, right = (len(nodes), len(nodes) + 1) if children else (-1, -1)
        entries.append({"left": left, "right": right, "feature": -1, **entry})
        nodes += children
    names = sorted({"threshold"}.union(*entries))
    return {name: [entry.get(name) for entry in entries] for name in names}
