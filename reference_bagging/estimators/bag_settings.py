"""Weights, strata, groups and the user's own bags, checked and turned into one plan."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from reprlib import repr as brief
from typing import Any

from ..core.bag_plans import BagPlan
from ..errors import InputError, ParameterError, whole_number
from ..record import Bags
from ..tables.cells import is_missing
from ..tables.objects import as_list, finite_numbers, frame_keys
from ..tables.training import MOST_DRAWS
from .settings import draws_per_bag, seed_from, switch


def ensemble_bags(
    params: Mapping[str, Any],
    y: Sequence[float],
    classes: Sequence[Any],
    samples: Any,
    sample_weight: Any,
    groups: Any,
) -> Bags:
    """The source of an ensemble's bags."""
    seed, replace = seed_from(params["random_state"]), switch("bootstrap", params["bootstrap"])
    weights = row_weights(sample_weight, params.get("class_weight"), y, classes)
    strata = list(map(int, y)) if switch("stratify", params.get("stratify", False)) else None
    if samples is not None:
        if weights or strata or groups is not None:
            raise InputError("samples are finished bags, so they take no weights, strata or groups")
        return Bags(seed, len(y), given=checked_samples(samples, len(y)))
    chances = None if weights is None or len(set(weights)) == 1 else in_proportion(weights)
    if chances and not replace:
        raise ParameterError("bootstrap", "must be True, since weights are chances of being drawn")
    units = None
    if groups is not None:
        labels = one_column(groups, "groups")
        units = group_numbers(labels, len(y))
        chances = chances and for_each_group(chances, labels, "weight")
        strata = strata and for_each_group(strata, labels, "class, since the bags are stratified")
    n_units = max(units) + 1 if units else len(y)
    n_draws = draws_per_bag(params["max_samples"], n_units)
    return Bags(seed, len(y), BagPlan(n_units, n_draws, replace, chances, strata, units))


def lone_tree_bag(
    params: Mapping[str, Any], y: Sequence[float], classes: Sequence[Any], sample_weight: Any
) -> Bags:
    """Every row once, or as often as its weight says."""
    seed = seed_from(params["random_state"])
    weights = row_weights(sample_weight, params.get("class_weight"), y, classes)
    if weights is None:
        return Bags(seed, len(y))
    for row, weight in enumerate(weights):
        if weight.denominator != 1:
            raise InputError(
                f"a lone tree takes weights as counts, but row {row} has the weight "
                f"{float(weight):g}; scale them to whole numbers, or use a forest"
            )
    whole_number("the sum of a lone tree's weights", int(sum(weights)), 1, MOST_DRAWS)
    return Bags(seed, len(y), counts=list(map(int, weights)))


def row_weights(
    sample_weight: Any, class_weight: Any, y: Sequence[float], classes: Sequence[Any]
) -> list[Fraction] | None:
    """Each row's weight times its class's, exactly; None if neither was given."""
    if sample_weight is None and class_weight is None:
        return None
    weights = checked_weights([1] * len(y) if sample_weight is None else sample_weight, len(y))
    if class_weight is not None:
        factors = class_factors(class_weight, y, classes, weights)
        weights = [weight * factors[int(label)] for weight, label in zip(weights, y)]
        if not any(weights):
            raise ParameterError("class_weight", "leaves every row with a weight of zero")
    return weights


def one_column(values: Any, name: str) -> list[Any]:
    """A value for each row, even from a data frame of one column."""
    keys = frame_keys(values) or []
    if len(keys) > 1:
        raise InputError(f"{name} has {len(keys)} columns, but must have one")
    return as_list(values[keys[0]] if keys else values, name)


def checked_weights(sample_weight: Any, n_rows: int) -> list[Fraction]:
    """One weight for each row: none negative, and not all zero."""
    cells = one_column(sample_weight, "sample_weight")
    if len(cells) != n_rows:
        raise InputError(f"X has {n_rows} rows, but sample_weight has {len(cells)} values")
    weights = [checked_weight(f"sample_weight[{row}]", cell) for row, cell in enumerate(cells)]
    if not any(weights):
        raise InputError("every sample_weight is zero; at least one weight must be above zero")
    return weights


def checked_weight(place: str, cell: Any) -> Fraction:
    """One weight, at its exact value."""
    numbers = finite_numbers([cell])
    if numbers is None or numbers[0] < 0:
        raise InputError(f"{place} is {brief(cell)}; a weight must be a finite number from 0 up")
    return Fraction(cell if isinstance(cell, (int, Fraction)) else numbers[0])


def class_factors(
    class_weight: Any, y: Sequence[float], classes: Sequence[Any], weights: list[Fraction]
) -> list[Fraction]:
    """What each class multiplies its rows' weights by. A class that a dict omits keeps them."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = [Fraction(0)] * len(classes)
        for label, weight in zip(y, weights):
            totals[int(label)] += weight
        even = sum(totals) / Fraction(sum(map(bool, totals)))
        return [total and even / total for total in totals]
    if not isinstance(class_weight, Mapping):
        problem = f'must be "balanced" or a dict by class; it is {brief(class_weight)}'
        raise ParameterError("class_weight", problem)
    for label in class_weight:
        if label not in classes:
            problem = f"names {label!r}, which is not one of the classes {brief(list(classes))}"
            raise ParameterError("class_weight", problem)
    return [checked_weight(f"class_weight[{k!r}]", class_weight.get(k, 1)) for k in classes]


def in_proportion(weights: list[Fraction]) -> list[int]:
    """The smallest whole numbers that stand in the same proportion."""
    common = lcm(*{weight.denominator for weight in weights})
    scaled = [weight.numerator * (common // weight.denominator) for weight in weights]
    divisor = gcd(*scaled)
    return [weight // divisor for weight in scaled]


def group_numbers(labels: list[Any], n_rows: int) -> list[int]:
    """Each row's group, numbered in order of first appearance."""
    if len(labels) != n_rows:
        raise InputError(f"X has {n_rows} rows, but groups has {len(labels)} values")
    numbers: dict[Any, int] = {}
    for row, label in enumerate(labels):
        if is_missing(label) or isinstance(label, (list, dict, set)):
            raise InputError(f"groups[{row}] is {brief(label)}; every row needs one group's label")
        numbers.setdefault(label, len(numbers))
    if len(numbers) < 2:
        raise InputError(
            f"every row is in the group {brief(labels[0])}, so all bags would be alike"
        )
    return [numbers[label] for label in labels]


def for_each_group(by_row: list[int], groups: list[Any], what: str) -> list[int]:
    """A value that all the rows of a group must share."""
    first_rows: dict[Any, int] = {}
    for row, group in enumerate(groups):
        first = first_rows.setdefault(group, row)
        if by_row[first] != by_row[row]:
            raise InputError(
                f"the group {brief(group)} is drawn whole, so its rows must have the same {what}"
            )
    return [by_row[row] for row in first_rows.values()]


def checked_samples(samples: Any, n_rows: int) -> list[list[int]]:
    """A user's own bags: for each member, the numbers of the rows it drew."""
    checked = []
    for member, sample in enumerate(as_list(samples, "samples")):
        rows = as_list(sample, f"samples[{member}]")
        if not rows:
            raise InputError(f"samples[{member}] is empty; a member needs at least one row")
        whole_number(f"the length of samples[{member}]", len(rows), 1, MOST_DRAWS)
        name = f"each row number in samples[{member}]"
        checked.append([whole_number(name, row, 0, n_rows - 1) for row in rows])
    if not checked:
        raise InputError("samples is empty; pass one list of row numbers for each member")
    return checked
