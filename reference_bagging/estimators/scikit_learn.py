"""What scikit-learn asks of an estimator. Only scikit-learn calls these, so it is loaded."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from inspect import signature
from typing import Any

from ..errors import NotAvailableError

ROUTED = {"fit": ["sample_weight", "groups", "samples"], "score": ["sample_weight"]}


def tags(estimator_type: str) -> Any:
    """What the estimator takes and gives."""
    utils = sys.modules["sklearn.utils"]
    classifying = estimator_type == "classifier"
    return utils.Tags(
        estimator_type=estimator_type,
        target_tags=utils.TargetTags(required=True),
        input_tags=utils.InputTags(allow_nan=True, string=True),
        classifier_tags=utils.ClassifierTags() if classifying else None,
        regressor_tags=None if classifying else utils.RegressorTags(),
    )


def metadata_request(estimator: object, asked: Mapping[str, Mapping[str, Any]]) -> Any:
    """Which extra arguments its methods take, and which of them the user wants passed on."""
    request = sys.modules["sklearn.utils.metadata_routing"].MetadataRequest(owner=estimator)
    for method, names in ROUTED.items():
        for name in signature(getattr(estimator, method)).parameters.keys() & names:
            getattr(request, method).add_request(param=name, alias=asked.get(method, {}).get(name))
    return request


def not_fitted(estimator: object) -> NotAvailableError:
    """The error for an estimator without a fit."""
    return NotAvailableError(
        f"this {type(estimator).__name__} is not fitted yet; call fit(X, y) first"
    )
