"""Keeps Python's cycle collector from searching, again and again, trees that hold no cycles."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def uncollected(build: Callable[..., T], *arguments: Any) -> T:
    """build(*arguments), with the collector put off until it returns."""
    if not gc.isenabled():
        return build(*arguments)
    gc.disable()
    try:
        return build(*arguments)
    finally:
        gc.enable()
