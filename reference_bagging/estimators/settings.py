"""Parameters, checked and resolved against the size of the table."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from math import isqrt
from typing import Any

from ..engine.cuts import Rules
from ..errors import InputError, one_of, whole_number

MOST_MEMBERS = 1_000_000


def whole_or_none(name: str, value: Any, least: int) -> int | None:
    """An optional limit."""
    return None if value is None else whole_number(name, value, least)


def share(name: str, value: float) -> float:
    """A fraction above 0 and up to 1."""
    if not 0 < value <= 1:
        raise InputError(f"{name} as a fraction must be above 0 and at most 1; it is {value!r}")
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
        return max(1, rules[one_of("max_features", max_features, list(rules))])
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


@dataclass(eq=False, repr=False)
class TreeSettings:
    """The parameters of one tree. None for `criterion` or `tie_break` means the usual choice."""

    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = None
    tie_break: str | None = None

    def _rules(self, p: int, classifying: bool, usual_tie_break: str) -> Rules:
        criteria = ["gini", "entropy"] if classifying else ["squared_error"]
        criterion = criteria[0] if self.criterion is None else self.criterion
        tie_break = usual_tie_break if self.tie_break is None else self.tie_break
        return Rules(
            one_of("criterion", criterion, criteria),
            whole_or_none("max_depth", self.max_depth, 0),
            whole_number("min_samples_split", self.min_samples_split, 2),
            whole_number("min_samples_leaf", self.min_samples_leaf, 1),
            whole_or_none("max_leaf_nodes", self.max_leaf_nodes, 1),
            features_per_node(self.max_features, p),
            one_of("tie_break", tie_break, ["first", "random"]),
        )


def settings_of(rules: Rules) -> dict[str, Any]:
    """The parameters that give these rules."""
    return {field.name: getattr(rules, field.name) for field in fields(TreeSettings)}
