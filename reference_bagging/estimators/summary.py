"""What there is to say about a fitted forest: as plain data, and as text."""

from __future__ import annotations

from textwrap import fill
from typing import Any

from ..analysis.tuning import errors_disagree
from ..engine.exact import sum_over
from ..engine.oob import error
from ..errors import InputError
from ..formats.text import aligned, figure, percent, printable
from .inputs import numeric_targets, target_cells
from .permutation import named_groups

Summary = dict[str, Any]
Table = list[list[Any]]
MOST_CLASSES_SHOWN = 20
MOST_FEATURES_SHOWN = 40
TEST_WORSE = (
    "The test error is higher than the OOB error by more than chance allows. Usual causes: "
    "training rows that repeat or come in groups (one subject, one day), which flatter the OOB "
    "error; or test rows from another time, place or unit of measure."
)
TEST_BETTER = (
    "The test error is lower than the OOB error by more than chance allows. Usual causes: "
    "test rows that are also training rows; easier test rows; or so few trees that each OOB "
    "prediction rests on a handful."
)


def summarize(
    model: Any,
    X: Any,
    y: Any,
    target: str = "y",
    test: tuple[Any, Any] | None = None,
    **importance: Any,
) -> Summary:
    """The results of an ensemble fitted on X and y, with its error on a test pair if there is one.

    `importance` takes the `groups` and `given` of `permutation_details`.
    """
    if not hasattr(model, "bags_"):
        raise InputError(f"a summary needs a fitted ensemble, not {model!r}")
    classifying, rules = hasattr(model, "classes_"), model.rules_
    entries = importance_entries(model, X, y, **importance)
    summary: Summary = {
        "task": "classification" if classifying else "regression",
        "target": target,
        "rows": model.bags_.n_rows,
        "features": model.n_features_in_,
        "learner": "tree" if rules else repr(model.estimator),
        "trees": model.n_estimators_,
        "max_features": rules.max_features if rules else None,
        "tuning": getattr(model, "tuning_", None),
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
        read = target_cells if classifying else numeric_targets
        predicted = model.predict(test[0])
        truths = read(test[1], len(predicted))
        summary.update(test_rows=len(truths), test_error=error(truths, predicted, classifying))
        pairs = zip(read(y, summary["rows"]), model.oob_prediction_)
        unseen = [(truth, guess) for truth, guess in pairs if guess is not None]
        if errors_disagree(unseen, list(zip(truths, predicted)), classifying):
            summary["warning"] = (
                TEST_WORSE if summary["test_error"] > model.oob_error_ else TEST_BETTER
            )
    return {**summary, "given": importance.get("given") or None, "importance": entries}


def importance_entries(model: Any, X: Any, y: Any, groups: Any = (), given: Any = None) -> Summary:
    """Both importances of every feature, and then of every group."""
    columns = model.columns_
    every = dict(named_groups(columns, None) + named_groups(columns, groups))
    details = model.permutation_details(X, y, every, given or None)
    gains = getattr(model, "impurity_importance_", None)
    entries: Summary = {}
    for j, (name, features) in enumerate(every.items()):
        entries[name] = {
            "impurity": sum_over([gains[own] for own in set(features)], 1) if gains else None,
            "permutation": details.raw[j],
            "permutation_standard_error": details.standard_error[j],
            "permutation_scaled": details.scaled[j],
        }
        if details.per_class:
            entries[name]["permutation_per_class"] = [own[j] for own in details.per_class.values()]
    return entries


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
    if summary["tuning"]:
        tried = ", ".join(f"{own}: {figure(value, 3)}" for own, value in summary["tuning"].items())
        rows.append(["OOB error by m", tried])
    rows.append(["OOB error", loss(summary["oob_error"])])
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


def ranked(summary: Summary) -> list[tuple[str, Summary]]:
    """The features and groups, most important first."""
    return sorted(
        summary["importance"].items(),
        key=lambda item: (-(item[1]["permutation"] or 0), -(item[1]["impurity"] or 0)),
    )


def importance_table(summary: Summary) -> Table:
    """Permutation importance with its standard error and, for trees, impurity importance."""
    heads = {
        "permutation": "permutation",
        "permutation_standard_error": "std. error",
        "permutation_scaled": "scaled",
    }
    if summary["max_features"]:
        heads["impurity"] = "impurity"
    body = [[name, *(figure(entry[key]) for key in heads)] for name, entry in ranked(summary)]
    return [["feature", *heads.values()], *body]


def per_class_table(summary: Summary) -> Table:
    """Permutation importance among the rows of each class."""
    body = [
        [name, *(figure(v, 3) for v in entry["permutation_per_class"])]
        for name, entry in ranked(summary)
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
