"""From the estimator that a user passes to the parts of its record that a figure needs."""

from __future__ import annotations

from ..core.tree import Tree
from ..errors import InputError, NotAvailableError, whole_number
from ..estimators.base import Model
from ..record import Fit, OobResults


def record_of(model: Model) -> Fit:
    """The record of any fitted estimator of ours."""
    if not isinstance(model, Model):
        kind = f"{type(model).__module__}.{type(model).__name__}"
        raise InputError(f"this needs one of reference_bagging's estimators, not a {kind}")
    return model.fit_


def ensemble_of(model: Model) -> Fit:
    """The record of a model that has bags."""
    fit = record_of(model)
    if not fit.is_ensemble:
        raise NotAvailableError("this needs a fitted ensemble, not a lone tree")
    return fit


def oob_of(fit: Fit) -> OobResults:
    """The out-of-bag results."""
    if fit.oob is None:
        raise NotAvailableError("this needs an ensemble that was fitted with oob_score=True")
    return fit.oob


def tree_of(fit: Fit, member: int) -> Tree:
    """One member's nodes."""
    return fit.tree(whole_number("member", member, 0, len(fit.members) - 1))
