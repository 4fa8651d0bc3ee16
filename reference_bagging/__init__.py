"""The reference implementation of bagging: exact, readable, and free of dependencies."""

from typing import TYPE_CHECKING, Any

from .errors import InputError
from .estimators.bagging import BaggingClassifier, BaggingRegressor
from .estimators.forests import RandomForestClassifier, RandomForestRegressor
from .estimators.loading import load
from .estimators.trees import DecisionTreeClassifier, DecisionTreeRegressor

if TYPE_CHECKING:
    from .tables import read_csv

__version__ = "0.2.0"
__all__ = [
    "BaggingClassifier",
    "BaggingRegressor",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "InputError",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "load",
    "read_csv",
]


def __getattr__(name: str) -> Any:
    if name != "read_csv":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .tables import read_csv  # loaded on first use, which keeps the import quick

    return read_csv
