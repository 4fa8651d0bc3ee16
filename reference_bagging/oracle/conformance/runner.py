"""Runs vectors against an implementation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from ...errors import InputError
from ..conventions import PRECISIONS, Conventions
from .answers import NO_FAULT, mismatch
from .protocol import Implementation, LostError, dump_from
from .requests import Json, targets_of

MOST_LOSSES_IN_A_ROW = 5
LARGEST_FLOAT32 = 3.4e38
OUTCOMES = ["pass", "fail", "error", "skip"]


@dataclass(frozen=True)
class Result:
    """One vector's outcome. `known` says that the known-failures file lists it."""

    id: str
    outcome: str
    detail: str
    hunts: str
    known: bool

    @property
    def unexpected(self) -> bool:
        """A new failure, or a listed one that no longer fails."""
        return self.known != (self.outcome in ("fail", "error"))


def needs_the_audit(conventions: Conventions) -> bool:
    """Whether right answers may differ from a vector's in ways that it cannot list."""
    rounds = [getattr(conventions, name) for name in PRECISIONS if name != "x_precision"]
    tries_fewer = conventions.threshold in ("bin edge", "random")
    return "float32" in rounds or tries_fewer or conventions.level_subsets == "sampled"


def attempt(vector: Json, implementation: Implementation, tolerance: float) -> tuple[str, str]:
    """The outcome and its reason. LostError passes through."""
    if lacking := [need for need in vector["needs"] if need not in implementation.capabilities]:
        return "skip", f"needs {lacking[0]}"
    for name in vector["assumes"]:
        if getattr(implementation.conventions, name) != (ours := getattr(Conventions(), name)):
            return "skip", f"assumes {name} is {ours}"
    if vector["level"] == "mathematics" and needs_the_audit(implementation.conventions):
        if max(map(abs, targets_of(vector["input"]))) > LARGEST_FLOAT32:
            return "skip", "has targets that are too large for float32"
        vector = {**vector, "expected": NO_FAULT}
    reply = implementation.ask(vector["input"])
    for outcome in "skip", "error":
        if outcome in reply:
            return outcome, f"it said: {str(reply[outcome])[:300]}"
    try:
        problem = mismatch(vector, dump_from(vector["input"], reply, implementation), tolerance)
    except InputError as error:
        return "error", str(error)
    return ("fail", problem) if problem else ("pass", "")


def run_vectors(
    vectors: Iterable[Json],
    implementation: Implementation,
    tolerance: float,
    known: Collection[str] = (),
) -> list[Result]:
    """Every vector gets a result, even if the implementation keeps crashing."""
    results: list[Result] = []
    losses, answered = 0, None
    for vector in vectors:
        outcome, detail = "error", "not run: the program has stopped answering anything"
        if losses < MOST_LOSSES_IN_A_ROW:
            try:
                outcome, detail = attempt(vector, implementation, tolerance)
                if outcome != "skip":
                    losses, answered = 0, vector
            except LostError as error:
                detail, losses = str(error), losses + 1
            if losses == MOST_LOSSES_IN_A_ROW and answered:  # hard vectors, or a dead program?
                with suppress(LostError):
                    implementation.ask(answered["input"])
                    losses = 0
        results.append(
            Result(vector["id"], outcome, detail, vector["hunts"], vector["id"] in known)
        )
    return results


def tally(results: list[Result]) -> Json:
    """Counts, and the verdict: nothing unexpected, and at least one pass."""
    counts = Counter(result.outcome for result in results)
    ok = counts["pass"] > 0 and not any(result.unexpected for result in results)
    return {"ok": ok, **{outcome: counts[outcome] for outcome in OUTCOMES}}
