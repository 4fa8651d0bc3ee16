"""What all six estimators share: parameters, prediction and scoring, in scikit-learn's habits."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from ..engine.aggregation import Answer, aggregate, mean, shares, support_for
from ..engine.data import Row
from ..engine.importance import impurity_importance, scaled_to_one
from ..engine.oob import explained
from ..engine.routing import Linked, answers_reached, doubled, linked, linked_wholes
from ..engine.tree import Tree
from ..errors import InputError, NotAvailableError
from .collector import uncollected
from .inputs import Columns, class_targets, numeric_targets, target_cells
from .lists import Labels, Shares
from .members import Learner, Member, asker, leaf_answer

if TYPE_CHECKING:  # the formats load when first used, which keeps the import quick
    from ..formats.files import Path
    from ..formats.forest import Forest

Self = TypeVar("Self", bound="Parameters")
ANSWERS_AT_ONCE = 200_000  # bounds the memory of a large prediction


class Parameters:
    """get_params, set_params and repr for a dataclass of parameters."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name; with `deep`, also those of the base learner."""
        params = {field.name: getattr(self, field.name) for field in fields(cast(Any, self))}
        if deep and hasattr(inner := params.get("estimator"), "get_params"):
            params.update({f"estimator__{k}": v for k, v in cast(Any, inner).get_params().items()})
        return params

    def set_params(self: Self, **params: Any) -> Self:
        """Change parameters; `estimator__name` reaches the base learner."""
        for name, value in sorted(params.items()):
            outer, _, inner = name.partition("__")
            if name not in self.get_params():
                raise InputError(f"{self!r} has no parameter {name!r}")
            if inner:
                getattr(self, outer).set_params(**{inner: value})
            else:
                setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in fields(cast(Any, self))
            if repr(getattr(self, field.name)) != repr(field.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


class Model(Parameters):
    """Members and a way to combine them. A single tree is a model with one member."""

    _estimator_type: ClassVar[str]
    _members: list[Member]
    _voting: str
    _fingerprint: int | None = None  # of the training data
    _classes: list[Any] | None
    columns_: Columns
    seed_: int

    def _adopt(
        self, columns: Columns, classes: list[Any] | None, voting: str, members: list[Member]
    ) -> None:
        """Become fitted, forgetting any earlier fit."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.columns_, self._classes, self._voting, self._members = (
            columns,
            classes,
            voting,
            members,
        )
        self.n_features_in_ = len(columns.levels)
        if columns.names:
            self.feature_names_in_ = list(columns.names)
        if classes is not None:
            self.classes_ = Labels(classes)

    def _targets(self, y: Any, n_rows: int) -> tuple[list[Any] | None, Sequence[float]]:
        if self._estimator_type == "classifier":
            return class_targets(y, n_rows)
        return None, numeric_targets(y, n_rows)

    @property
    def trees_(self) -> list[Tree]:
        """Every member's list of nodes."""
        if not self.columns_ or isinstance(self._members[0], Learner):
            raise AttributeError
        return cast("list[Tree]", self._members)

    @property
    def forest_(self) -> Forest:
        """The trees with their columns and classes: all that prediction needs."""
        from ..formats.forest import Forest

        names, levels = self.columns_.names, self.columns_.levels
        return Forest(names, levels, self._classes, self._voting, self.trees_)

    @property
    def impurity_importance_(self) -> list[float]:
        """For each feature, the gains of the cuts on it, averaged over trees."""
        return impurity_importance(self.trees_, self.n_features_in_)

    @property
    def feature_importances_(self) -> Sequence[float | None]:
        """The same, scaled to sum to 1."""
        return scaled_to_one(self.impurity_importance_)

    def save(self, path: Path) -> None:
        """Write the model as JSON, whole or not at all; `load` reads it back."""
        from .saving import save

        save(self, path)

    def export(self, path: Path) -> None:
        """Write a predictor that needs no library: Python for a .py name, C99 for .c."""
        from ..formats.export import export

        export(self.forest_, self.columns_.labels, path)

    @cached_property
    def _linked_(self) -> list[Linked]:
        return [
            linked(tree, self.n_features_in_, leaf_answer(self._voting)) for tree in self.trees_
        ]

    def __getstate__(self) -> dict[str, Any]:
        # Linked trees nest, so pickle would recurse on them.
        return {
            name: value for name, value in vars(self).items() if not name.startswith("_linked_")
        }

    def _answers(
        self, rows: Sequence[Row], roots: Sequence[Linked] = ()
    ) -> Iterator[Sequence[Answer]]:
        """For each row, every member's answer; `roots` stand in for the usual linked trees."""
        step = max(1, ANSWERS_AT_ONCE // len(self._members))
        for batch in (rows[start : start + step] for start in range(0, len(rows), step)):
            if isinstance(self._members[0], Learner):
                yield from zip(*[asker(member, self._voting)(batch) for member in self._members])
            elif len(batch) < 50:
                yield from (
                    answers_reached(roots or self._linked_, repeat(doubled(row))) for row in batch
                )
            else:  # a tree at a time, which keeps it in the processor's cache
                batch = list(map(doubled, batch))
                yield from zip(
                    *[answers_reached(repeat(root), batch) for root in roots or self._linked_]
                )

    def _why_not(self, name: str) -> str:
        if "columns_" not in vars(self):
            return f"this {type(self).__name__} is not fitted yet; call fit(X, y) first"
        if name in ("trees_", "forest_", "impurity_importance_", "feature_importances_"):
            return "this needs reference_bagging's own trees, but the members are other learners"
        if name.startswith("oob_") and getattr(self, "oob_score", None) is False:
            return f"{name} needs a fit with oob_score=True"
        return f"this {type(self).__name__} has no {name}"

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_"):
            raise NotAvailableError(self._why_not(name))
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]  # only scikit-learn calls this, so it is loaded
        classifying = self._estimator_type == "classifier"
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=True),
            input_tags=utils.InputTags(allow_nan=True, string=True),
            classifier_tags=utils.ClassifierTags() if classifying else None,
            regressor_tags=None if classifying else utils.RegressorTags(),
        )


class Regressor(Model):
    """Predicts the members' mean."""

    _estimator_type = "regressor"

    @cached_property
    def _linked_wholes_(self) -> tuple[list[Linked], int]:
        return linked_wholes(self.trees_, self.n_features_in_)

    def predict(self, X: Any) -> list[float]:
        """One number for each row."""
        rows = self.columns_.encode(X)
        if isinstance(self._members[0], Learner):
            return list(map(mean, self._answers(rows)))
        roots, divisor = self._linked_wholes_
        return [sum(wholes) / divisor for wholes in self._answers(rows, roots)]

    def predict_members(self, X: Any) -> list[list[float]]:
        """For each row, every member's prediction."""
        return list(map(list, self._answers(self.columns_.encode(X))))

    def score(self, X: Any, y: Any) -> float:
        """R squared. For a constant y it is 1 if every prediction is right, otherwise 0."""
        predicted = scored_predictions(self, X)
        truths = numeric_targets(y, len(predicted))
        r_squared = explained(truths, predicted)
        return float(truths == predicted) if r_squared is None else r_squared


class Classifier(Model):
    """Predicts the members' vote."""

    _estimator_type = "classifier"

    def predict(self, X: Any) -> list[Any]:
        """One label for each row."""
        rows, classes = self.columns_.encode(X), self.classes_
        return [
            classes[int(aggregate(self._voting, answers, len(classes)))]
            for answers in self._answers(rows)
        ]

    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, each class's share of the vote, in the order of `classes_`."""
        return Shares(
            shares(support_for(self._voting, answers, len(self.classes_)))
            for answers in self._answers(self.columns_.encode(X))
        )

    def score(self, X: Any, y: Any) -> float:
        """The share of rows predicted rightly."""
        predicted = scored_predictions(self, X)
        truths = target_cells(y, len(predicted))
        return sum(a == b for a, b in zip(truths, predicted)) / len(truths)


def scored_predictions(model: Regressor | Classifier, X: Any) -> list[Any]:
    """Predictions for a table that must not be empty."""
    if predicted := model.predict(X):
        return predicted
    raise InputError("X has no rows to score")


def load(path: Path) -> Any:
    """The model in a file that `save` wrote. Only data is read; nothing in the file is run."""
    from .saving import read_model

    return uncollected(read_model, path)
