"""The protocol's other end. `python -m reference_bagging.oracle.serve` speaks for this package."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from ..errors import InputError
from ..formats.fields import Field
from ..formats.files import parse_json, to_json
from .conformance.protocol import CAPABILITIES, PROTOCOL
from .conformance.reference import reference_reply
from .conformance.requests import Json


def serve(
    fit: Callable[[Json], Json], library: str, capabilities: list[str], conventions: Any = None
) -> None:
    """Answer requests until standard input closes. What `fit` prints goes to standard error."""
    greeting = {
        "protocol": PROTOCOL,
        "library": library,
        "capabilities": capabilities,
        "conventions": conventions,
    }
    for line in filter(bytes.strip, sys.stdin.buffer):
        reply: Json = {"id": None}
        try:
            request = Field(parse_json(line, "the request"), "request")
            reply["id"] = request["id"].value
            with redirect_stdout(sys.stderr):
                fitting = request["op"].one_of(["hello", "fit"]) == "fit"
                reply.update(fit(request.value) if fitting else greeting)
        except Exception as error:
            reply["error"] = str(error) if isinstance(error, InputError) else repr(error)
        print(to_json(reply), flush=True)


if __name__ == "__main__":
    serve(reference_reply, "reference_bagging", CAPABILITIES)
