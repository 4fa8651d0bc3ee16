"""Hypothesis strategies for the small, awkward tables that break tree code.

Needs the `hypothesis` extra. Everything shrinks towards few rows of small whole numbers.
"""

from __future__ import annotations

from math import inf, nextafter
from typing import Any

from hypothesis import strategies as st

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
def datasets(
    draw: st.DrawFn,
    task: str = "regression",
    max_rows: int = 12,
    max_features: int = 3,
    missing: bool = False,
    categories: bool = False,
    extreme: bool = True,
) -> tuple[list[list[Any]], list[Any]]:
    """(X, y), rich in ties, adjacent doubles, tiny gaps, large offsets and huge values.

    Classes are 0, 1, ... with none skipped. `missing` adds None cells; `categories`, text columns.
    """
    numbers = st.sampled_from(number_kinds(extreme))
    levels = st.sampled_from([st.sampled_from("abcd"), st.sampled_from("abcdefghijklmn")])
    kinds: list[Any] = draw(
        st.lists(numbers | levels if categories else numbers, min_size=1, max_size=max_features)
    )
    cells = [
        st.one_of(kind, kind.map(lambda x: x), st.none()) if missing else kind for kind in kinds
    ]
    target = draw(numbers) if task == "regression" else st.integers(0, draw(st.integers(1, 3)))
    fewest = draw(st.integers(2, max(2, max_rows * 2 // 3)))
    rows = draw(st.lists(st.tuples(*cells, target), min_size=fewest, max_size=max_rows))
    y = [row[-1] for row in rows]
    if task != "regression":
        y = [sorted(set(y)).index(label) for label in y]
    return [list(row[:-1]) for row in rows], y
