"""Hypothesis strategies for the small, awkward tables that break tree code.

Needs the `hypothesis` extra. Everything shrinks towards few rows of small whole numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, nextafter
from typing import Any

from hypothesis import strategies as st

from ..errors import InputError
from .conformance.protocol import Json, request_for

Floats = st.SearchStrategy[float]
steps = st.integers(0, 5)


def doubles_above(start: float, count: int) -> float:
    """The double that is `count` places above `start`."""
    for _ in range(count):
        start = nextafter(start, inf)
    return start


def spaced(origin: float, gap: float) -> Floats:
    """A few values, so that ties are common, `gap` apart."""
    return steps.map(lambda step: origin + step * gap)


def adjacent(start: float) -> Floats:
    """Neighbouring doubles."""
    return steps.map(lambda step: doubles_above(start, step))


def number_kinds(extreme: bool = True) -> list[Floats]:
    """Kinds of column. Without `extreme`, only what a float32 holds without overflow."""
    kinds = [
        spaced(0.0, 1.0),
        st.integers(-30, 30).map(lambda tenths: tenths / 10),
        spaced(0.0, 1e-8),
        spaced(1e9, 1.0),
        adjacent(1.0),
        spaced(1.0, 2.0**-23),
        st.floats(-100, 100, allow_subnormal=False),
    ]
    if extreme:
        kinds += [
            adjacent(-1e-323),
            spaced(1.2e308, 1e307),
            st.sampled_from([0.0, 1.0, -1.7e308, 1.7e308, 5e-324, -0.0]),
            st.floats(allow_nan=False, allow_infinity=False),
        ]
    return kinds


@st.composite
def weighted_datasets(
    draw: st.DrawFn,
    task: str = "regression",
    max_rows: int = 12,
    max_features: int = 3,
    missing: bool = False,
    categories: bool = False,
    extreme: bool = True,
    n_bags: int = 0,
) -> tuple[list[list[Any]], list[Any], list[list[int]]]:
    """(X, y, bags). A row is drawn together with its counts, so that it can shrink away whole."""
    numbers = st.sampled_from(number_kinds(extreme))
    levels = st.sampled_from([st.sampled_from("abcd"), st.sampled_from("abcdefghijklmn")])
    kinds: list[Any] = draw(
        st.lists(numbers | levels if categories else numbers, min_size=1, max_size=max_features)
    )
    if missing:
        kinds = [
            st.tuples(kind, steps).map(lambda pair: None if pair[1] > 3 else pair[0])
            for kind in kinds
        ]
    target = draw(numbers) if task == "regression" else st.integers(0, draw(st.integers(1, 3)))
    counts = st.tuples(*[st.sampled_from([1, 0, 2, 0, 3])] * n_bags)
    fewest = draw(st.integers(2, max(2, max_rows * 2 // 3)))
    rows = draw(
        st.lists(st.tuples(st.tuples(*kinds), target, counts), min_size=fewest, max_size=max_rows)
    )
    X, y, by_row = map(list, zip(*rows))
    if task != "regression":
        y = [sorted(set(y)).index(label) for label in y]
    bags = [list(bag) if any(bag) else [1] * len(y) for bag in zip(*by_row)]
    return list(map(list, X)), y, bags


def datasets(
    task: str = "regression", **shape: Any
) -> st.SearchStrategy[tuple[list[list[Any]], list[Any]]]:
    """(X, y), rich in ties, adjacent doubles, tiny gaps, large offsets and huge values.

    Classes are 0, 1, ... with none skipped. `shape` takes max_rows, max_features, `missing` (None
    cells), `categories` (text columns) and `extreme` (False for nothing that float32 cannot hold).
    """
    return weighted_datasets(task, **shape).map(lambda drawn: drawn[:2])


@st.composite
def requests(draw: st.DrawFn, capabilities: Sequence[str], extreme: bool = True) -> Json:
    """Fit requests that stay within an implementation's capabilities."""

    def able(*names: str) -> list[str]:
        return [name for name in names if name in capabilities]

    def sometimes(name: str) -> bool:
        return name in capabilities and draw(st.booleans())

    votes = able("hard", "soft")
    criteria = able("squared_error") + (able("gini", "entropy") if votes else [])
    if not criteria:
        raise InputError(
            "a search needs the capability squared_error, or gini or entropy with a vote"
        )
    settings: Json = {"criterion": draw(st.sampled_from(criteria))}
    task = "regression" if settings["criterion"] == "squared_error" else "classification"
    n_bags = draw(st.integers(0, 3)) if able("bags") else 0
    shape = {"missing": sometimes("missing"), "categories": sometimes("categories")}
    X, y, bags = draw(weighted_datasets(task, 12, 3, extreme=extreme, n_bags=n_bags, **shape))
    rest: Json = {"bags": bags} if bags else {}
    if not bags and sometimes("bootstrap"):
        rest = {"bags": None, "trees": draw(st.integers(1, 3))}
    if task == "classification":
        rest["voting"] = draw(st.sampled_from(votes))
    ranges = {
        "max_depth": (1, 3),
        "min_samples_split": (3, 5),
        "min_samples_leaf": (2, 3),
        "max_leaf_nodes": (2, 4),
        "max_features": (1, len(X[0])),
    }
    if able(*ranges):
        for name in draw(st.lists(st.sampled_from(able(*ranges)), max_size=2, unique=True)):
            settings[name] = draw(st.integers(*ranges[name]))
    return request_for(X, y, settings, **rest)
