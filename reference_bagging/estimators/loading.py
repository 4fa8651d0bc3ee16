"""A saved record as an estimator again."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..record import Recipe
from .bagging import BaggingClassifier, BaggingRegressor
from .base import Model
from .forests import RandomForestClassifier, RandomForestRegressor
from .trees import DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor

if TYPE_CHECKING:
    from ..formats.files import Path

TREES = DecisionTreeRegressor, DecisionTreeClassifier
ENSEMBLES = BaggingRegressor, BaggingClassifier, RandomForestRegressor, RandomForestClassifier


def load(path: Path) -> Any:
    """The model in a file that `save` wrote. Only data is read; nothing in the file is run."""
    from ..formats.saving import read_fit

    fit, source = read_fit(path), os.fspath(path)
    model = unfitted(fit.recipe, (*TREES, *ENSEMBLES), source)
    wrong_task = (fit.classes is None) != (model._estimator_type == "regressor")
    if wrong_task or fit.is_ensemble == isinstance(model, DecisionTree):
        raise InputError(f"{source} holds trees that do not suit a {fit.recipe.kind}")
    return model._hold(fit)


def unfitted(recipe: Recipe, kinds: tuple[type[Model], ...], source: str) -> Model:
    """The estimator that a recipe describes. Its parameters are checked if it is fitted again."""
    by_name = {kind.__name__: kind for kind in kinds}
    if recipe.kind not in by_name:
        raise InputError(f"{source}: the class must be one of {list(by_name)}, not {recipe.kind!r}")
    model = by_name[recipe.kind]()
    for name, value in recipe.parameters.items():
        if name not in model.get_params(deep=False):
            raise InputError(f"{source}: a {recipe.kind} has no parameter {name!r}")
        setattr(model, name, unfitted(value, TREES, source) if isinstance(value, Recipe) else value)
    return model
