"""What a greeting and a reply mean. spec/guide/conformance.md is the reference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...formats.fields import Field
from ..conventions import Conventions, read_conventions
from ..dump import Dump
from ..reading import FORMAT, LIMITS, VERSION, read_dump
from .requests import PLAN_FIELDS, Json

PROTOCOL = 1
CAPABILITIES = [
    *["squared_error", "gini", "entropy", "hard", "soft", *LIMITS, "missing", "categories"],
    *["bags", "bootstrap", "probabilities", "oob", "importance", "seeded"],
    *[*PLAN_FIELDS, "many_levels", "absent"],
]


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
    capabilities = [name.one_of(CAPABILITIES) for name in field["capabilities"].items()]
    conventions = read_conventions(field["conventions"].value)
    return Implementation(field["library"].text(), conventions, capabilities, ask)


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
        "weights": request.get("weights"),
        "strata": request["y"] if request.get("stratify") else None,
        "groups": request.get("groups"),
        "tree_features": field["tree_features"].value,
        "bin_edges": field["bin_edges"].value,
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
