"""Hypothesis strategies for the awkward tables that break tree code, and for requests on them.

Needs the `hypothesis` extra. Everything shrinks towards few rows of small whole numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf, nextafter
from random import Random
from typing import Any

from hypothesis import strategies as st

from ..errors import InputError
from .conformance.requests import Json, numbered, request_for

Floats = st.SearchStrategy[float]
Dataset = tuple[list[list[Any]], list[Any], list[list[int]]]  # X, y and some bags
Spelling = Callable[[float], Any]  # turns a number between 0 and 1 into a cell

SMALL_ROWS = 12
LONGEST_CHAIN = 80  # past depth 64, where a node's path outgrows one word
steps = st.integers(0, 5)

NUMBERS: list[Spelling] = [
    lambda u: float(int(3 * u)),
    lambda u: float(int(20 * u)),
    lambda u: float(u > 0.9),
    lambda u: round(6 * u - 3, 1),
    lambda u: 1e9 + int(50 * u),
    lambda u: 100 * u,
]
CATEGORIES: list[Spelling] = [
    lambda u: "abcd"[int(4 * u)],
    lambda u: "abcdefghijk"[int(11 * u)],
    lambda u: "abcdefghijklmnopqrstuvwxyz"[int(26 * u)],
]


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
    max_rows: int = SMALL_ROWS,
    max_features: int = 3,
    missing: bool = False,
    categories: bool = False,
    extreme: bool = True,
    n_bags: int = 0,
) -> Dataset:
    """(X, y, bags). A row is drawn together with its counts, so that both shrink away at once."""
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
    return assembled(rows, task)


def assembled(rows: Sequence[tuple[Any, Any, Any]], task: str) -> Dataset:
    """From each row's cells, target and counts. No class is skipped, and no bag is empty."""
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
def large_datasets(
    draw: st.DrawFn, task: str, max_rows: int, missing: bool, categories: bool, n_bags: int
) -> Dataset:
    """Hypothesis chooses, and shrinks, a recipe: drawing every cell itself would be too slow."""
    n_rows, seed = draw(st.integers(SMALL_ROWS, max_rows)), draw(st.integers(0, 999))
    spellings = st.sampled_from(NUMBERS + CATEGORIES if categories else NUMBERS)
    columns = draw(st.lists(st.tuples(spellings, st.integers(0, 999)), min_size=1, max_size=10))
    hidden = Random(seed)
    causes = [hidden.random() for _ in range(n_rows)]

    def column(spell: Spelling, name: Any, gaps: bool = False) -> list[Any]:
        """Half of the cells follow their row's cause, so the columns are related."""
        rng = Random(f"{seed} {name}")
        cells = []
        for cause in causes:
            cell = spell(rng.choice([cause, rng.random()]))
            cells.append(None if rng.random() < 0.2 and gaps else cell)
        return cells

    X = list(zip(*(column(spell, name, missing) for spell, name in columns)))
    if task != "regression":
        n_classes = draw(st.integers(2, 6))
        y = column(lambda u: int(n_classes * u), "y")
    elif draw(st.integers(0, 9)) < 9:
        y = column(draw(st.sampled_from(NUMBERS)), "y")
    else:  # every cut takes one row off, and all the features tie
        X = [(float(row),) * len(columns) for row in range(min(n_rows, LONGEST_CHAIN))]
        y = [4.0**-row for row in range(len(X))]
    bags = [column(lambda u: int(4 * u * u), f"bag {member}") for member in range(n_bags)]
    return assembled([(X[i], y[i], [bag[i] for bag in bags]) for i in range(len(y))], task)


def bag_plan(
    draw: st.DrawFn, y: list[Any], settings: Json, sometimes: Callable[[str], bool]
) -> Json:
    """The fields of a request, its settings among them, that say how to draw the bags."""
    plan: Json = {"settings": dict(settings)}
    if settings["criterion"] != "squared_error" and sometimes("stratify"):
        plan["stratify"] = True
    unit_of = list(range(len(y)))
    if sometimes("groups"):
        period = draw(st.integers(2, max(2, len(y) // 2)))
        names = [(row % period, label if "stratify" in plan else 0) for row, label in enumerate(y)]
        unit_of = plan["groups"] = numbered(names)
    if sometimes("weights"):
        choices = st.sampled_from([1.0, 0.0, 2.0, 6.0, 0.5, 0.1, 3e9, 1e-30])
        cycle = draw(st.lists(choices, min_size=1, max_size=min(5, max(unit_of) + 1)).filter(any))
        plan["weights"] = [cycle[unit % len(cycle)] for unit in unit_of]
    elif sometimes("seeded"):
        plan["settings"]["sampling"] = "subsample"
    if "sampling" in plan["settings"] or sometimes("seeded"):
        plan["settings"]["draws"] = max(unit_of) + 1 - draw(st.integers(0, max(unit_of)))
    return plan


@st.composite
def requests(
    draw: st.DrawFn, capabilities: Sequence[str], extreme: bool = True, rows: int | None = None
) -> Json:
    """Fit requests within an implementation's capabilities; with `rows`, on large tables."""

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
    if able("seeded") and sometimes("bootstrap"):  # so that its generator is tried more often
        n_bags = 0
    shape = {"missing": sometimes("missing"), "categories": sometimes("categories")}
    if rows:
        X, y, bags = draw(large_datasets(task, rows, n_bags=n_bags, **shape))
    else:
        width = 5 if able("seeded") else 3
        X, y, bags = draw(
            weighted_datasets(task, SMALL_ROWS, width, extreme=extreme, n_bags=n_bags, **shape)
        )
    rest: Json = {"bags": bags} if bags else {}
    if not bags and (able("bootstrap") if rows else sometimes("bootstrap")):
        rest = {"bags": None, "trees": draw(st.integers(1, 3))}
        rest.update(bag_plan(draw, y, settings, sometimes))
        settings = rest.pop("settings")
    if task == "classification":
        rest["voting"] = draw(st.sampled_from(votes))
    ranges = {
        "max_depth": (1, 8 if rows else 3),
        "min_samples_split": (3, 20 if rows else 5),
        "min_samples_leaf": (2, 8 if rows else 3),
        "max_leaf_nodes": (2, 40 if rows else 4),
        "max_features": (1, len(X[0])),
    }
    if able(*ranges):
        for name in draw(st.lists(st.sampled_from(able(*ranges)), max_size=2, unique=True)):
            settings[name] = draw(st.integers(*ranges[name]))
    if shape["categories"] and sometimes("many_levels"):
        settings["many_levels"] = "auto"
    if able("seeded"):
        settings["tie_break"] = draw(st.sampled_from(["random", "first"]))
        rest["seed"] = str(draw(st.integers(0, 2**64 - 1)))
        if sometimes("max_features"):
            settings["max_features"] = draw(st.integers(1, len(X[0])))
    return request_for(X, y, settings, **rest)
