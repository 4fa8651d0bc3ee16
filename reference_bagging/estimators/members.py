"""Fits one member to its bag, here or in another process."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core.bootstrap import bag_of
from ..core.randomness import FEATURES, LEARNER, key_for
from ..core.rules import Rules
from ..core.table import Table
from ..engine import api as engine
from ..record import Bags, answers_of
from ..tables.columns import Columns
from .foreign import ForeignLearner, fitted_copy


class Job(NamedTuple):
    """Everything needed to fit any member."""

    columns: Columns
    classes: tuple[Any, ...] | None
    table: Table
    bags: Bags
    voting: str
    with_oob: bool
    learner: Any  # the Rules of our own trees, or another library's model to copy
    prepared: engine.Prepared | None  # for our own trees


class Member(NamedTuple):
    """A fitted member, and its answers for the rows that it did not see."""

    fitted: engine.PackedTree | ForeignLearner
    unseen: Sequence[int]
    answers: Sequence[engine.Answer]


def fit_member(job: Job, number: int) -> Member:
    """Member number `number`, which depends on no other."""
    X, seed = job.table.X, job.bags.seed
    sample = job.bags.sample(number)
    bag = bag_of(sample, len(X))
    unseen = job.bags.unseen(bag) if job.with_oob else []
    rows = [X[row] for row in unseen]
    if job.prepared is not None and isinstance(job.learner, Rules):
        del sample  # on a long table it takes megabytes, and a tree needs only the bag
        tree = engine.grow(job.prepared, bag, job.learner, key_for(seed, FEATURES, number))
        return Member(tree, unseen, engine.answers(tree, rows, job.voting))
    drawn = Table([X[row] for row in sample], [job.table.y[row] for row in sample])
    learner_seed = key_for(seed, LEARNER, number) >> 33
    learner = fitted_copy(job.learner, drawn, job.columns, job.classes, learner_seed)
    return Member(learner, unseen, answers_of(learner.leaves(rows, job.voting), job.voting))
