"""What all six estimators offer once they are fitted. Every answer comes from the fit's record."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar

from ..analysis.permutation import PermutationImportance
from ..core.aggregation import shares
from ..core.rules import Rules
from ..core.tree import Tree
from ..errors import NotAvailableError
from ..record import Fit
from ..tables.columns import Columns
from . import importances, readings, results, scikit_learn
from .parameters import Parameters

if TYPE_CHECKING:  # the formats load when first used, which keeps the import quick
    from ..formats.exports.source import Footprint
    from ..formats.files import Path

Self = TypeVar("Self", bound="Model")


class Model(Parameters):
    """Members and a way to combine them. A lone tree is a model with one member.

    Results are NumPy arrays for arrays and data frames, and lists for anything else.
    """

    _fit: Fit | None = None
    _fitted_on_arrays = False
    _requests: Mapping[str, Mapping[str, Any]] = {}

    def _hold(self: Self, fit: Fit, on_arrays: bool = False) -> Self:
        self._fit, self._fitted_on_arrays = fit, on_arrays
        return self

    @property
    def fit_(self) -> Fit:
        """The frozen record of the last fit. Changing a parameter afterwards does not touch it."""
        if self._fit is None:
            raise scikit_learn.not_fitted(self)
        return self._fit

    @property
    def columns_(self) -> Columns:
        """Each feature's name, kind and levels."""
        return self.fit_.columns

    @property
    def n_features_in_(self) -> int:
        """The number of features."""
        return self.fit_.n_features

    @property
    def feature_names_in_(self) -> Any:
        """The features' names, if the training table had any."""
        names = self.fit_.columns.names
        if names is None:
            raise NotAvailableError("the model was fitted on columns without names")
        found = results.labels(names, range(len(names)), self._fitted_on_arrays)
        return found if isinstance(found, list) else found.astype(object)

    @property
    def classes_(self) -> Any:
        """A classifier's labels, sorted."""
        classes = self.fit_.classes
        if classes is None:
            raise NotAvailableError(f"a {type(self).__name__} has no classes")
        found = results.labels(classes, range(len(classes)), self._fitted_on_arrays)
        return results.Labels(found) if isinstance(found, list) else found

    @property
    def seed_(self) -> int:
        """The seed that was used, also when `random_state` is None."""
        return self.fit_.seed

    @property
    def rules_(self) -> Rules | None:
        """The trees' settings as they were resolved; None if the members are not our trees."""
        return self.fit_.rules

    @property
    def trees_(self) -> list[Tree]:
        """Every tree, as a list of Leaf and Branch records with the root first."""
        return list(self.fit_.trees)

    @property
    def impurity_importance_(self) -> Any:
        """For each feature, the gains of the cuts on it, averaged over the trees."""
        return results.numbers(self.fit_.importances(), self._fitted_on_arrays)

    @property
    def feature_importances_(self) -> Any:
        """The same, scaled to sum to 1: zeros if nothing was gained, undefined past a double."""
        gains = self.fit_.importances()
        scaled: Sequence[float | None] = gains
        if inf in gains:
            scaled = [None] * len(gains)
        elif any(gains):
            scaled = shares(list(map(Fraction, gains)))
        return results.numbers(scaled, self._fitted_on_arrays)

    def predict(self, X: Any) -> Any:
        """For each row, a number or a class's label."""
        fit, as_array = self.fit_, results.wants_arrays(X)
        predicted = fit.predict(fit.columns.encode(X))
        if fit.classes is None:
            return results.numbers(predicted, as_array)
        return results.labels(fit.classes, predicted, as_array)

    def _probabilities(self, X: Any) -> Any:
        rows = self.fit_.shares(self.fit_.columns.encode(X))
        if results.wants_arrays(X):
            return results.numbers(rows, True, self.fit_.n_classes)
        return results.Shares(rows)

    def _member_predictions(self, X: Any) -> Any:
        rows = self.fit_.answers(self.fit_.columns.encode(X))
        return results.numbers(rows, results.wants_arrays(X), len(self.fit_.members))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """A classifier's accuracy, or a regressor's R squared.

        For a constant y, R squared is 1 if every prediction is right and otherwise 0.
        """
        return readings.score(self.fit_, X, y, sample_weight)

    def apply(self, X: Any) -> Any:
        """For each row, the place of the leaf that it reaches in each of `trees_`."""
        places = list(map(list, self.fit_.places(self.fit_.columns.encode(X))))
        return results.integers(places, results.wants_arrays(X), len(self.fit_.members))

    def partial_dependence(self, X: Any, feature: Any, values: Any = None) -> readings.Dependence:
        """The mean prediction for the rows X when one feature is set to each of some values.

        By default these are up to 20 of the feature's values in X. A classifier gives each
        class's mean share.
        """
        return readings.dependence(self.fit_, X, feature, values)

    def held_out_importance(
        self, X: Any, y: Any, repeats: int = 5, groups: Any = None
    ) -> PermutationImportance:
        """For each feature, how much the model's error on new rows rises when it is shuffled.

        Each feature is shuffled `repeats` times. `groups` lists columns that move together.
        """
        found = importances.held_out(self.fit_, self.fit_.test_table(X, y), repeats, groups)
        return importances.in_form_of(X, found)

    def save(self, path: Path) -> None:
        """Write the model as JSON, whole or not at all; `load` reads it back."""
        from ..formats.saving import save

        save(self.fit_, path)

    def export(self, path: Path, *, float32: bool = False) -> Footprint:
        """Write a predictor that needs no library, and return the flash and RAM that it needs.

        The name's ending chooses Python (.py), C99 (.c) or a header for C and C++ (.h).
        `float32` is for boards that have no 64-bit floats, or only slow ones.
        """
        from ..formats.exports import export

        return export(self.fit_, path, float32)

    def set_fit_request(self: Self, **wanted: Any) -> Self:
        """Ask scikit-learn's metadata routing to pass on arguments such as `sample_weight`."""
        self._requests = {**self._requests, "fit": {**self._requests.get("fit", {}), **wanted}}
        return self

    def set_score_request(self: Self, **wanted: Any) -> Self:
        """The same, for `score`."""
        self._requests = {**self._requests, "score": wanted}
        return self

    def get_metadata_routing(self) -> Any:
        """Those requests, in scikit-learn's form."""
        return scikit_learn.metadata_request(self, self._requests)

    def __sklearn_tags__(self) -> Any:
        return scikit_learn.tags(str(self._estimator_type))

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def __sklearn_clone__(self: Self) -> Self:
        clone = super().__sklearn_clone__()
        if self._requests:
            clone._requests = self._requests
        return clone
