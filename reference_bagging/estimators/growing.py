"""Decides how many members to fit and with which m, and gathers their OOB results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple, Optional

from ..analysis import tuning
from ..core.oob import explained
from ..engine import api as engine
from ..errors import ParameterError, whole_number
from ..record import OobResults
from .members import Job, fit_member
from .settings import MOST_MEMBERS
from .workers import mapped

Progress = Optional[Callable[[int], None]]


class Grown(NamedTuple):
    """The members of one ensemble, with the job that made them."""

    job: Job
    members: tuple[Any, ...]
    tally: engine.OobTally | None


def grow_ensemble(job: Job, params: Mapping[str, Any], progress: Progress) -> Grown:
    """Fit a given number of members or, for "auto", as many as flatten the OOB curve."""
    asked = len(job.bags.given) if job.bags.given else params["n_estimators"]
    automatic = isinstance(asked, str) and asked == "auto"
    if automatic:
        require_oob(job, "n_estimators", "auto")
    most = tuning.MOST_TREES if automatic else whole_number("n_estimators", asked, 1, MOST_MEMBERS)
    step = tuning.STEP if automatic else most
    tally = engine.OobTally(job.table.y, job.table.n_classes, job.voting) if job.with_oob else None
    members = []
    for start in range(0, most, step):
        numbers = range(start, start + step)
        with closing(
            mapped(fit_member, job, numbers, params["n_jobs"], params["executor"])
        ) as done:
            for member in done:
                members.append(member.fitted)
                if tally is not None:
                    tally.add(member.unseen, member.answers)
                if progress:
                    progress(len(members))
                del member  # or its OOB answers would stay while the next one is fitted
        if automatic and tally is not None and tuning.has_enough_trees(tally.curve):
            break
    return Grown(job, tuple(members), tally)


def tuned(
    job: Job, params: Mapping[str, Any], progress: Progress
) -> tuple[Grown, dict[int, float]]:
    """The best of one forest for each m, all on the same bags, and every m's OOB error."""
    require_oob(job, "max_features", "tune")
    errors: dict[int, float] = {}
    for m in tuning.feature_counts_to_try(len(job.columns.columns)):
        trial = job._replace(learner=replace(job.learner, max_features=m))
        grown = grow_ensemble(trial, params, progress)
        error = grown.tally.curve[-1] if grown.tally is not None else None
        if error is None:
            raise ParameterError("max_features", "'tune' needs more members: no row was out of bag")
        errors[m] = error
        if tuning.best_feature_count(errors) == m:
            best = grown
    return best, errors


def require_oob(job: Job, name: str, choice: str) -> None:
    """A setting that the OOB error chooses needs rows that are out of bag."""
    plan = job.bags.plan
    takes_every_row = plan is not None and not plan.replace and plan.n_draws == plan.n_units
    if not job.with_oob or job.bags.n_rows < 2 or takes_every_row:
        raise ParameterError(
            name, f"{choice!r} needs oob_score=True and bags that leave some rows out"
        )


def oob_results(job: Job, tally: engine.OobTally) -> OobResults:
    """The OOB figures of a finished ensemble."""
    y, predicted, curve = job.table.y, tally.predictions(), list(tally.curve)
    pairs = [(truth, guess) for truth, guess in zip(y, predicted) if guess is not None]
    if not job.classes:
        rows = job.bags.counted(range(len(y)))
        score = explained([y[row] for row in rows], [predicted[row] for row in rows])
        residuals = sorted([truth - guess for truth, guess in pairs])
        return OobResults(predicted, curve, score, residuals=residuals)
    confusion: list[dict[int, int]] = [{} for _ in job.classes]
    for (truth, guess), count in sorted(Counter(pairs).items()):
        confusion[int(truth)][int(guess)] = count
    score = sum(truth == guess for truth, guess in pairs) / len(pairs) if pairs else None
    return OobResults(predicted, curve, score, tally.shares(), confusion)
