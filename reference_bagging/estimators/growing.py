"""Decides how many members to fit, with which m, and in which processes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Optional

from ..analysis import tuning
from ..engine.oob import OobAnswers, oob_curve
from ..errors import InputError, whole_number
from .members import Job, Member
from .settings import MOST_MEMBERS

Progress = Optional[Callable[[int], None]]
Source = Callable[[Job, range], Iterable[tuple[Member, OobAnswers]]]


class Grown(NamedTuple):
    """The members, their OOB answers, and the OOB error after each."""

    members: list[Member]
    unseen: list[OobAnswers]
    curve: list[float | None]


@contextmanager
def member_source(n_jobs: Any, executor: Any) -> Iterator[Source]:
    """Where members are fitted: here, in a pool of our own, or by the user's executor."""
    if executor is None and (n_jobs is None or whole_number("n_jobs", n_jobs, -1, 1024) == 1):
        yield lambda job, members: map(job.fit, members)
        return
    from . import workers  # process code is loaded only by those who ask for it

    count = (
        workers.usable_cores() if n_jobs in (None, -1) else whole_number("n_jobs", n_jobs, 1, 1024)
    )
    if executor is None:
        with workers.process_pool(count) as pool:
            yield partial(workers.fitted_by, pool, count, True)
    elif hasattr(executor, "submit"):
        yield partial(workers.fitted_by, executor, count, False)
    else:
        raise InputError(f"executor must be a concurrent.futures.Executor; it is {executor!r}")


def require_oob(job: Job, name: str) -> None:
    """A setting that the OOB error chooses needs rows that are out of bag."""
    bags = job.bags
    if not job.with_oob or bags.n_rows < 2 or (not bags.replace and bags.n_draws == bags.n_rows):
        raise InputError(f"{name} needs oob_score=True and bags that leave some rows out")


def grow_ensemble(job: Job, n_estimators: Any, source: Source, progress: Progress) -> Grown:
    """Fit a given number of members or, for "auto", as many as flatten the OOB curve."""
    grown, automatic = Grown([], [], []), n_estimators == "auto" and not job.bags.given
    if automatic:
        require_oob(job, "n_estimators 'auto'")
        rounds = [
            range(start, start + tuning.STEP) for start in range(0, tuning.MOST_TREES, tuning.STEP)
        ]
    else:
        rounds = [
            range(
                len(job.bags.given or ())
                or whole_number("n_estimators", n_estimators, 1, MOST_MEMBERS)
            )
        ]

    def arrivals() -> Iterator[OobAnswers]:
        for members in rounds:
            for member, answers in source(job, members):
                grown.members.append(member)
                grown.unseen.append(answers)
                if progress:
                    progress(len(grown.members))
                yield answers
            if automatic and tuning.has_enough_trees(grown.curve):
                return

    for error in oob_curve(job.voting, arrivals(), job.y, len(job.classes or ())):
        grown.curve.append(error)
    return grown


def tuned(
    job: Job, n_estimators: Any, source: Source, progress: Progress
) -> tuple[Job, Grown, dict[int, float]]:
    """The best of one forest for each m, all on the same bags, and every m's OOB error."""
    require_oob(job, "max_features 'tune'")
    errors: dict[int, float] = {}
    for m in tuning.feature_counts_to_try(len(job.columns.levels)):
        trial = job._replace(learner=replace(job.learner, max_features=m))
        grown = grow_ensemble(trial, n_estimators, source, progress)
        if (error := grown.curve[-1]) is None:
            raise InputError("max_features 'tune' needs more members: no row was out of bag")
        errors[m] = error
        if tuning.best_feature_count(errors) == m:
            best = trial, grown
    return *best, errors
