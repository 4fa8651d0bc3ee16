"""A summary as tables, and as text for a terminal."""

from __future__ import annotations

from textwrap import fill
from typing import Any

from ..formats.text import aligned, figure, percent, printable
from .summary import Summary, ranked

Table = list[list[Any]]
MOST_CLASSES_SHOWN = 20
MOST_FEATURES_SHOWN = 40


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
        ["Trees" if m else "Members", f"{summary['trees']} (seed {summary['seed']})"],
        ["Features per node (m)", f"{m} of {p} ({'bagging' if m == p else 'random forest'})"]
        if m
        else ["Learner", summary["learner"]],
    ]
    if summary["bags"]:
        rows.append(["Bags", summary["bags"]])
    if summary["tuning"]:
        errors = ", ".join(
            f"{tried}: {figure(value, 3)}" for tried, value in summary["tuning"].items()
        )
        rows.append(["OOB error by m", errors])
    rows.append(["OOB error", loss(summary["oob_error"])])
    if 0 < summary["oob_rows"] < summary["rows"]:
        rows[-1][1] += f", on the {summary['oob_rows']} rows that were ever out of bag"
    if not classifying:
        rows.append(["OOB variance explained", percent(summary["variance_explained"])])
    elif summary["oob_rows"]:
        rows += rare_class_rows(summary)
    if summary["test_rows"]:
        rows.append(
            ["Test error", f"{loss(summary['test_error'])}, on {summary['test_rows']} rows"]
        )
    return rows


def rare_class_rows(summary: Summary) -> Table:
    """What the OOB error alone would hide."""
    rows = [
        ["Error of a guess", f"{percent(summary['guessing_error'])}, always the commonest class"],
        ["OOB balanced error", f"{percent(summary['balanced_error'])}, the mean over the classes"],
        ["OOB Brier score", f"{figure(summary['brier_score'])}, the squared error of the shares"],
    ]
    if summary["auc"] is not None:
        rows.append(["OOB AUC", f"{figure(summary['auc'])}, where 0.5 is chance and 1 is perfect"])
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
    """Permutation importance with its standard error and, for trees, impurity importance."""
    heads = {
        "permutation": "permutation",
        "permutation_standard_error": "std. error",
        "permutation_scaled": "scaled",
    }
    if summary["max_features"]:
        heads["impurity"] = "impurity"
    body = [
        [name, *(figure(entry[key]) for key in heads)]
        for name, entry in ranked(summary["importance"])
    ]
    return [["feature", *heads.values()], *body]


def per_class_table(summary: Summary) -> Table:
    """Permutation importance among the rows of each class."""
    body = [
        [name, *(figure(v, 3) for v in entry["permutation_per_class"])]
        for name, entry in ranked(summary["importance"])
    ]
    return [["feature", *summary["classes"]], *body]


def importance_title(summary: Summary) -> str:
    """What the table's columns mean."""
    given = f" given {', '.join(map(str, summary['given']))}" if summary["given"] else ""
    impurity = "; impurity: gain per tree" if summary["max_features"] else ""
    return f"Importance (permutation: rise in OOB error{given}{impurity})"


def summary_text(summary: Summary, per_class: bool = False) -> str:
    """The summary for a terminal."""
    lines = aligned(headline_table(summary), left_columns=2)
    if summary.get("warning"):
        lines += ["", fill(summary["warning"], 80)]
    if summary["task"] == "classification":
        lines += ["", "OOB confusion table", *aligned(confusion_table(summary))]
    tables = {importance_title(summary): importance_table(summary)}
    if per_class:
        tables["Permutation importance within each class"] = per_class_table(summary)
    for title, table in tables.items():
        lines += ["", printable(title), *aligned(table[: MOST_FEATURES_SHOWN + 1])]
        if (hidden := len(table) - 1 - MOST_FEATURES_SHOWN) > 0:
            lines.append(f"... and {hidden} more; --json lists them all")
    return "\n".join(lines)
