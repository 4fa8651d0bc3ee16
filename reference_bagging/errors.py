"""The errors that mean "your input, not our code", and the commonest checks that raise them."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from reprlib import repr as brief
from typing import Any


class InputError(ValueError):
    """Data, a setting or a file that cannot be used as it is."""


class NotAvailableError(InputError, AttributeError):
    """A result that this model does not have: it is not fitted, or was fitted without it."""


class ParameterError(InputError):
    """A setting that cannot be used. The command line swaps `name` for its option's name."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name, self.problem = name, problem

    def __str__(self) -> str:
        return f"{self.name} {self.problem}"


class OobWarning(UserWarning):
    """The OOB figures of a fit describe only a part of the table."""


class WorkerError(RuntimeError):
    """A worker process ended before its trees were grown."""


def is_integer(value: Any) -> bool:
    """An int or one of NumPy's, but not True or False."""
    return hasattr(value, "__index__") and not isinstance(value, bool)


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """A whole number within its range."""
    if not is_integer(value) or value < least or (most is not None and value > most):
        span = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ParameterError(name, f"must be a whole number, {span}; it is {brief(value)}")
    return int(value)


def one_of(name: str, value: Any, allowed: Sequence[Any]) -> Any:
    """A value from a short list."""
    if value not in allowed:
        raise ParameterError(name, f"must be one of {list(allowed)}; it is {brief(value)}")
    return value


def between(name: str, value: Any, least: float, most: float) -> Any:
    """A finite number within its range."""
    if not hasattr(value, "as_integer_ratio") or not least <= value <= most or abs(value) == inf:
        span = "" if least == -inf else f" from {least} " + ("up" if most == inf else f"to {most}")
        raise ParameterError(name, f"must be a finite number{span}; it is {brief(value)}")
    return value
