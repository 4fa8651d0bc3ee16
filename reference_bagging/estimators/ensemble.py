"""What the four bagged estimators share: the fit, the OOB results, and readings of the forest."""

from __future__ import annotations

import warnings
from typing import Any, TypeVar

from ..analysis.permutation import PermutationImportance
from ..errors import NotAvailableError, OobWarning
from ..record import Bags, Fit, OobResults
from . import fitting, importances, readings, results
from .base import Model
from .growing import Progress
from .trees import DecisionTreeClassifier, DecisionTreeRegressor

Self = TypeVar("Self", bound="Ensemble")


class Ensemble(Model):
    """Many members, each fitted to a bag of the rows."""

    _estimators: list[Any] | None = None

    def fit(
        self: Self,
        X: Any,
        y: Any,
        samples: Any = None,
        progress: Progress = None,
        *,
        sample_weight: Any = None,
        groups: Any = None,
    ) -> Self:
        """Fit every member and, unless `oob_score` is False, estimate the error out of bag.

        samples: your own bags in place of drawn ones: a list of row numbers for each member.
        progress: a function that is called with the number of members done so far.
        sample_weight: each row's chance of being drawn, up to a common factor.
        groups: a label for each row, such as its patient. Bags then draw whole groups.
        """
        fit = fitting.ensemble(self, X, y, samples, sample_weight, groups, progress)
        if caveat := fit.oob_caveat:
            warnings.warn(caveat, OobWarning, stacklevel=2)
        self._estimators = None
        return self._hold(fit, results.wants_arrays(X))

    @property
    def n_estimators_(self) -> int:
        """The number of members."""
        return len(self.fit_.members)

    @property
    def estimators_(self) -> list[Any]:
        """The fitted members, each with its own `predict`."""
        fit = self.fit_
        if fit.rules is None:
            return [learner.model for learner in fit.learners]
        if self._estimators is None:
            kind = DecisionTreeClassifier if fit.classes else DecisionTreeRegressor
            self._estimators = []
            for tree in fit.packed_trees:
                member, bags = kind(**vars(fit.rules)), Bags(fit.seed, fit.bags.n_rows)
                voting, recipe = "soft" if fit.classes else "mean", fitting.recipe_of(member)
                alone = Fit(
                    recipe, fit.columns, fit.classes, voting, (tree,), fit.rules, bags, None
                )
                self._estimators.append(member._hold(alone, self._fitted_on_arrays))
        return list(self._estimators)

    @property
    def estimators_samples_(self) -> list[Any]:
        """The rows that each member drew, redrawn from the seed on every use."""
        samples = map(self.fit_.bags.sample, range(self.n_estimators_))
        return [results.integers([rows], self._fitted_on_arrays, len(rows))[0] for rows in samples]

    @property
    def tuning_(self) -> dict[int, float]:
        """The OOB error of each number of features that was tried."""
        if self.fit_.tuning is None:
            raise NotAvailableError('tuning_ needs a fit with max_features="tune"')
        return dict(self.fit_.tuning)

    @property
    def _oob(self) -> OobResults:
        if self.fit_.oob is None:
            raise NotAvailableError("OOB results need a fit with oob_score=True")
        return self.fit_.oob

    @property
    def oob_prediction_(self) -> Any:
        """Each training row's prediction by the members that never saw it, if there are any."""
        if self.fit_.classes is None:
            return results.numbers(self._oob.predictions, self._fitted_on_arrays)
        return results.labels(self.fit_.classes, self._oob.predictions, self._fitted_on_arrays)

    @property
    def oob_error_(self) -> float | None:
        """The mean squared error of those predictions, or the share that are wrong."""
        return self._oob.error

    @property
    def oob_score_(self) -> float | None:
        """The share of the variance that they explain, or the share that are right."""
        return self._oob.score

    @property
    def oob_curve_(self) -> Any:
        """The OOB error after 1, 2, ... members."""
        return results.numbers(self._oob.curve, self._fitted_on_arrays)

    def permutation_details(
        self, X: Any, y: Any, groups: Any = None, given: Any = None, permutations: Any = None
    ) -> PermutationImportance:
        """OOB permutation importance, with standard errors and values for each class.

        X and y are the training data. `groups` lists columns that move together (by default,
        each alone). With `given`, values move only between rows that the member's cuts on those
        columns keep together. `permutations` replaces each member's shuffle of its OOB rows.
        """
        table = self.fit_.training_table(X, y)
        found = importances.out_of_bag(self.fit_, table, groups, given, permutations)
        return importances.in_form_of(X, found)

    def permutation_importance(self, X: Any, y: Any, scaled: bool = False, **options: Any) -> Any:
        """For each feature, the mean rise in a member's OOB error when that feature is shuffled.

        `scaled` divides by the standard error. The options are those of `permutation_details`.
        """
        details = self.permutation_details(X, y, **options)
        return details.scaled if scaled else details.raw

    def nearest_rows(
        self, X: Any, y: Any = None, count: int = 5, oob: bool = False
    ) -> list[list[tuple[int, float]]]:
        """For each row of X, up to `count` pairs (another row's number, their proximity).

        Proximity is the share of trees in which two rows reach the same leaf. With `oob`, only
        trees that saw neither row count, and X and y must be the training data.
        """
        return readings.nearest_rows(self.fit_, X, y, count, oob)

    def outlier_scores(self, X: Any, y: Any, oob: bool = False) -> Any:
        """How far each row lies, by proximity, from the others of its class; 0 is typical.

        A regressor compares each row with all the others. `oob` is as in `nearest_rows`.
        """
        scores = readings.outlier_scores(self.fit_, X, y, oob)
        return results.numbers(scores, results.wants_arrays(X))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "executor": None}  # a live thing, which cannot be copied


class EnsembleRegressor(Ensemble):
    """An ensemble that predicts its members' mean."""

    _estimator_type = "regressor"

    def predict_members(self, X: Any) -> Any:
        """For each row, every member's prediction."""
        return self._member_predictions(X)

    def predict_interval(self, X: Any, level: float = 0.9) -> Any:
        """For each row, a (low, high) pair that holds its target with about that chance.

        It comes from the OOB residuals, so it has the same width for every row.
        """
        pairs = readings.intervals(self.fit_, self._oob, self.fit_.columns.encode(X), level)
        return results.numbers(pairs, results.wants_arrays(X), 2)

    def predict_quantiles(
        self, X: Any, X_train: Any, y_train: Any, quantiles: Any = (0.05, 0.5, 0.95)
    ) -> Any:
        """For each row, these quantiles of the training targets that share its leaves.

        A model does not keep its training data, so pass that again.
        """
        fit = self.fit_
        reader = readings.QuantileReader(fit, fit.training_table(X_train, y_train), quantiles)
        rows = reader.quantiles(fit.columns.encode(X))
        return results.numbers(rows, results.wants_arrays(X), len(reader.levels))

    def predict_standard_error(self, X: Any, method: str = "average") -> Any:
        """For each row, how much its prediction would move with another training set.

        It leaves out bias and the noise in y. `method` is "average", "jackknife" or
        "infinitesimal". Too small a forest is refused, with the number of members that it needs.
        """
        errors = readings.ErrorBars(self.fit_, method).standard_errors(self.columns_.encode(X))
        return results.numbers(errors, results.wants_arrays(X))

    def predict_variance(self, X: Any, method: str = "average", corrected: bool = True) -> Any:
        """The square of that. With corrected=False, the formula's raw value for any forest."""
        bars = readings.ErrorBars(self.fit_, method, corrected)
        return results.numbers(bars.variances(self.columns_.encode(X)), results.wants_arrays(X))


class EnsembleClassifier(Ensemble):
    """An ensemble that predicts its members' vote."""

    _estimator_type = "classifier"

    def predict_proba(self, X: Any) -> Any:
        """For each row, each class's share of the vote, in the order of `classes_`."""
        return self._probabilities(X)

    @property
    def oob_decision_function_(self) -> Any:
        """For each training row, each class's share of its OOB vote, if it has one."""
        classes = range(self.fit_.n_classes)
        rows = [[row.get(k, 0.0) for k in classes] if row else None for row in self._oob.shares]
        return results.numbers(rows, self._fitted_on_arrays, len(classes))

    @property
    def oob_confusion_(self) -> Any:
        """table[a][b] counts the rows of class a whose OOB prediction is class b."""
        classes = range(self.fit_.n_classes)
        table = [[row.get(k, 0) for k in classes] for row in self._oob.confusion]
        return results.integers(table, self._fitted_on_arrays, len(classes))
