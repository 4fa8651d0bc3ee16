"""Other libraries' models as members: copied, seeded, fitted, and made to answer as trees do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from reprlib import repr as brief
from typing import Any, NamedTuple

from ..core.aggregation import winner
from ..core.table import Row, Table
from ..core.tree import Leaf
from ..engine import api as engine
from ..errors import InputError
from ..tables.columns import Columns
from ..tables.objects import as_list, finite_numbers
from .parameters import unfitted_copy


@dataclass(frozen=True)
class ForeignLearner:
    """A fitted model that is asked in encoded rows, and answers in class numbers."""

    model: object
    columns: Columns
    classes: tuple[Any, ...] | None
    seen: list[Any]  # the classes in its bag, sorted

    def leaves(self, rows: Sequence[Row], voting: str) -> list[Leaf]:
        """Its answer for each row, checked."""
        if not rows:
            return []
        method = "predict_proba" if voting == "soft" else "predict"
        name = f"{type(self.model).__name__}.{method}"
        output = getattr(self.model, method)([self.columns.decode(row) for row in rows])
        output = as_list(output, f"what {name} returns")
        if len(output) != len(rows):
            raise InputError(f"{name} returned {len(output)} values for {len(rows)} rows")
        if self.classes is None:
            if (numbers := finite_numbers(output)) is None:
                raise InputError(f"{name} must return finite numbers, not {brief(output)}")
            return [Leaf(1, number) for number in numbers]
        place_of = {label: place for place, label in enumerate(self.classes)}
        labels = output if voting == "hard" else getattr(self.model, "classes_", self.seen)
        try:
            places = [place_of[label] for label in labels]
        except (KeyError, TypeError) as error:
            raise InputError(f"{name} returned something that is not a class: {error}") from None
        if voting == "soft":
            return [share_leaf(name, shares, places, len(place_of)) for shares in output]
        certain = {place: share_leaf(name, [1], [place], len(place_of)) for place in set(places)}
        return [certain[place] for place in places]


def share_leaf(name: str, shares: Any, places: list[int], n_classes: int) -> Leaf:
    """Probabilities as whole-number counts, with a zero for each class that the bag lacked."""
    numbers = finite_numbers(as_list(shares, f"each row from {name}"))
    if not numbers or len(numbers) != len(places) or min(numbers) < 0 or not any(numbers):
        raise InputError(f"{name} must return {len(places)} probabilities, not {brief(shares)}")
    by_place = dict(zip(places, engine.as_integers(numbers)[0]))
    counts = tuple(by_place.get(place, 0) for place in range(n_classes))
    return Leaf(sum(counts), winner(counts), counts)


class OneClass(NamedTuple):
    """Stands in for a classifier whose bag held a single class, which many refuse to fit."""

    label: Any

    def predict(self, X: Sequence[Any]) -> list[Any]:
        """That class, always."""
        return [self.label] * len(X)

    def predict_proba(self, X: Sequence[Any]) -> list[list[float]]:
        """Certainty, always."""
        return [[1.0]] * len(X)


def fitted_copy(
    learner: object, drawn: Table, columns: Columns, classes: tuple[Any, ...] | None, seed: int
) -> ForeignLearner:
    """A fresh copy of the learner, with a seed of its own, fitted to the drawn rows."""
    y: Sequence[Any] = drawn.y
    seen = []
    if classes is not None:
        seen = [classes[number] for number in sorted(set(y))]
        y = [classes[number] for number in y]
    if len(seen) == 1:
        return ForeignLearner(OneClass(seen[0]), columns, classes, seen)
    model = unfitted_copy(learner)
    if hasattr(model, "get_params"):
        names = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
        if names:
            model.set_params(**dict.fromkeys(names, seed))
    model.fit([columns.decode(row) for row in drawn.X], y)
    return ForeignLearner(model, columns, classes, seen)
