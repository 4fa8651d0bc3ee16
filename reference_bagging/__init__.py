"""The reference implementation of bagging: exact, readable, and free of dependencies."""

from .errors import InputError
from .estimators.base import load
from .estimators.ensembles import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from .estimators.trees import DecisionTreeClassifier, DecisionTreeRegressor

__version__ = "0.1.0"
__all__ = [
    "BaggingClassifier",
    "BaggingRegressor",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "InputError",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "load",
]
