"""Hunt for a table on which an implementation is wrong, and shrink it. Needs Hypothesis."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import FlakyFailure, NoSuchExample
from hypothesis.strategies import SearchStrategy

from ..errors import InputError, one_of, whole_number
from ..formats.files import Path
from .auditing import TOLERANCE, audit
from .conformance.answers import CLAIM_NEEDS, NO_FAULT, mismatch
from .conformance.protocol import Implementation, LostError, dump_from
from .conformance.reference import grown_by_engine, reference_reply
from .conformance.requests import PLAN_FIELDS, Json, as_text, table_of, targets_of
from .conformance.vectors import read_vectors, save_failure, vector_for
from .dump import Dump
from .findings import Report
from .strategies import SMALL_ROWS, requests

LARGE_ROWS = 300
MOST_ROWS_SHOWN = 20

# What a seeded port is compared on, causes before effects, and the entry that defines each.
ENTRIES = {
    "bags": "bootstrap",
    "trees": "feature-order",
    "predictions": "bagging",
    "probabilities": "vote-share",
    "oob_predictions": "oob-prediction",
    "oob_error": "oob-error",
    "explained": "explained",
    "impurity_importance": "impurity-importance",
    "permutation_importance": "permutation-importance",
}


@dataclass(frozen=True)
class Failure:
    """A request that went wrong, how, and what a vector should expect of the reply."""

    request: Json
    equation: str
    problem: str
    detail: str
    expected: Json = field(default_factory=NO_FAULT.copy)

    def __str__(self) -> str:
        X, y = table_of(self.request), targets_of(self.request)
        lines = [f"[{self.equation}] {self.problem}", self.detail]
        if len(y) > MOST_ROWS_SHOWN:
            lines.append(f"X is a table of {len(X)} x {len(X[0])}")
        else:
            lines += [f"X = {X}", f"y = {y}"]
            plan = [name for name in PLAN_FIELDS if name in self.request]
            lines += [f"{name} = {self.request[name]}" for name in plan]
        return "\n  ".join(lines)

    def save(self, path: Path) -> None:
        """Add this failure to a file of vectors."""
        save_failure(path, self.request, self.equation, self.problem, self.expected)


Judge = Callable[[Json], "Failure | None"]


def first_fault(request: Json, report: Report) -> Failure | None:
    """A report's first fault."""
    for fault in report.faults:
        return Failure(request, fault.equation, fault.problem, str(fault))
    return None


def first_departure(
    request: Json, dump: Dump, capabilities: list[str], ours: Json
) -> Failure | None:
    """The first part of a seeded port's reply that is not the same as ours, to the bit."""
    answers = {**ours, **ours["claims"]}
    for name, entry in ENTRIES.items():
        if name in answers and CLAIM_NEEDS.get(name) in [None, *capabilities]:
            expected = {name: [as_text(answers[name])]}
            if detail := mismatch(vector_for(request, expected), dump, tolerance=0):
                if name == "bags":
                    entry = bag_entry(request)
                problem = f"the reply passes the audit, but differs from ours in its {name}"
                return Failure(request, entry, problem, detail, expected)
    return None


def bag_entry(request: Json) -> str:
    """The entry of the spec by which this request's bags are drawn."""
    entries = {"groups": "grouped-bag", "stratify": "stratified-bag", "weights": "weighted-bag"}
    plain = request["settings"].get("sampling", "bootstrap")
    return next((entry for name, entry in entries.items() if name in request), str(plain))


def seeded_fault(request: Json, dump: Dump, capabilities: list[str]) -> Failure | None:
    """The engine clears a right reply quickly. Only core, the definition, condemns one."""
    departure = partial(first_departure, request, dump, capabilities)
    failure = departure(reference_reply(request, grown_by_engine))
    failure = failure and departure(reference_reply(request))
    if failure and (fault := first_fault(request, audit(dump))):  # this says why, not just where
        return replace(fault, expected=failure.expected)
    return failure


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
    rows: int = LARGE_ROWS,
) -> tuple[Failure | None, int]:
    """The smallest failure found, if any, and how many replies were judged.

    Replies are audited. A seeded port's are compared with ours instead, and the last tenth of
    its tables have up to `rows` rows.
    """
    capabilities, judged = implementation.capabilities, 0
    seeded = "seeded" in capabilities

    def judge(request: Json) -> Failure | None:
        nonlocal judged
        try:
            reply = implementation.ask(request)
            if "skip" in reply:
                return None
            if "error" in reply:
                return Failure(request, "grow", "the fit fails", str(reply["error"]))
            judged += 1
            dump = dump_from(request, reply, implementation)
            if seeded:
                return seeded_fault(request, dump, capabilities)
            return first_fault(request, audit(dump, tolerance=tolerance))
        except InputError as error:
            return Failure(request, "grow", "the reply is malformed", str(error))
        except LostError as error:
            return Failure(request, "protocol", "the program was lost", str(error))

    extreme = "float32" not in vars(implementation.conventions).values()
    examples, rows = whole_number("examples", examples, 1), whole_number("rows", rows, SMALL_ROWS)
    large = examples // 10 if seeded else 0
    failure = smallest_failure(requests(capabilities, extreme), judge, examples - large, seed)
    if large and not failure:
        failure = smallest_failure(requests(capabilities, extreme, rows), judge, large, seed)
    return failure, judged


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
    if missing:
        capabilities.append("missing")
    if categories:
        capabilities.append("categories")

    def judge(request: Json) -> Failure | None:
        X, y = table_of(request), targets_of(request)
        try:
            fitted = fit(table_of(request), targets_of(request))
        except Exception as error:
            return Failure(request, "grow", "the fit fails", repr(error))
        data = () if isinstance(fitted, dict) and "X" in fitted else (X, y)
        return first_fault(request, audit(fitted, *data, **audit_options))

    vectors = read_vectors(save) if save and os.path.exists(save) else []
    saved = [vector["input"] for vector in vectors]
    replayed = (judge(request) for request in saved if regression != bool(request["classes"]))
    failure = next(filter(None, replayed), None)
    failure = failure or smallest_failure(requests(capabilities, extreme), judge, examples, seed)
    if failure and save:
        failure.save(save)
    if failure:
        raise AssertionError(str(failure))
