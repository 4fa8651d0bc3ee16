"""Hunt for a table on which an implementation is wrong, and shrink it. Needs Hypothesis."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import FlakyFailure, NoSuchExample
from hypothesis.strategies import SearchStrategy

from ..errors import InputError, one_of, whole_number
from ..formats.files import Path
from .auditing import TOLERANCE, audit
from .conformance.protocol import Implementation, Json, LostError, dump_from, table_of, targets_of
from .conformance.vectors import read_vectors, save_failure
from .findings import Report
from .strategies import requests


@dataclass(frozen=True)
class Failure:
    """A request that went wrong, and how."""

    request: Json
    equation: str
    problem: str
    detail: str

    def __str__(self) -> str:
        given = {"X": table_of(self.request), "y": targets_of(self.request)}
        lines = [f"[{self.equation}] {self.problem}", self.detail]
        lines += [f"{name} = {value}" for name, value in given.items()]
        return "\n  ".join(lines)


Judge = Callable[[Json], "Failure | None"]


def first_fault(request: Json, report: Report) -> Failure | None:
    """A report's first fault."""
    for fault in report.faults:
        return Failure(request, fault.equation, fault.problem, str(fault))
    return None


def smallest_failure(
    strategy: SearchStrategy[Json], judge: Judge, examples: int, seed: int
) -> Failure | None:
    """Generate until something fails, then let Hypothesis shrink it."""
    failures: list[Failure] = []

    def fails(request: Json) -> bool:
        if failures and failures[-1].equation == "protocol":
            return False  # each further crash or hang could cost a full time limit
        if failure := judge(request):
            failures.append(failure)
        return failure is not None

    limits = settings(
        max_examples=whole_number("examples", examples, 1),
        database=None,
        derandomize=False,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    # The last failure seen is the shrunk one; it stands even if the implementation is erratic.
    with suppress(NoSuchExample, FlakyFailure):
        find(strategy, fails, settings=limits, random=Random(seed))
    return failures[-1] if failures else None


def search(
    implementation: Implementation,
    examples: int = 1000,
    seed: int = 0,
    tolerance: float = TOLERANCE,
) -> tuple[Failure | None, int]:
    """The smallest failure found, if any, and how many replies were audited."""
    audited = 0

    def judge(request: Json) -> Failure | None:
        nonlocal audited
        try:
            reply = implementation.ask(request)
            if "skip" in reply:
                return None
            if "error" in reply:
                return Failure(request, "grow", "the fit fails", str(reply["error"]))
            audited += 1
            return first_fault(
                request, audit(dump_from(request, reply, implementation), tolerance=tolerance)
            )
        except InputError as error:
            return Failure(request, "grow", "the reply is malformed", str(error))
        except LostError as error:
            return Failure(request, "protocol", "the program was lost", str(error))

    extreme = implementation.conventions.x_precision == "float64"
    failure = smallest_failure(
        requests(implementation.capabilities, extreme), judge, examples, seed
    )
    return failure, audited


def assert_correct(
    fit: Callable[[list[list[Any]], list[Any]], Any],
    task: str = "regression",
    *,
    examples: int = 300,
    seed: int = 0,
    save: Path | None = None,
    missing: bool = False,
    categories: bool = False,
    extreme: bool = False,
    **audit_options: Any,
) -> None:
    """Fail, with the smallest table found, unless `fit(X, y)` always passes the audit.

    `fit` returns anything that `audit` takes. A failure is added to the file `save`, whose vectors
    are replayed first on later runs. An exception from `fit` is a failure too.
    """
    __tracebackhide__ = True
    regression = one_of("task", task, ["regression", "classification"]) == "regression"
    capabilities = ["squared_error"] if regression else ["gini", "hard"]
    capabilities += ["missing"] * missing + ["categories"] * categories

    def judge(request: Json) -> Failure | None:
        X, y = table_of(request), targets_of(request)
        try:
            fitted = fit(table_of(request), targets_of(request))
        except Exception as error:
            return Failure(request, "grow", "the fit fails", repr(error))
        data = () if isinstance(fitted, dict) and "X" in fitted else (X, y)
        return first_fault(request, audit(fitted, *data, **audit_options))

    saved = [own["input"] for own in read_vectors(save)] if save and os.path.exists(save) else []
    replayed = (judge(request) for request in saved if regression != bool(request["classes"]))
    failure = next(filter(None, replayed), None)
    failure = failure or smallest_failure(requests(capabilities, extreme), judge, examples, seed)
    if failure and save:
        save_failure(save, failure.request, failure.equation, failure.problem)
    if failure:
        raise AssertionError(str(failure))
