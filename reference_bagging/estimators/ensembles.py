"""Bagging and random forests: fit many members, each on its own bag, and combine them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from typing import Any, TypeVar

from ..analysis import uncertainty
from ..engine import oob
from ..engine.aggregation import shares, support_for
from ..engine.cuts import Rules
from ..engine.data import training_data
from ..errors import InputError, one_of, whole_number
from .base import Classifier, Model, Regressor
from .growing import Progress, grow_ensemble, member_source, tuned
from .inputs import Columns, training_table
from .members import Bags, Job, Learner, Member, checked_samples
from .permutation import PermutationImportance, fingerprint, measure_importance
from .settings import TreeSettings, draws_per_bag, seed_from, settings_of
from .trees import DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor

Self = TypeVar("Self", bound="Ensemble")


@dataclass(eq=False, repr=False)
class Ensemble(Model):
    """The bagging procedure, for any kind of member."""

    n_estimators: int | str = 100
    max_samples: int | float | None = None
    bootstrap: bool = True
    oob_score: bool = True
    n_jobs: int | None = None
    executor: Any = None
    random_state: int | None = 0

    def _learner(self, p: int) -> Any:
        """The Rules of our own trees, or another model to copy."""
        raise NotImplementedError

    def fit(
        self: Self, X: Any, y: Any, samples: Any = None, progress: Progress | None = None
    ) -> Self:
        """Fit every member and, unless `oob_score` is False, estimate the error out of bag.

        `samples` replaces the drawn bags: one list of row numbers, from 0, for each member.
        `progress` is called with the number of members done so far.
        """
        job = self._job(X, y, samples)
        with member_source(self.n_jobs, self.executor) as source:
            if getattr(self, "max_features", None) == "tune":
                job, grown, errors = tuned(job, self.n_estimators, source, progress)
            else:
                grown, errors = grow_ensemble(job, self.n_estimators, source, progress), None
        rules = job.learner if job.data else None
        self._hold(job.columns, job.classes, job.voting, grown.members, rules, job.bags)
        self._fingerprint = fingerprint(job.rows, job.y)
        if job.with_oob:
            self._estimate_out_of_bag(job, grown.unseen, grown.curve)
        if errors:
            self.tuning_ = errors
        return self

    def _job(self, X: Any, y: Any, samples: Any) -> Job:
        columns, rows = training_table(X)
        classes, targets = self._targets(y, len(rows))
        voting = "mean" if classes is None else one_of("voting", self.voting, ["hard", "soft"])
        bags = Bags(
            seed_from(self.random_state),
            len(rows),
            draws_per_bag(self.max_samples, len(rows)),
            bool(one_of("bootstrap", self.bootstrap, [True, False])),
            None if samples is None else checked_samples(samples, len(rows)),
        )
        with_oob = one_of("oob_score", self.oob_score, [True, False])
        learner, data = self._learner(len(columns.levels)), None
        if isinstance(learner, Rules):
            data = training_data(rows, targets, len(classes or ()), columns.codes)
        return Job(columns, classes, rows, targets, bags, voting, with_oob, learner, data)

    def _hold(
        self,
        columns: Columns,
        classes: list[Any] | None,
        voting: str,
        members: list[Member],
        rules: Rules | None,
        bags: Bags,
    ) -> None:
        self._adopt(columns, classes, voting, members)
        self.rules_, self.bags_, self.seed_, self.n_estimators_ = (
            rules,
            bags,
            bags.seed,
            len(members),
        )

    def _estimate_out_of_bag(
        self, job: Job, unseen: list[oob.OobAnswers], curve: list[float | None]
    ) -> None:
        answers, classes = oob.answers_by_row(unseen, len(job.y)), job.classes
        predicted = oob.oob_predictions(job.voting, answers, len(classes or ()))
        self.oob_curve_, self.oob_error_ = curve, curve[-1]
        self.oob_prediction_: list[Any] = list(predicted)
        if classes is None:
            self.oob_score_ = oob.explained(job.y, predicted)
            return
        self.oob_prediction_ = [None if k is None else classes[int(k)] for k in predicted]
        self.oob_confusion_ = table = oob.confusion(job.y, predicted, len(classes))
        covered = sum(map(sum, table))
        self.oob_score_ = sum(row[k] for k, row in enumerate(table)) / covered if covered else None
        self.oob_decision_function_ = [
            shares(support_for(job.voting, own, len(classes))) if own else None for own in answers
        ]

    @cached_property
    def estimators_(self) -> list[Any]:
        """The fitted members, each with its own `predict`."""
        columns, rules = self.columns_, self.rules_
        if rules is None:
            return [member.model for member in self._members if isinstance(member, Learner)]
        kind = DecisionTreeRegressor if self._classes is None else DecisionTreeClassifier
        return [
            kind(**settings_of(rules))._hold(columns, self._classes, tree, rules, self.seed_)
            for tree in self.trees_
        ]

    @property
    def estimators_samples_(self) -> list[list[int]]:
        """The rows that each member drew, redrawn from the seed on every use."""
        return [self.bags_.sample(member) for member in range(self.n_estimators_)]

    def permutation_details(
        self, X: Any, y: Any, groups: Any = None, given: Any = None, permutations: Any = None
    ) -> PermutationImportance:
        """OOB permutation importance, with standard errors and values for each class.

        X and y are the training data. `groups` lists columns that move together (by default,
        each alone). With `given`, values move only between rows that the member's cuts on those
        columns keep together. `permutations` replaces each member's shuffle of its OOB rows.
        """
        return measure_importance(self, X, y, groups, given, permutations)

    def permutation_importance(
        self, X: Any, y: Any, scaled: bool = False, **options: Any
    ) -> list[Any]:
        """For each feature, the mean rise in a member's OOB error when that feature is shuffled.

        `scaled` divides by the standard error. The options are those of `permutation_details`.
        """
        details = self.permutation_details(X, y, **options)
        return details.scaled if scaled else details.raw


@dataclass(eq=False, repr=False)
class BaseLearner:
    """Makes `estimator` the first parameter."""

    estimator: Any = None


@dataclass(eq=False, repr=False)
class Bagging(Ensemble, BaseLearner):
    """Bags `estimator`: by default a fully grown tree that tries every feature."""

    def _learner(self, p: int) -> Any:
        classifying, learner = self._estimator_type == "classifier", self.estimator
        if isinstance(learner, type):
            raise InputError(f"estimator must be an instance: write {learner.__name__}()")
        if isinstance(learner, Model) and learner._estimator_type != self._estimator_type:
            raise InputError(f"{type(self).__name__} cannot bag a {type(learner).__name__}")
        if learner is None or isinstance(learner, DecisionTree):
            return (learner or TreeSettings())._rules(p, classifying, usual_tie_break="random")
        soft = classifying and self.voting == "soft"
        for method in ["fit", "predict"] + ["predict_proba"] * soft:
            if not hasattr(learner, method):
                raise InputError(f"estimator needs a {method} method, which {learner!r} lacks")
        return learner


@dataclass(eq=False, repr=False)
class RandomForest(TreeSettings, Ensemble):
    """Bagged trees whose nodes each choose among `max_features` drawn features."""

    def _learner(self, p: int) -> Rules:
        settings = replace(self, max_features=None) if self.max_features == "tune" else self
        return settings._rules(p, self._estimator_type == "classifier", usual_tie_break="random")


class BaggedRegressor(Ensemble, Regressor):
    """A mean of members, with error bars."""

    def predict_variance(
        self, X: Any, method: str = "jackknife", corrected: bool = True
    ) -> list[float]:
        """For each row, how much its prediction would vary over training sets.

        `method` is "jackknife" or "infinitesimal". Both need about as many members as rows.
        """
        plain = one_of("method", method, ["jackknife", "infinitesimal"]) == "jackknife"
        members, n = whole_number("the number of members", self.n_estimators_, 2), self.bags_.n_rows
        bags = [self.bags_.bag(member) for member in range(members)]
        if not self.bags_.replace or any(sum(bag) != n for bag in bags):
            raise InputError(
                "error bars need bootstrap bags of n draws: bootstrap=True, max_samples=None"
            )
        by_row = (uncertainty.members_omitting if plain else uncertainty.members_drawing)(bags)
        estimate = uncertainty.jackknife if plain else uncertainty.infinitesimal_jackknife
        rows = self.columns_.encode(X)
        return [
            uncertainty.reported(estimate(own, by_row), corrected) for own in self._answers(rows)
        ]

    def predict_standard_error(self, X: Any, method: str = "jackknife") -> list[float]:
        """The square root of `predict_variance`. It leaves out bias and the noise in y."""
        return list(map(sqrt, self.predict_variance(X, method)))


class BaggingRegressor(Bagging, BaggedRegressor):
    """The mean of members fitted to bootstrap samples."""


@dataclass(eq=False, repr=False)
class BaggingClassifier(Bagging, Classifier):
    """The vote of members fitted to bootstrap samples."""

    voting: str = "hard"


@dataclass(eq=False, repr=False)
class RandomForestRegressor(RandomForest, BaggedRegressor):
    """Bagged regression trees, drawing a third of the features at each node."""

    max_features: int | float | str | None = "third"


@dataclass(eq=False, repr=False)
class RandomForestClassifier(RandomForest, Classifier):
    """Bagged classification trees, drawing the square root of the features at each node."""

    max_features: int | float | str | None = "sqrt"
    voting: str = "hard"
