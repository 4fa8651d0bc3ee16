"""Conformance vectors: reading them, saving a failure as one, and judging a reply by one."""

from __future__ import annotations

import os
from binascii import crc32
from collections.abc import Iterator
from importlib.resources import files
from math import isfinite
from pathlib import Path as FilePath
from typing import Any

from ...engine.tree import Branch, path_of
from ...errors import InputError
from ...estimators.inputs import MOST_CLASSES
from ...formats.fields import Field
from ...formats.files import Path, parse_json, read_bounded, to_json, write_whole
from ...formats.forest import tree_to_json
from ..auditing import as_they_see_it, audit
from ..checks.nodes import OFFSET_ALLOWANCE
from ..conventions import CHOICES
from ..dump import CLAIMS, Dump
from ..findings import largest_finite
from .protocol import Json, as_text, table_of, targets_of

LEVELS = ["mathematics", "conventions"]
ANSWERS = [*CLAIMS[2:], "root", "threshold", "leaves", "bags", "trees", "audit"]


def bundled_vectors() -> list[Json]:
    """The frozen vectors: inside an installed package, or in spec/ of a checkout."""
    folder = files("reference_bagging.oracle") / "frozen"
    if not folder.is_dir():
        folder = FilePath(__file__).parents[3] / "spec" / "vectors"
    texts = [(folder / f"{level}.jsonl").read_bytes() for level in LEVELS]
    return [vector for level, text in zip(LEVELS, texts) for vector in parse_vectors(text, level)]


def read_vectors(path: Path) -> list[Json]:
    """The vectors in one file."""
    return list(parse_vectors(read_bounded(path), os.fspath(path)))


def parse_vectors(text: bytes, source: str) -> Iterator[Json]:
    """One vector a line, checked for form."""
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        place = f"{source}, line {number}: vector"
        vector = Field(parse_json(line, place), place)
        vector["id"].text(), vector["hunts"].text(), vector["needs"].texts()
        vector["level"].one_of(LEVELS)
        for name in vector["assumes"].items():
            name.one_of(list(CHOICES))
        for answer in vector["expected"].mapping(ANSWERS) or ["audit"]:
            vector["expected"][answer].listing()
        request = vector["input"]
        request["settings"].mapping(), request["voting"].text()
        request.value.update(
            trees=request["trees"].whole(1), classes=request["classes"].whole(0, MOST_CLASSES)
        )
        try:
            table_of(request.value), table_of(request.value, "X_new"), targets_of(request.value)
            request.value["bags"]
        except (LookupError, TypeError, ValueError, OverflowError):
            raise request.error("is not a fit request") from None
        yield vector.value


def needs_of(request: Json) -> list[str]:
    """The capabilities that a request calls for."""
    settings, rows = request["settings"], request["X"] + request["X_new"]
    needs = {
        settings["criterion"]: True,
        request["voting"]: request["classes"],
        "missing": any(None in row for row in rows),
        "categories": any(request["levels"]),
        "bags": request["bags"] not in (None, [[1] * len(request["y"])]),
        "bootstrap": request["bags"] is None,
        **{name: True for name in settings if name.startswith(("max_", "min_"))},
    }
    return [name for name, needed in needs.items() if needed]


def save_failure(path: Path, request: Json, equation: str, problem: str) -> None:
    """Add a vector that passes once the audit finds no fault in the reply to this request."""
    vector = {
        "id": f"found/{crc32(to_json(request).encode()):08x}",
        "level": "mathematics",
        "equation": equation,
        "hunts": problem,
        "needs": needs_of(request),
        "assumes": [],
        "input": request,
        "expected": {"audit": ["no fault"]},
    }
    earlier = read_vectors(path) if os.path.exists(path) else []
    if vector["id"] not in [own["id"] for own in earlier]:
        write_whole(path, "".join(to_json(own) + "\n" for own in [*earlier, vector]))


def answer_in(dump: Dump, name: str, tolerance: float) -> Any:
    """The part of a reply that a vector asks about."""
    tree = dump.forest.trees[0]
    root = tree[0] if isinstance(tree[0], Branch) else None
    if name == "audit":
        faults = audit(dump, tolerance=tolerance).faults
        return f"[{faults[0].equation}] {faults[0].problem}: {faults[0]}" if faults else "no fault"
    if name == "root" and root:
        seen = as_they_see_it(dump)
        drawn = [row for row, count in enumerate(dump.bags[0]) if count]
        left = [row for row in drawn if path_of(seen.forest.trees[0], seen.X[row])[1] == root.left]
        if dump.forest.levels[root.cut.feature] and drawn[0] not in left:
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
        if not any(agrees(found, own, allowance) for own in permitted):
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
    for inner, own, right in parts:
        if not agrees(own, right, allowance):
            return first_difference(inner, own, right, allowance)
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


def read_known_failures(path: Path, vectors: list[Json]) -> set[str]:
    """Ids, one a line; # starts a comment. An id that names no vector is an error."""
    ids, known = {vector["id"] for vector in vectors}, set()
    for number, line in enumerate(
        read_bounded(path).decode("utf-8-sig", "replace").splitlines(), 1
    ):
        if name := line.partition("#")[0].strip():
            if name not in ids:
                raise InputError(f"{os.fspath(path)}, line {number}: there is no vector {name!r}")
            known.add(name)
    return known
