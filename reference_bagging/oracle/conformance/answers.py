"""Whether a reply gives the answers that a vector permits and, if not, where it departs."""

from __future__ import annotations

from math import isfinite
from typing import Any

from ...core.tree import Branch, path_of
from ...formats.fields import Field
from ...formats.files import to_json
from ...formats.forest import tree_to_json
from ..auditing import audit
from ..checks.grounds import OFFSET_ALLOWANCE
from ..dump import Dump, as_they_see_it
from ..findings import largest_finite
from .requests import Json, as_text

# Each claim that a vector may ask about, with the capability that promises it.
CLAIM_NEEDS = {
    "predictions": None,
    "probabilities": "probabilities",
    "oob_predictions": "oob",
    "oob_error": "oob",
    "explained": "seeded",
    "impurity_importance": "importance",
    "permutation_importance": "seeded",
}
ANSWERS = [*CLAIM_NEEDS, "test_error", "root", "threshold", "leaves", "bags", "trees", "audit"]
NO_FAULT = {"audit": ["no fault"]}


def answer_in(dump: Dump, name: str, tolerance: float) -> Any:
    """The part of a reply that a vector asks about."""
    tree = dump.members[0].tree
    root = tree[0] if isinstance(tree[0], Branch) else None
    if name == "audit":
        faults = audit(dump, tolerance=tolerance).faults
        return f"[{faults[0].equation}] {faults[0]}" if faults else "no fault"
    if name == "root" and root:
        seen = as_they_see_it(dump)
        drawn = [row for row, count in enumerate(dump.bags[0]) if count]
        left = [row for row in drawn if path_of(seen.members[0].tree, seen.X[row])[1] == root.left]
        if dump.levels[root.cut.feature] and drawn[0] not in left:
            left = sorted(set(drawn) - set(left))  # a category's two sides have no order
        return {"feature": root.cut.feature, "left": left}
    if name == "trees":
        return list(map(tree_to_json, dump.forest.trees))
    others = {
        "threshold": root and getattr(root.cut, "threshold", None),
        "leaves": len(tree) // 2 + 1,
        "bags": dump.bags,
    }
    return others.get(name, dump.claims.get(name))


def agrees(found: Any, expected: Any, allowance: float) -> bool:
    """Whether an answer is a permitted one; `expected` has its doubles as text."""
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(
            agrees(found.get(key), item, allowance) for key, item in expected.items()
        )
    if isinstance(expected, list) and found is None:  # what is all undefined need not be claimed
        return set(map(type, expected)) == {type(None)}
    if isinstance(expected, list):
        return (
            isinstance(found, list)
            and len(found) == len(expected)
            and all(agrees(a, b, allowance) for a, b in zip(found, expected))
        )
    if isinstance(found, float) and isinstance(expected, str):
        right = Field(expected, "an expected value").number()
        return found == right or (isfinite(right) and abs(found - right) <= allowance)
    return bool(found == expected or (expected is None and found != found))


def mismatch(vector: Json, dump: Dump, tolerance: float) -> str | None:
    """What is wrong with a reply, or None. Our conventions are held to the bit."""
    for name, permitted in vector["expected"].items():
        found = answer_in(dump, name, tolerance)
        allowance = tolerance * scale_of(name, found, dump)
        if vector["level"] == "conventions" or not isfinite(allowance):
            allowance = 0
        if not any(agrees(found, answer, allowance) for answer in permitted):
            if name == "audit":
                return str(found)
            if len(permitted) == 1:
                return first_difference(name, found, permitted[0], allowance)
            choices = " or ".join(map(shortened, permitted[:4]))
            return f"{name}: found {shortened(as_text(found))}; permitted {choices}"
    return None


def first_difference(place: str, found: Any, expected: Any, allowance: float) -> str:
    """The smallest part of an answer that is wrong, with its place."""
    parts: list[tuple[str, Any, Any]] = []
    if isinstance(found, dict) and isinstance(expected, dict) and place != "root":
        parts = [(f"{place}.{key}", found.get(key), item) for key, item in expected.items()]
    elif isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        parts = [(f"{place}[{k}]", *pair) for k, pair in enumerate(zip(found, expected))]
    for inner, part, right in parts:
        if not agrees(part, right, allowance):
            return first_difference(inner, part, right, allowance)
    if isinstance(expected, int) and isinstance(found, float) and found.is_integer():
        found = int(found)  # a class number
    return f"{place}: found {shortened(as_text(found))}; permitted {shortened(expected)}"


def shortened(answer: Any) -> str:
    """An answer on one line."""
    text = to_json(answer).replace('"', "")
    return text if len(text) < 200 else f"{text[:200]}..."


def scale_of(name: str, found: Any, dump: Dump) -> float:
    """The size against which rounding in an answer is judged."""
    if name == "probabilities":
        return 1.0
    if name.endswith("predictions"):
        return max(max(dump.y) - min(dump.y), OFFSET_ALLOWANCE * largest_finite(dump.y))
    values = found if isinstance(found, list) else [found]
    return largest_finite(value for value in values if isinstance(value, float))
