"""What a request and a reply mean. spec/guide/conformance.md is the reference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...formats.fields import Field
from ..conventions import Conventions, read_conventions
from ..dump import FORMAT, LIMITS, VERSION, Dump, read_dump

PROTOCOL = 1
CAPABILITIES = [
    *["squared_error", "gini", "entropy", "hard", "soft", *LIMITS, "missing", "categories"],
    *["bags", "bootstrap", "probabilities", "oob", "importance", "seeded"],
]
Json = dict[str, Any]


class LostError(Exception):
    """The implementation crashed, hung, or said something that is not a reply."""


@dataclass(frozen=True)
class Implementation:
    """Something that fits forests on request."""

    library: str
    conventions: Conventions
    capabilities: list[str]
    ask: Callable[[Json], Any]


def introduced(greeting: Any, ask: Callable[[Json], Any]) -> Implementation:
    """An implementation, from its answer to "hello"."""
    field = Field(greeting, "the reply to hello")
    field["protocol"].one_of([PROTOCOL])
    capabilities = [own.one_of(CAPABILITIES) for own in field["capabilities"].items()]
    conventions = read_conventions(field["conventions"].value)
    return Implementation(field["library"].text(), conventions, capabilities, ask)


def as_text(value: Any) -> Any:
    """Every double as its shortest exact decimal, in quotes, so that no parser can round it."""
    if isinstance(value, float):
        return repr(value).replace("inf", "Infinity")
    if isinstance(value, dict):
        return {key: as_text(item) for key, item in value.items()}
    return [as_text(item) for item in value] if isinstance(value, (list, tuple)) else value


def request_for(X: list[list[Any]], y: list[Any], settings: Json, **rest: Any) -> Json:
    """A fit request. Text cells become level numbers; a class is its number already."""
    levels = [
        sorted({x for x in own if isinstance(x, str)}) or None
        for own in zip(*X, *rest.get("X_new", ()))
    ]
    classes = 0 if settings["criterion"] == "squared_error" else max(y) + 1

    def numbers(rows: list[list[Any]]) -> Any:
        return [
            [
                None if x is None else own.index(x) if own else float(x)
                for x, own in zip(row, levels)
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


def table_of(request: Json, name: str = "X") -> list[list[Any]]:
    """A request's rows as Python users write them: numbers, text and None."""
    return [
        [
            None if x is None else own[int(x)] if own else float(x)
            for x, own in zip(row, request["levels"])
        ]
        for row in request[name]
    ]


def targets_of(request: Json) -> list[Any]:
    """A request's targets."""
    return list(map(int if request["classes"] else float, request["y"]))


def dump_from(request: Json, reply: Any, implementation: Implementation) -> Dump:
    """The request and its reply, put together as a dump."""
    field, drawn = Field(reply, "reply"), request["bags"] is None
    settings = {name: value for name, value in request["settings"].items() if name != "tie_break"}
    document = {
        "format": FORMAT,
        "version": VERSION,
        "library": implementation.library,
        "conventions": implementation.conventions,
        "settings": {"sampling": "bootstrap" if drawn else "given", **settings},
        "X": request["X"],
        "y": request["y"],
        "bags": field["bags"].listing(request["trees"]) if drawn else request["bags"],
        "tree_features": field["tree_features"].value,
        "forest": {
            "levels": request["levels"],
            "classes": list(range(request["classes"])) or None,
            "voting": request["voting"],
            "trees": field["trees"].listing(request["trees"]),
        },
        "claims": {**field["claims"].mapping(), "X": request["X_new"]},
    }
    try:
        return read_dump(document, "reply")
    except InputError as error:  # a reply holds its trees itself
        raise InputError(str(error).replace("reply.forest.", "reply.")) from None
