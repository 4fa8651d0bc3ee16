"""Fitted Python models as dumps, one file a library. No library is imported: its model is read."""

from __future__ import annotations

from typing import Any

from ...errors import InputError
from ...estimators.base import Model
from ..dump import Dump, OnDemand
from ..reading import read_dump
from .common import Foreign
from .lightgbm import lightgbm_dumps
from .ours import our_dump
from .scikit_learn import sklearn_claims, sklearn_dump
from .xgboost import xgboost_dumps
from .ydf import ydf_dump

__all__ = [
    "dumps_of",
    "lightgbm_dumps",
    "sklearn_claims",
    "sklearn_dump",
    "xgboost_dumps",
    "ydf_dump",
]


def dumps_of(
    model: Foreign,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    learner: Any = None,
    sample: int | None = None,
) -> list[Dump]:
    """The dump of a fitted model or, if it keeps a forest for each class, one for each class.

    If only a `sample` of the trees will be audited, costly claims may be left out.
    """
    if X is None or y is None:
        raise InputError("audit(model, X, y) needs the data that the model was fitted on")
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    if learner is not None and "ydf" not in packages:
        raise InputError("only a YDF model takes a learner; the others record their own settings")
    if isinstance(model, Model):
        return [our_dump(model.fit_, X, y, sample is None or sample >= len(model.fit_.members))]
    if sample_weight is not None and packages & {"lightgbm", "xgboost", "ydf"}:
        raise InputError("cannot audit sample_weight in this library: the audit does not model it")
    if not getattr(model, "__sklearn_is_fitted__", lambda: True)():
        raise InputError(f"cannot audit this {type(model).__name__}: it is not fitted")
    if "lightgbm" in packages:
        documents = lightgbm_dumps(model, X, y, OnDemand)
    elif "xgboost" in packages:
        documents = xgboost_dumps(model, X, y, OnDemand)
    elif "ydf" in packages:
        documents = [ydf_dump(model, X, y, learner, OnDemand)]
    else:
        with_claims = sample is None or sample >= len(getattr(model, "estimators_", [model]))
        documents = [sklearn_dump(model, X, y, sample_weight, OnDemand, with_claims)]
    return list(map(read_dump, documents))
