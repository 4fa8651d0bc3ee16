"""One of our own fits as a dump. Its bags and feature draws are worked out again by core."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from ...core.bag_plans import BagPlan, drawn_rows
from ...core.bootstrap import bag_of
from ...core.randomness import BAG, FEATURES, key_for
from ...core.table import Row
from ...errors import InputError
from ...record import Fit
from ..dump import Dump, Member, OnDemand, Sampling, Settings
from .common import class_numbers

T = TypeVar("T")


def our_dump(fit: Fit, X: Any, y: Any, with_claims: bool = True) -> Dump:
    """The fit, to be judged on the data given."""
    if fit.rules is None:
        raise InputError("cannot audit this ensemble: its members are not our trees")
    if fit.fingerprint is None:
        raise InputError("this is one member of an ensemble; audit the ensemble, which has its bag")
    table, plan, n = fit.test_table(X, y), fit.bags.plan, fit.bags.n_rows
    if len(table.y) != n:
        raise InputError(f"X has {len(table.y)} rows, but the model was fitted on {n}")

    def member(number: int) -> Member:
        if plan is None:
            bag = fit.bags.bag(number)
        else:
            bag = bag_of(drawn_rows(plan, key_for(fit.seed, BAG, number)), n)
        return Member(fit.tree(number), bag, key=key_for(fit.seed, FEATURES, number))

    return Dump(
        table.X,
        class_numbers(y, n, fit.classes) if fit.classes else table.y,
        [
            list(map(str, column.levels)) if column.kind == "category" else None
            for column in fit.columns.columns
        ],
        list(fit.classes) if fit.classes else None,
        fit.voting,
        OnDemand(member, len(fit.members)),
        Settings(**vars(fit.rules)),
        Sampling("given") if plan is None else sampling_of(plan),
        our_claims(fit, table.X) if with_claims else {},
        ours=True,
    )


def sampling_of(plan: BagPlan) -> Sampling:
    """A plan, with an entry for each row where it has one for each group."""

    def by_row(values: Sequence[T] | None) -> Sequence[T] | None:
        return [values[group] for group in plan.groups] if values and plan.groups else values

    return Sampling(
        "bootstrap" if plan.replace else "subsample",
        plan.n_draws,
        weights=by_row(plan.weights),
        strata=by_row(plan.strata),
        groups=plan.groups,
    )


def our_claims(fit: Fit, rows: Sequence[Row]) -> dict[str, Any]:
    """What the fit says about these rows and about itself."""
    claims: dict[str, Any] = {
        "predictions": fit.predict(rows),
        "impurity_importance": fit.importances(),
    }
    if fit.classes:
        claims["probabilities"] = fit.shares(rows)
    if oob := fit.oob:
        claims.update(oob_predictions=list(oob.predictions), oob_error=oob.error)
        if not fit.classes:
            claims["explained"] = oob.score
        elif oob.shares:
            claims["oob_probabilities"] = [
                [shares.get(label, 0.0) if shares else None for label in range(fit.n_classes)]
                for shares in oob.shares
            ]
    return claims
