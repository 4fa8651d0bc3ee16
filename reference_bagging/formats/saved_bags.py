"""The part of a saved model that says how to draw its bags again."""

from __future__ import annotations

import re
from typing import Any

from ..core.bag_plans import BagPlan
from ..record import Bags
from ..tables.targets import MOST_CLASSES
from ..tables.training import MOST_DRAWS
from .fields import Field


def bags_to_json(bags: Bags) -> dict[str, Any]:
    """Weights go as hexadecimal text, since they may be far too long for a JSON number."""
    plan = None if bags.plan is None else dict(vars(bags.plan))
    if plan and plan["weights"]:
        plan["weights"] = [f"{weight:x}" for weight in plan["weights"]]
    return {"n_rows": bags.n_rows, "plan": plan, "given": bags.given, "counts": bags.counts}


def read_bags(field: Field, seed: int, n_trees: int) -> Bags:
    """A plan, the user's own bags, a lone tree's counts, or none of those."""
    field.mapping(["n_rows", "plan", "given", "counts"])
    n_rows = field["n_rows"].whole(1, MOST_DRAWS)

    def read_given(given: Field) -> list[list[int]]:
        samples = [rows.wholes(None, 0, n_rows - 1) for rows in given.items(n_trees)]
        if not all(samples):
            raise given.error("has an empty bag")
        return samples

    return Bags(
        seed,
        n_rows,
        field["plan"].optional(lambda plan: read_plan(plan, n_rows)),
        field["given"].optional(read_given),
        field["counts"].optional(lambda counts: counts.wholes(n_rows, 0, MOST_DRAWS)),
    )


def read_plan(field: Field, n_rows: int) -> BagPlan:
    """A plan from which bags can certainly be drawn."""
    field.mapping(["n_units", "n_draws", "replace", "weights", "strata", "groups"])
    n_units = field["n_units"].whole(1 if field["groups"].value else n_rows, n_rows)
    weights = field["weights"].optional(lambda texts: list(map(read_weight, texts.items(n_units))))
    if weights is not None and not any(weights):
        raise field["weights"].error("are all zero")
    return BagPlan(
        n_units,
        field["n_draws"].whole(1, n_units),
        field["replace"].one_of([True] if weights else [False, True]),
        weights,
        field["strata"].optional(lambda strata: strata.wholes(n_units, 0, MOST_CLASSES - 1)),
        field["groups"].optional(lambda groups: groups.wholes(n_rows, 0, n_units - 1)),
    )


def read_weight(field: Field) -> int:
    """One hexadecimal weight."""
    if not re.fullmatch("[0-9a-f]+", field.text()):
        raise field.wrong("a hexadecimal number")
    return int(field.value, 16)
