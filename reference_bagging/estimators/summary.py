"""What there is to say about a fitted forest: as plain data, and as text."""

from __future__ import annotations

from textwrap import fill
from typing import Any

from ..core.oob import error
from ..formats.text import aligned, figure, percent
from .inputs import numeric_targets, target_cells

Summary = dict[str, Any]
Table = list[list[Any]]
MOST_CLASSES_SHOWN = 20
MOST_FEATURES_SHOWN = 40


def summarize(
    model: Any, X: Any, y: Any, target: str = "y", test: tuple[Any, Any] | None = None
) -> Summary:
    """The results of a forest fitted on X and y, with its error on a test pair if there is one."""
    classifying = hasattr(model, "classes_")
    details = model.permutation_details(X, y)
    summary: Summary = {
        "task": "classification" if classifying else "regression",
        "target": target,
        "rows": model.bags_.n_rows,
        "features": model.n_features_in_,
        "trees": model.n_estimators_,
        "max_features": model.rules_.max_features,
        "seed": model.seed_,
        "oob_rows": sum(guess is not None for guess in model.oob_prediction_),
        "oob_error": model.oob_error_,
        "test_rows": None,
        "test_error": None,
    }
    if classifying:
        summary.update(classes=model.classes_, confusion=model.oob_confusion_)
    else:
        summary.update(variance_explained=model.oob_score_)
    if test:
        predicted = model.predict(test[0])
        truths = (target_cells if classifying else numeric_targets)(test[1], len(predicted))
        summary.update(test_rows=len(truths), test_error=error(truths, predicted, classifying))
    summary["importance"] = {
        name: {
            "impurity": impurity,
            "permutation": details.raw[j],
            "permutation_standard_error": details.standard_error[j],
            "permutation_scaled": details.scaled[j],
        }
        for j, (name, impurity) in enumerate(zip(details.names, model.impurity_importance_))
    }
    if classifying:
        for j, entry in enumerate(summary["importance"].values()):
            entry["permutation_per_class"] = [own[j] for own in details.per_class.values()]
    return summary


def headline_table(summary: Summary) -> Table:
    """The task, the sizes and the errors."""
    classifying = summary["task"] == "classification"
    m, p = summary["max_features"], summary["features"]

    def loss(value: float | None) -> str:
        if value is None:
            return "undefined: no row was out of bag"
        return f"{percent(value)} misclassified" if classifying else f"{figure(value)} mean squared"

    rows = [
        ["Task", f"{summary['task']} of {summary['target']}"],
        ["Rows", summary["rows"]],
        ["Trees", f"{summary['trees']} (seed {summary['seed']})"],
        ["Features per node (m)", f"{m} of {p} ({'bagging' if m == p else 'random forest'})"],
        ["OOB error", loss(summary["oob_error"])],
    ]
    if 0 < summary["oob_rows"] < summary["rows"]:
        rows[-1][1] += f", on the {summary['oob_rows']} rows that were ever out of bag"
    if not classifying:
        rows.append(["Variance explained", percent(summary["variance_explained"])])
    if summary["test_rows"]:
        rows.append(
            ["Test error", f"{loss(summary['test_error'])}, on {summary['test_rows']} rows"]
        )
    return rows


def confusion_table(summary: Summary) -> Table:
    """Actual classes down, predicted across; with many classes, only each one's error."""
    classes, table = summary["classes"], summary["confusion"]
    errors = [percent(1 - row[k] / sum(row) if any(row) else None) for k, row in enumerate(table)]
    if len(classes) > MOST_CLASSES_SHOWN:
        return [["actual", "rows", "error"], *map(list, zip(classes, map(sum, table), errors))]
    heads = classes
    if sum(len(str(label)) + 2 for label in classes) > 56:  # number them, to stay narrow
        heads = list(range(1, len(classes) + 1))
        classes = [f"{number:>2} {label}" for number, label in zip(heads, classes)]
    body = [[label, *row, share] for label, row, share in zip(classes, table, errors)]
    return [["actual \\ predicted", *heads, "error"], *body]


def importance_table(summary: Summary) -> Table:
    """The features, most important first."""
    keys = ["permutation", "permutation_standard_error", "permutation_scaled", "impurity"]
    ranked = sorted(
        summary["importance"].items(),
        key=lambda item: (-(item[1]["permutation"] or 0), -item[1]["impurity"]),
    )
    body = [[name, *(figure(entry[key]) for key in keys)] for name, entry in ranked]
    return [["feature", "permutation", "std. error", "scaled", "impurity"], *body]


def summary_text(summary: Summary) -> str:
    """The summary for a terminal."""
    lines = aligned(headline_table(summary), left_columns=2)
    if summary.get("warning"):
        lines += ["", fill(summary["warning"], 80)]
    if summary["task"] == "classification":
        lines += ["", "OOB confusion table", *aligned(confusion_table(summary))]
    table = importance_table(summary)
    lines += ["", "Importance (permutation: rise in OOB error; impurity: gain per tree)"]
    lines += aligned(table[: MOST_FEATURES_SHOWN + 1])
    if (hidden := len(table) - 1 - MOST_FEATURES_SHOWN) > 0:
        lines.append(f"... and {hidden} more; --json lists them all")
    return "\n".join(lines)
