"""One page about one fitted ensemble."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import __version__
from ..record import Fit
from .diagram import tree_diagram
from .drawing import element, escape
from .page import Page, figure_html, page, table_html
from .results import importance_bars, oob_curve_plot, predictions_plot
from .summary import Summary


def report(
    model: Any, X: Any, y: Any, test: tuple[Any, Any] | None = None, target: str = "y"
) -> Page:
    """The summary, figures and settings of an ensemble fitted on X and y."""
    summary = summaries.summarize(model, X, y, target, test)
    return report_page(model, summary, y, test, f"{model!r}.fit(X, y)")


def report_page(
    fit: Fit,
    summary: Summary,
    X: Any,
    y: Any,
    test: tuple[Any, Any] | None = None,
    arguments: Sequence[str] | None = None,
    notices: Sequence[str] = (),
) -> Page:
    """The page, from a summary that is already worked out.

    `arguments` are the words of the command after the program's name, starting with "fit".
    Without them, the page shows how to repeat the fit in Python.
    """
    many_classes = len(summary.get("classes", ())) > 8
    figures = [
        figure_html(oob_curve_plot(model), "Once the curve is flat, more members will not help."),
        figure_html(
            importance_bars(summary["importance"]),
            "Impurity importance also rewards noise; trust the left side more.",
        ),
    ]
    judged = [
        figure_html(
            predictions_plot(model, y),
            "Each training row, judged by the members that never saw it.",
            many_classes,
        )
    ]
    if test:
        judged.append(
            figure_html(predictions_plot(model, test[1], test[0]), "The test rows.", many_classes)
        )
    settings = {**model.get_params(deep=False), **(vars(model.rules_) if model.rules_ else {})}
    settings = {
        name: value for name, value in settings.items() if name not in ("executor", "size_in_rows")
    }
    parts = [
        table_html(summaries.headline_table(summary), header=False),
        element("p", escape(summary["warning"]), class_="warning") if "warning" in summary else "",
        *(element("p", escape(f"Note: {own}.")) for own in notices),
        element("h2", "Error and importance"),
        element("div", "".join(figures), class_="pair"),
        element(
            "details",
            element("summary", escape(f"{summaries.importance_title(summary)}, as a table"))
            + table_html(summaries.importance_table(summary)),
            class_="plain",
        ),
        element("h2", "Predictions"),
        element("div", "".join(judged), class_="" if many_classes else "pair"),
    ]
    if model.rules_:
        parts += [element("h2", "The first tree"), figure_html(tree_diagram(model), wide=True)]
    parts += [
        element("h2", "Settings"),
        table_html([[name, repr(value)] for name, value in settings.items()], header=False),
        element("h2", "To reproduce"),
        element("p", f"With reference_bagging {__version__} and the same data, on any machine:"),
        element("pre", escape(command), class_="command"),
    ]
    return page(f"Bagging report: {summary['target']}", "\n".join(parts))
