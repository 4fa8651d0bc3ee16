"""The members of an ensemble: how one gets its bag, is fitted, and is asked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cache, partial
from itertools import repeat
from operator import attrgetter
from reprlib import repr as brief
from typing import Any, NamedTuple, Union

from ..engine import randomness
from ..engine.aggregation import Answer
from ..engine.bagging import member_draws, member_tree
from ..engine.bootstrap import Bag, bag_of
from ..engine.data import Data, Row
from ..engine.exact import as_integers
from ..engine.oob import OobAnswers, oob_rows
from ..engine.routing import answers_reached, doubled, linked
from ..engine.tree import Leaf, Tree
from ..errors import InputError, whole_number
from .collector import uncollected
from .inputs import MOST_DRAWS, Columns, as_list, finite_numbers


class Bags(NamedTuple):
    """Where bags come from. Only a user's own are stored; the rest are redrawn from the seed."""

    seed: int
    n_rows: int
    n_draws: int
    replace: bool
    given: list[list[int]] | None = None

    def sample(self, member: int) -> list[int]:
        """The rows that one member drew."""
        if self.given is not None:
            return list(self.given[member])
        return member_draws(self.seed, member, self.n_rows, self.n_draws, self.replace)

    def bag(self, member: int) -> Bag:
        """The same, as a count for each row."""
        return bag_of(self.sample(member), self.n_rows)


def checked_samples(samples: Any, n_rows: int) -> list[list[int]]:
    """A user's own bags: for each member, the numbers of the rows it drew."""
    checked = []
    for member, sample in enumerate(as_list(samples, "samples")):
        rows = as_list(sample, f"samples[{member}]")
        if not rows:
            raise InputError(f"samples[{member}] is empty; a member needs at least one row")
        whole_number(f"the length of samples[{member}]", len(rows), 1, MOST_DRAWS)
        name = f"each row number in samples[{member}]"
        checked.append([whole_number(name, row, 0, n_rows - 1) for row in rows])
    if not checked:
        raise InputError("samples is empty; pass one list of row numbers for each member")
    return checked


class Learner(NamedTuple):
    """Someone else's fitted model, made to speak in class numbers and encoded rows."""

    model: Any
    columns: Columns
    classes: list[Any] | None
    seen: list[Any]  # the classes in its bag, sorted

    def answers(self, voting: str, rows: Sequence[Row]) -> list[Answer]:
        """Its answer for each row, checked."""
        method = "predict_proba" if voting == "soft" else "predict"
        name = f"{type(self.model).__name__}.{method}"
        output = getattr(self.model, method)([self.columns.decode(row) for row in rows])
        output = as_list(output, f"what {name} returns")
        if len(output) != len(rows):
            raise InputError(f"{name} returned {len(output)} values for {len(rows)} rows")
        if self.classes is None:
            if (numbers := finite_numbers(output)) is None:
                raise InputError(f"{name} must return finite numbers, not {brief(output)}")
            return numbers
        number = {label: place for place, label in enumerate(self.classes)}
        try:
            if voting == "hard":
                return [number[label] for label in output]
            places = [number[label] for label in getattr(self.model, "classes_", self.seen)]
        except (KeyError, TypeError) as error:
            raise InputError(f"{name} returned something that is not a class: {error}") from None
        return [class_weights(name, shares, places, len(number)) for shares in output]


def class_weights(name: str, shares: Any, places: list[int], n_classes: int) -> list[int]:
    """A member's probabilities as whole numbers, with a zero for each class its bag lacked."""
    numbers = finite_numbers(as_list(shares, f"each row from {name}"))
    if not numbers or len(numbers) != len(places) or min(numbers) < 0 or not any(numbers):
        raise InputError(f"{name} must return {len(places)} probabilities, not {brief(shares)}")
    weights = dict(zip(places, as_integers(numbers)[0]))
    return [weights.get(place, 0) for place in range(n_classes)]


class OneClass(NamedTuple):
    """Stands in for a classifier whose bag held a single class, which many refuse to fit."""

    label: Any

    def predict(self, X: Sequence[Any]) -> list[Any]:
        """That class, always."""
        return [self.label] * len(X)

    def predict_proba(self, X: Sequence[Any]) -> list[list[float]]:
        """Certainty, always."""
        return [[1.0]] * len(X)


Member = Union[Tree, Learner]


def leaf_answer(voting: str) -> Callable[[Leaf], Answer]:
    """What a leaf contributes to this kind of vote."""
    return attrgetter("counts" if voting == "soft" else "value")


def asker(member: Member, voting: str) -> Callable[[Sequence[Row]], list[Answer]]:
    """A function from rows to this member's answers."""
    if isinstance(member, Learner):
        return lambda rows: member.answers(voting, rows) if rows else []
    root = cache(partial(linked, member, answer=leaf_answer(voting)))
    return lambda rows: (
        answers_reached(repeat(root(len(rows[0]))), map(doubled, rows)) if rows else []
    )


class Job(NamedTuple):
    """Everything needed to fit any member, here or in another process."""

    columns: Columns
    classes: list[Any] | None
    rows: list[list[float]]
    y: Sequence[float]
    bags: Bags
    voting: str
    with_oob: bool
    learner: Any  # the Rules of our own trees, or an unfitted model to copy
    data: Data | None

    def fit(self, member: int) -> tuple[Member, OobAnswers]:
        """Member number `member`, and its answers for the rows that it did not see."""
        sample = self.bags.sample(member)
        bag = bag_of(sample, len(self.rows))
        fitted: Member
        if self.data is None:
            fitted = self.fit_learner(member, sample)
        else:
            fitted = uncollected(member_tree, self.bags.seed, member, self.data, bag, self.learner)
        unseen = oob_rows(bag) if self.with_oob else []
        answers = asker(fitted, self.voting)([self.rows[row] for row in unseen])
        return fitted, dict(zip(unseen, answers))

    def fit_learner(self, member: int, sample: list[int]) -> Learner:
        """A fresh copy of the learner, with a seed of its own, fitted to the drawn rows."""
        y: list[Any] = [self.y[row] for row in sample]
        seen = []
        if self.classes is not None:
            seen = [self.classes[number] for number in sorted(set(y))]
            y = [self.classes[number] for number in y]
        if len(seen) == 1:
            return Learner(OneClass(seen[0]), self.columns, self.classes, seen)
        model = deepcopy(self.learner)
        if hasattr(model, "get_params"):
            seed = randomness.key_for(self.bags.seed, randomness.LEARNER, member) >> 33
            names = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
            if names:
                model.set_params(**dict.fromkeys(names, seed))
        model.fit([self.columns.decode(self.rows[row]) for row in sample], y)
        return Learner(model, self.columns, self.classes, seen)
