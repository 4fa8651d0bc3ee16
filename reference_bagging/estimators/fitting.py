"""From an estimator's parameters and the user's data to the record of a fit."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from typing import Any

from ..core.randomness import FEATURES, key_for
from ..core.rules import Rules
from ..core.table import Table
from ..engine import api as engine
from ..errors import ParameterError, one_of
from ..record import Fit, Recipe, fingerprint_of
from ..tables.columns import Columns
from ..tables.targets import class_targets, numeric_targets
from ..tables.training import training_table
from .bag_settings import ensemble_bags, lone_tree_bag
from .growing import Progress, grow_ensemble, oob_results, tuned
from .members import Job
from .parameters import Parameters, unfitted_copy
from .settings import rules_from, switch


def lone_tree(model: Parameters, X: Any, y: Any, sample_weight: Any) -> Fit:
    """One tree on every row."""
    params = model.get_params(deep=False)
    columns, classes, table = encoded(model, X, y, params["categorical"])
    rules = rules_from(params, len(columns.columns), bool(classes), tie_break="first")
    bags = lone_tree_bag(params, table.y, classes or (), sample_weight)
    tree = engine.grow(engine.prepare(table), bags.bag(0), rules, key_for(bags.seed, FEATURES, 0))
    voting, fingerprint = "soft" if classes else "mean", fingerprint_of(table.X, table.y)
    return Fit(recipe_of(model), columns, classes, voting, (tree,), rules, bags, fingerprint)


def ensemble(
    model: Parameters,
    X: Any,
    y: Any,
    samples: Any,
    sample_weight: Any,
    groups: Any,
    progress: Progress,
) -> Fit:
    """Many members, each on its bag."""
    params = model.get_params(deep=False)
    tree_params = tree_parameters(model, params)
    categorical = params["categorical"]
    if categorical is None and tree_params:
        categorical = tree_params.get("categorical")
    columns, classes, table = encoded(model, X, y, categorical)
    bags = ensemble_bags(params, table.y, classes or (), samples, sample_weight, groups)
    voting = one_of("voting", params["voting"], ["hard", "soft"]) if classes else "mean"
    tune = isinstance(params.get("max_features"), str) and params["max_features"] == "tune"
    learner, prepared = params.get("estimator"), None
    if tree_params is not None:
        tree_params = {**tree_params, "max_features": None} if tune else tree_params
        learner = rules_from(tree_params, len(columns.columns), bool(classes), tie_break="random")
        prepared = engine.prepare(table)
    elif voting == "soft" and not hasattr(learner, "predict_proba"):
        voting = "hard"  # such a member's share of its one class is 1
    with_oob = switch("oob_score", params["oob_score"])
    job = Job(columns, classes, table, bags, voting, with_oob, learner, prepared)
    grown, errors = (
        tuned(job, params, progress) if tune else (grow_ensemble(job, params, progress), None)
    )
    return Fit(
        recipe_of(model),
        columns,
        classes,
        voting,
        grown.members,
        grown.job.learner if isinstance(learner, Rules) else None,
        bags,
        fingerprint_of(table.X, table.y),
        None if grown.tally is None else oob_results(job, grown.tally),
        errors,
    )


def encoded(
    model: Parameters, X: Any, y: Any, categorical: Any
) -> tuple[Columns, tuple[Any, ...] | None, Table]:
    """The columns and classes that X and y turn out to have, and the table of their numbers."""
    columns, rows = training_table(X, categorical)
    if model._estimator_type == "regressor":
        return columns, None, Table(rows, numeric_targets(y, len(rows)), 0, columns.categories)
    classes, numbers = class_targets(y, len(rows))
    return columns, tuple(classes), Table(rows, numbers, len(classes), columns.categories)


def tree_parameters(model: Parameters, params: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The settings of an ensemble's trees; None if it bags some other learner."""
    learner = params.get("estimator")
    if learner is None:
        return params
    if isinstance(learner, type):
        raise ParameterError("estimator", f"must be an instance: write {learner.__name__}()")
    if isinstance(learner, Parameters) and learner._estimator_type not in (
        None,
        model._estimator_type,
    ):
        problem = f"is wrong: {type(model).__name__} cannot bag a {type(learner).__name__}"
        raise ParameterError("estimator", problem)
    if is_our_tree(learner):
        if getattr(learner, "class_weight", None) is not None:
            raise ParameterError("class_weight", "belongs on the ensemble, which draws the bags")
        return dict(learner.get_params(deep=False))
    for method in "fit", "predict":
        if not hasattr(learner, method):
            raise ParameterError("estimator", f"needs a {method} method, which {learner!r} lacks")
    return None


def is_our_tree(learner: object) -> bool:
    """Whether a learner is one of our lone trees, which the engine can grow on a bag directly."""
    return isinstance(learner, Parameters) and hasattr(type(learner), "tree_")


def recipe_of(model: Parameters) -> Recipe:
    """A copy of the parameters. An executor is a live thing, and is left out."""
    parameters = {}
    for name, value in model.get_params(deep=False).items():
        if name == "estimator" and value is not None:
            parameters[name] = recipe_of(value) if is_our_tree(value) else unfitted_copy(value)
        elif name != "executor":
            parameters[name] = copy(value)
    ours = (kind for kind in type(model).__mro__ if kind.__module__.startswith(f"{__package__}."))
    return Recipe(next(ours).__name__, parameters)
