"""What there is to say about a fitted ensemble, as plain data."""

from __future__ import annotations

from collections import Counter
from math import fsum, inf
from typing import Any

from ..analysis import scores
from ..analysis.tuning import errors_disagree
from ..core.oob import error
from ..core.table import Table
from ..errors import InputError
from ..estimators import importances
from ..record import Fit, OobResults

Summary = dict[str, Any]
TEST_WORSE = (
    "The test error is higher than the OOB error by more than chance allows. Usual causes: "
    "training rows that repeat or come in groups (one subject, one day), which flatter the OOB "
    "error unless the groups are named; or test rows from another time, place or unit of measure."
)
TEST_BETTER = (
    "The test error is lower than the OOB error by more than chance allows. Usual causes: "
    "test rows that are also training rows; easier test rows; or so few trees that each OOB "
    "prediction rests on a handful."
)


def summarize(
    fit: Fit,
    X: Any,
    y: Any,
    target: str = "y",
    test: tuple[Any, Any] | None = None,
    groups: Any = (),
    given: Any = None,
) -> Summary:
    """The results of an ensemble fitted on X and y, with its error on a test pair if there is one.

    `groups` and `given` are those of `permutation_details`.
    """
    oob = fit.oob
    if oob is None:
        raise InputError("a summary needs an ensemble that was fitted with oob_score=True")
    table = fit.training_table(X, y)
    summary: Summary = {
        "task": "classification" if fit.classes else "regression",
        "target": target,
        "rows": fit.bags.n_rows,
        "features": fit.n_features,
        "learner": "tree" if fit.rules else repr(fit.recipe.parameters["estimator"]),
        "trees": len(fit.members),
        "max_features": fit.rules.max_features if fit.rules else None,
        "tuning": fit.tuning,
        "seed": fit.seed,
        "bags": bags_in_words(fit),
        "oob_rows": sum(guess is not None for guess in oob.predictions),
        "oob_error": oob.error,
        "test_rows": None,
        "test_error": None,
    }
    summary.update(
        class_figures(fit, oob, table) if fit.classes else {"variance_explained": oob.score}
    )
    if test:
        summary.update(test_figures(fit, oob, table, fit.test_table(*test)))
    if caveat := fit.oob_caveat:  # it would also explain a gap from the test error
        summary["warning"] = caveat
    summary["given"] = given or None
    summary["importance"] = importance_entries(fit, table, groups, given)
    return summary


def bags_in_words(fit: Fit) -> str | None:
    """How the bags were drawn, unless it was row by row with equal chances."""
    plan, ways = fit.bags.plan, []
    if plan and plan.weights:
        ways.append("by weight")
    if plan and plan.strata:
        ways.append("class by class")
    if plan and plan.groups:
        ways.append(f"as {plan.n_units:,} whole groups")
    return f"drawn {', '.join(ways)}" if ways else None


def class_figures(fit: Fit, oob: OobResults, table: Table) -> Summary:
    """The confusion table, and measures of the OOB predictions that rare classes cannot flatter."""
    confusion = [[row.get(k, 0) for k in range(fit.n_classes)] for row in oob.confusion]
    figures: Summary = {"classes": list(fit.classes or ()), "confusion": confusion}
    figures.update(dict.fromkeys(["guessing_error", "balanced_error", "brier_score", "auc"]))
    rows = [row for row, guess in enumerate(oob.predictions) if guess is not None]
    if rows:
        sizes = Counter(table.y[row] for row in fit.bags.counted(range(len(table.y))))
        y, shares = [int(table.y[row]) for row in rows], [oob.shares[row] for row in rows]
        figures["guessing_error"] = scores.guessing_error(list(sizes.values()))
        if len(set(y)) == len(sizes):  # it is undefined while some class has no OOB row
            figures["balanced_error"] = scores.balanced_error(confusion)
        figures["brier_score"] = scores.brier_score(y, shares, fit.n_classes)
        if fit.n_classes == 2:
            figures["auc"] = scores.auc(y, [row.get(1, 0.0) for row in shares])
    return figures


def test_figures(fit: Fit, oob: OobResults, table: Table, test: Table) -> Summary:
    """The error on other rows, with a warning if it is too far from the OOB error."""
    predicted = fit.predict(test.X)
    loss = error(test.y, predicted, fit.n_classes)
    figures: Summary = {"test_rows": len(test.y), "test_error": loss}
    unseen = [(truth, guess) for truth, guess in zip(table.y, oob.predictions) if guess is not None]
    if errors_disagree(unseen, list(zip(test.y, predicted)), bool(fit.classes)):
        figures["warning"] = TEST_WORSE if (loss or 0) > (oob.error or 0) else TEST_BETTER
    return figures


def importance_entries(fit: Fit, table: Table, groups: Any = (), given: Any = None) -> Summary:
    """Both importances of every feature, and then of every group."""
    named = importances.named_groups(fit.columns, None)
    every = dict(named + importances.named_groups(fit.columns, groups))
    # Labels, since a column's number could be another column's name.
    by_label = {name: [fit.columns.labels[j] for j in group] for name, group in every.items()}
    details = importances.out_of_bag(fit, table, by_label, given or None)
    gains = fit.importances() if fit.rules else None
    entries: Summary = {}
    for place, (name, features) in enumerate(every.items()):
        entries[name] = {
            "impurity": total_gain([gains[j] for j in set(features)]) if gains else None,
            "permutation": details.raw[place],
            "permutation_standard_error": details.standard_error[place],
            "permutation_scaled": details.scaled[place],
        }
        if details.per_class:
            by_class = details.per_class.values()
            entries[name]["permutation_per_class"] = [values[place] for values in by_class]
    return entries


def total_gain(gains: list[float]) -> float:
    """The sum of some features' impurity importances, rounded once."""
    try:
        return fsum(gains)
    except OverflowError:
        return inf


def ranked(importance: Summary) -> list[tuple[str, Summary]]:
    """The features and groups, most important first."""
    return sorted(
        importance.items(),
        key=lambda item: (-(item[1]["permutation"] or 0), -(item[1]["impurity"] or 0)),
    )
