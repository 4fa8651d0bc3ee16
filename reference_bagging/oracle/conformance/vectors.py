"""Conformance vectors: reading them, and saving a failure as one."""

from __future__ import annotations

import os
from binascii import crc32
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path as FilePath

from ...errors import InputError
from ...formats.fields import Field
from ...formats.files import Path, parse_json, read_bounded, to_json, write_whole
from ..conventions import CHOICES
from .answers import ANSWERS, CLAIM_NEEDS
from .requests import Json, needs_of, read_request

LEVELS = ["mathematics", "conventions"]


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
        request = read_request(vector["input"])
        vector["input"].value.update(trees=request.n_trees, classes=request.table.n_classes)
        vector["input"].value.setdefault("bags", None)
        yield vector.value


def vector_for(request: Json, expected: Json) -> Json:
    """A vector without its labels. A seeded request is held to the bit."""
    needs = needs_of(request)
    claimed = [need for name, need in CLAIM_NEEDS.items() if need and name in expected]
    return {
        "level": "conventions" if "seeded" in needs else "mathematics",
        "needs": list(dict.fromkeys(needs + claimed)),
        "assumes": [],
        "input": request,
        "expected": expected,
    }


def save_failure(path: Path, request: Json, equation: str, problem: str, expected: Json) -> None:
    """Add a vector that fails until the fault is mended."""
    name = f"found/{crc32(to_json(request).encode()):08x}"
    found = {"id": name, "equation": equation, "hunts": problem, **vector_for(request, expected)}
    earlier = read_vectors(path) if os.path.exists(path) else []
    if name not in [vector["id"] for vector in earlier]:
        write_whole(path, "".join(to_json(vector) + "\n" for vector in [*earlier, found]))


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
