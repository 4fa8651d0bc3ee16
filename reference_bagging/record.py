"""The frozen record of one fit. Saving, exports, plots and the oracle all start from it."""

from __future__ import annotations

from binascii import crc32
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from struct import pack
from typing import Any, NamedTuple, Protocol, cast

from .core.aggregation import shares, support, winner
from .core.bag_plans import BagPlan
from .core.bootstrap import Bag, bag_of, oob_rows
from .core.randomness import BAG, key_for
from .core.rules import Rules
from .core.table import Row, Table
from .core.tree import Leaf, Tree
from .engine import api as engine
from .errors import InputError, NotAvailableError
from .tables.columns import Columns
from .tables.targets import class_targets, known_classes, numeric_targets

ANSWERS_AT_ONCE = 200_000  # bounds the memory of a large prediction by other libraries' learners


class Learner(Protocol):
    """Another library's fitted model, as a member of an ensemble."""

    @property
    def model(self) -> object:
        """The model itself."""

    def leaves(self, rows: Sequence[Row], voting: str) -> list[Leaf]:
        """Its answer for each row, in the form of a tree's."""


class Recipe(NamedTuple):
    """An estimator's class and parameters, as they stood when it was fitted."""

    kind: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True)
class Bags:
    """Where the bags come from. A plan's bags are not stored, but redrawn from the seed."""

    seed: int
    n_rows: int
    plan: BagPlan | None = None
    given: Sequence[Sequence[int]] | None = None  # the user's own: each member's row numbers
    counts: Sequence[int] | None = None  # a lone tree's weights; with none, it has each row once

    def sample(self, member: int) -> list[int]:
        """The rows that one member of an ensemble drew."""
        if self.plan is None:
            return list(self.given[member] if self.given else range(self.n_rows))
        return engine.drawn_rows(self.plan, key_for(self.seed, BAG, member))

    def bag(self, member: int) -> Bag:
        """How many times that member drew each row."""
        return list(self.counts) if self.counts else bag_of(self.sample(member), self.n_rows)

    def counted(self, rows: Sequence[int]) -> Sequence[int]:
        """These rows, less any of zero weight, which take no part in OOB figures."""
        plan = self.plan
        if plan is None or plan.weights is None:
            return rows
        return [row for row in rows if plan.weights[plan.groups[row] if plan.groups else row]]

    def unseen(self, bag: Bag) -> Sequence[int]:
        """The rows by which a member with this bag is judged."""
        return self.counted(oob_rows(bag))


@dataclass(frozen=True)
class OobResults:
    """What the members said about the rows that they never saw. None is undefined."""

    predictions: Sequence[float | None]  # numbers, or places in the fit's classes
    curve: Sequence[float | None]
    score: float | None
    shares: Sequence[Mapping[int, float]] = ()  # for each row, the classes that got a vote
    confusion: Sequence[Mapping[int, int]] = ()  # for each class, what its rows were called
    residuals: Sequence[float] | None = None  # sorted; a file of format 1 has none

    @property
    def error(self) -> float | None:
        """The mean squared error, or the share misclassified."""
        return self.curve[-1]


@dataclass(frozen=True)
class Fit:
    """Everything that a fit found. A lone tree is a fit with one member."""

    recipe: Recipe
    columns: Columns
    classes: tuple[Any, ...] | None
    voting: str  # "mean", "hard" or "soft"
    members: tuple[engine.PackedTree, ...] | tuple[Learner, ...]
    rules: Rules | None  # None if the members are another library's learners
    bags: Bags
    fingerprint: int | None  # of the training data; None for one member taken out of an ensemble
    oob: OobResults | None = None
    tuning: Mapping[int, float] | None = None  # the OOB error of each m that was tried

    @property
    def seed(self) -> int:
        """The seed of every random choice."""
        return self.bags.seed

    @property
    def n_features(self) -> int:
        """The number of columns."""
        return len(self.columns.columns)

    @property
    def n_classes(self) -> int:
        """0 for regression."""
        return len(self.classes or ())

    @property
    def is_ensemble(self) -> bool:
        """Whether the members were fitted to bags."""
        return self.bags.plan is not None or self.bags.given is not None

    @property
    def packed_trees(self) -> tuple[engine.PackedTree, ...]:
        """The members, which must be our trees, in the engine's form."""
        if self.rules is None:
            raise NotAvailableError(
                "this needs reference_bagging's own trees, but the members are other learners"
            )
        return cast("tuple[engine.PackedTree, ...]", self.members)

    @property
    def learners(self) -> tuple[Learner, ...]:
        """The members if they are another library's; otherwise none."""
        return cast("tuple[Learner, ...]", () if self.rules else self.members)

    @cached_property
    def trees(self) -> list[Tree]:
        """Every tree as core's records, which take several times the memory of packed ones."""
        return list(map(engine.unpack, self.packed_trees))

    def tree(self, member: int) -> Tree:
        """One tree as core's records."""
        return engine.unpack(self.packed_trees[member])

    @property
    def oob_caveat(self) -> str | None:
        """A warning if weights keep so many rows in every bag that the OOB figures mislead."""
        plan = self.bags.plan
        if self.oob is None or plan is None or plan.weights is None:
            return None
        total, units = sum(plan.weights), plan.groups or range(self.bags.n_rows)
        never_out = {unit for unit, guess in zip(units, self.oob.predictions) if guess is None}
        # A unit that is drawn three times on average is out of only one bag in twenty.
        heavy = [plan.weights[u] for u in never_out if plan.weights[u] * plan.n_draws >= 3 * total]
        if 10 * sum(heavy) <= total:
            return None
        kind = "groups" if plan.groups else "rows"
        return (
            f"The heaviest {kind} are in every bag, so the OOB figures leave out {len(heavy):,} "
            f"of them, with {sum(heavy) / total:.0%} of the weight. "
            f"For honest figures, draw smaller bags: max_samples={total // max(plan.weights)}."
        )

    def importances(self) -> list[float]:
        """Each feature's impurity importance."""
        return engine.impurity_importance(self.packed_trees, self.n_features)

    def predict(self, rows: Sequence[Row]) -> list[float]:
        """For each encoded row, a number or a place in `classes`."""
        if self.rules:
            return self._predictor.predict(rows)
        if self.voting == "mean":
            return list(map(engine.mean, self.answers(rows)))
        return [winner(support(leaves, self.voting)) for leaves in self._learner_leaves(rows)]

    def shares(self, rows: Sequence[Row]) -> list[list[float]]:
        """For each encoded row, each class's share of the vote."""
        if self.rules:
            return self._predictor.shares(rows)
        return [shares(support(leaves, self.voting)) for leaves in self._learner_leaves(rows)]

    def answers(self, rows: Sequence[Row]) -> list[list[engine.Answer]]:
        """For each encoded row, every member's answer."""
        if self.rules:
            return self._predictor.answers(rows)
        return [answers_of(leaves, self.voting) for leaves in self._learner_leaves(rows)]

    def places(self, rows: Sequence[Row]) -> Iterator[Sequence[int]]:
        """For each encoded row, the place of its leaf in every tree."""
        return self._predictor.places(rows)

    def training_table(self, X: Any, y: Any) -> Table:
        """X and y encoded, once it is clear that they are what the model was fitted on."""
        if self.fingerprint is None:
            raise InputError(
                "this is one member of an ensemble; use the ensemble, which has its bag"
            )
        rows = self.columns.encode(X)
        targets = class_targets(y, len(rows))[1] if self.classes else numeric_targets(y, len(rows))
        if fingerprint_of(rows, targets) != self.fingerprint:
            raise InputError("X and y must be the training data, in the order of the fit")
        return Table(rows, targets, self.n_classes, self.columns.categories)

    def test_table(self, X: Any, y: Any) -> Table:
        """Any rows and their targets, encoded. Labels that are new share the class n_classes."""
        rows = self.columns.encode(X)
        if not rows:
            raise InputError("X has no rows to score")
        if self.classes is None:
            return Table(rows, numeric_targets(y, len(rows)), 0, self.columns.categories)
        targets = known_classes(y, len(rows), self.classes)
        return Table(rows, targets, self.n_classes, self.columns.categories)

    @cached_property
    def _predictor(self) -> engine.Predictor:
        return engine.Predictor(self.packed_trees, self.n_features, self.n_classes, self.voting)

    def _learner_leaves(self, rows: Sequence[Row]) -> Iterator[Sequence[Leaf]]:
        step = max(1, ANSWERS_AT_ONCE // len(self.members))
        for start in range(0, len(rows), step):
            batch = rows[start : start + step]
            yield from zip(*[learner.leaves(batch, self.voting) for learner in self.learners])

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # no caches


def answers_of(leaves: Sequence[Leaf], voting: str) -> list[engine.Answer]:
    """What each leaf contributes to this kind of vote."""
    return [leaf.counts if voting == "soft" else leaf.value for leaf in leaves]


def fingerprint_of(rows: Sequence[Row], y: Sequence[float]) -> int:
    """A checksum that tells the training data from other data, without keeping it."""
    checksum = 0
    for values in (*rows, y):
        checksum = crc32(pack(f"<{len(values)}d", *values), checksum)
    return checksum
