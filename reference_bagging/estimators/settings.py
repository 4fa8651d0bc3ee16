"""Parameters, checked and resolved against the size of the table."""

from __future__ import annotations

import os
from collections.abc import Mapping
from fractions import Fraction
from math import isqrt
from typing import Any

from ..core.rules import Rules
from ..errors import ParameterError, between, one_of, whole_number

MOST_MEMBERS = 1_000_000


def whole_or_none(name: str, value: Any, least: int) -> int | None:
    """An optional limit."""
    return None if value is None else whole_number(name, value, least)


def share(name: str, value: float) -> float:
    """A fraction above 0 and up to 1."""
    if not 0 < value <= 1:
        raise ParameterError(name, f"as a fraction must be above 0 and at most 1; it is {value!r}")
    return value


def seed_from(random_state: Any) -> int:
    """The seed; None asks for a fresh one."""
    if random_state is None:
        return int.from_bytes(os.urandom(6), "big")
    return whole_number("random_state", random_state, 0, 2**64 - 1)


def features_per_node(max_features: Any, p: int) -> int:
    """m, from a count, a fraction (rounded down), a rule's name, or None for all."""
    if max_features is None:
        return p
    if isinstance(max_features, str):
        rules = {"sqrt": isqrt(p), "third": p // 3, "log2": p.bit_length() - 1}
        if max_features not in rules:
            choices = 'a count, a fraction, "sqrt", "third", "log2", None or, in a forest, "tune"'
            raise ParameterError("max_features", f"must be {choices}; it is {max_features!r}")
        return max(1, rules[max_features])
    if isinstance(max_features, float):
        return max(1, int(share("max_features", max_features) * p))
    return whole_number("max_features", max_features, 1, p)


def draws_per_bag(max_samples: Any, n: int) -> int:
    """The size of a bag, from a count, a fraction (rounded to nearest), or None for n."""
    if max_samples is None:
        return n
    if isinstance(max_samples, float):
        return max(1, round(share("max_samples", max_samples) * n))
    return whole_number("max_samples", max_samples, 1, n)


def rules_from(params: Mapping[str, Any], p: int, classifying: bool, tie_break: str) -> Rules:
    """The rules that some parameters ask for. `tie_break` is the choice if they make none."""
    asked = {**vars(Rules()), "criterion": None, "tie_break": None, **params}
    criteria = ["gini", "entropy"] if classifying else ["squared_error"]
    return Rules(
        one_of("criterion", or_else(asked["criterion"], criteria[0]), criteria),
        whole_or_none("max_depth", asked["max_depth"], 0),
        whole_number("min_samples_split", asked["min_samples_split"], 2),
        whole_number("min_samples_leaf", asked["min_samples_leaf"], 1),
        whole_or_none("max_leaf_nodes", asked["max_leaf_nodes"], 1),
        features_per_node(asked["max_features"], p),
        one_of("tie_break", or_else(asked["tie_break"], tie_break), ["first", "random"]),
        one_of("many_levels", asked["many_levels"], ["auto", "subsets"]),
    )


def or_else(value: Any, usual: str) -> Any:
    """A parameter for which None means the usual choice."""
    return usual if value is None else value


def switch(name: str, value: Any) -> bool:
    """A parameter that is on or off."""
    return bool(one_of(name, value, [True, False]))


def decimal_share(name: str, value: Any) -> Fraction:
    """A share from 0 to 1, as it was typed: 0.9 is nine tenths, not the double nearest to that."""
    return Fraction(str(between(name, value, 0, 1)))
