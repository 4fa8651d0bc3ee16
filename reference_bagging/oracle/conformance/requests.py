"""Fit requests: writing one, reading one, and the capabilities that it calls for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm, nan
from typing import Any

from ...core.bag_plans import BagPlan
from ...core.bootstrap import Bag
from ...core.rules import Rules
from ...core.table import Row, Table
from ...formats.fields import Field
from ...tables.targets import MOST_CLASSES
from ...tables.training import MOST_DRAWS
from ..reading import LIMITS

Json = dict[str, Any]
PLAN_FIELDS = ["weights", "stratify", "groups"]  # each is also the name of its capability


@dataclass(frozen=True)
class Request:
    """A fit request in core's terms."""

    table: Table
    X_new: list[Row]
    rules: Rules
    voting: str
    seed: int
    n_trees: int
    bags: Sequence[Bag] | BagPlan
    counted: list[int]  # the rows that OOB figures are about: all but those of weight zero


def as_text(value: Any) -> Any:
    """Every double as its shortest exact decimal, in quotes, so that no parser can round it."""
    if isinstance(value, float):
        return repr(value).replace("inf", "Infinity")
    if isinstance(value, dict):
        return {key: as_text(item) for key, item in value.items()}
    return [as_text(item) for item in value] if isinstance(value, (list, tuple)) else value


def request_for(X: list[list[Any]], y: list[Any], settings: Json, **rest: Any) -> Json:
    """A fit request. Text cells become level numbers; a class is its number already."""
    levels = rest.get("levels") or [
        sorted({x for x in column if isinstance(x, str)}) or None
        for column in zip(*X, *rest.get("X_new", ()))
    ]
    classes = 0 if settings["criterion"] == "squared_error" else max(y) + 1

    def numbers(rows: list[list[Any]]) -> Any:
        return [
            [
                None if x is None else names.index(x) if names else float(x)
                for x, names in zip(row, levels)
            ]
            for row in rows
        ]

    request = {
        "X": numbers(X),
        "y": y if classes else list(map(float, y)),
        "levels": levels,
        "classes": classes,
        "settings": settings,
        "voting": "hard" if classes else "mean",
        "bags": [[1] * len(y)],
        "trees": len(rest.get("bags") or [0]),
        "seed": "0",
        **rest,
        "X_new": numbers(rest.get("X_new", X)),
    }
    return dict(as_text(request))


def numbered(names: Sequence[Any]) -> list[int]:
    """Each row's group, as a number from 0 in order of first appearance."""
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(name, len(numbers)) for name in names]


def table_of(request: Json, name: str = "X") -> list[list[Any]]:
    """A request's rows as Python users write them: numbers, text and None."""
    return [
        [
            None if x is None else names[int(x)] if names else float(x)
            for x, names in zip(row, request["levels"])
        ]
        for row in request[name]
    ]


def targets_of(request: Json) -> list[Any]:
    """A request's targets."""
    return list(map(int if request["classes"] else float, request["y"]))


def needs_of(request: Json) -> list[str]:
    """The capabilities that a request calls for."""
    settings, rows = request["settings"], request["X"] + request["X_new"]
    absent_levels = any(
        names and len(set(column) - {None}) < len(names)
        for names, column in zip(request["levels"], zip(*request["X"]))
    )
    needs = {
        settings["criterion"]: True,
        request["voting"]: request["classes"],
        "missing": any(None in row for row in rows),
        "categories": any(request["levels"]),
        "absent": absent_levels or len(set(request["y"])) < request["classes"],
        "bags": request["bags"] not in (None, [[1] * len(request["y"])]),
        "bootstrap": request["bags"] is None,
        **{name: request.get(name) for name in PLAN_FIELDS},
        **{name: True for name in settings if name in [*LIMITS, "many_levels"]},
        "seeded": "tie_break" in settings,
    }
    return [name for name, needed in needs.items() if needed]


def read_request(request: Field) -> Request:
    """A request, or an InputError that names the first thing wrong with it."""
    levels = [column.optional(Field.texts) for column in request["levels"].items()]
    X = read_rows(request["X"], levels)
    if not X or not levels:
        raise request["X"].error("needs at least one row and one feature")
    n_classes, n_trees = request["classes"].whole(0, MOST_CLASSES), request["trees"].whole(1)
    y = [
        target.whole(0, n_classes - 1) if n_classes else target.finite()
        for target in request["y"].items(len(X))
    ]
    table = Table(X, y, n_classes, frozenset(j for j, names in enumerate(levels) if names))
    given = request["bags"].optional(
        lambda bags: [read_bag(bag, len(X)) for bag in bags.items(n_trees)]
    )
    weights = request["weights"].optional(lambda field: read_weights(field, len(X)))
    if given and any(request[name].value for name in PLAN_FIELDS):
        raise request["bags"].error(f"must be null, to be drawn by {' or '.join(PLAN_FIELDS)}")
    return Request(
        table,
        read_rows(request["X_new"], levels),
        read_rules(request["settings"], table),
        request["voting"].one_of(["hard", "soft"] if n_classes else ["mean"]),
        request["seed"].default(0).whole(),
        n_trees,
        given or read_plan(request, table, weights),
        [row for row in range(len(X)) if not weights or weights[row]],
    )


def read_rows(rows: Field, levels: list[list[str] | None]) -> list[Row]:
    """A category stays its level's number, and null becomes NaN."""

    def number(cell: Field, names: list[str] | None) -> float:
        if cell.value is None:
            return nan
        return float(cell.whole(0, len(names) - 1)) if names else cell.finite()

    return [list(map(number, row.items(len(levels)), levels)) for row in rows.items()]


def read_bag(bag: Field, n_rows: int) -> Bag:
    """A count for each row."""
    counts = bag.wholes(n_rows, 0, MOST_DRAWS)
    if not any(counts):
        raise bag.error("draws no row")
    return counts


def read_rules(settings: Field, table: Table) -> Rules:
    """Without `many_levels`, a request means plain CART."""
    settings.mapping([*LIMITS, "criterion", "tie_break", "many_levels", "sampling", "draws"])
    limits: dict[str, Any] = {
        name: settings[name].whole(least, len(table.X[0]) if name == "max_features" else 2**63)
        for name, least in LIMITS.items()
        if settings[name].value is not None
    }
    return Rules(
        settings["criterion"].one_of(["gini", "entropy"] if table.n_classes else ["squared_error"]),
        tie_break=settings["tie_break"].default("random").one_of(["random", "first"]),
        many_levels=settings["many_levels"].default("subsets").one_of(["subsets", "auto"]),
        **limits,
    )


def read_plan(request: Field, table: Table, weights: list[int] | None) -> BagPlan:
    """How the bags are to be drawn."""
    n_rows, settings = len(table.y), request["settings"]
    groups = request["groups"].optional(lambda field: numbered(field.wholes(n_rows, 0, n_rows)))
    unit_of = groups or range(n_rows)
    n_units = max(unit_of) + 1

    def by_unit(values: Sequence[int], field: Field) -> list[int]:
        shared = dict(zip(unit_of, values))
        if any(shared[unit] != value for unit, value in zip(unit_of, values)):
            raise field.error("must be the same for all the rows of a group")
        return [shared[unit] for unit in range(n_units)]

    sampling = settings["sampling"].default("bootstrap").one_of(["bootstrap", "subsample"])
    replace = sampling == "bootstrap"
    n_draws = settings["draws"].default(n_units).whole(1, MOST_DRAWS if replace else n_units)
    if weights:
        if not replace:
            raise request["weights"].error('need "sampling": "bootstrap"')
        weights = by_unit(weights, request["weights"])
    strata = None
    if request["stratify"].default(False).one_of([False, True]):
        if not table.n_classes:
            raise request["stratify"].error("needs classes")
        strata = by_unit(list(map(int, table.y)), request["y"])
    return BagPlan(n_units, n_draws, replace, weights, strata, groups)


def read_weights(field: Field, n_rows: int) -> list[int]:
    """Whole numbers in exactly the proportions of the given doubles."""
    weights = [Fraction(weight.finite()) for weight in field.items(n_rows)]
    if min(weights) < 0 or not any(weights):
        raise field.wrong("numbers from 0 up, and not all 0")
    scale = lcm(*(weight.denominator for weight in weights))
    return [int(weight * scale) for weight in weights]
