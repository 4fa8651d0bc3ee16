"""Figures, explanations and pages, as SVG, text and HTML from the standard library.

A figure shows itself in Jupyter, and `figure.save("name.svg")` writes it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .dependence import dependence_plot as dependence_plot
    from .diagram import tree_diagram as tree_diagram
    from .diagram import tree_text as tree_text
    from .drawing import Figure as Figure
    from .explain import explain_node as explain_node
    from .explain import explain_row as explain_row
    from .ideas import bags_plot as bags_plot
    from .ideas import omission_plot as omission_plot
    from .ideas import variance_plot as variance_plot
    from .lesson_page import lesson as lesson
    from .predictions import predictions_plot as predictions_plot
    from .report_page import report as report
    from .results import importance_plot as importance_plot
    from .results import oob_curve_plot as oob_curve_plot
    from .staircases import staircase_plot as staircase_plot
    from .votes import vote_map as vote_map

# Each name loads on first use, so that printing a summary does not load every figure.
MODULE_OF = {
    "Figure": "drawing",
    "bags_plot": "ideas",
    "dependence_plot": "dependence",
    "explain_node": "explain",
    "explain_row": "explain",
    "importance_plot": "results",
    "lesson": "lesson_page",
    "omission_plot": "ideas",
    "oob_curve_plot": "results",
    "predictions_plot": "predictions",
    "report": "report_page",
    "staircase_plot": "staircases",
    "tree_diagram": "diagram",
    "tree_text": "diagram",
    "variance_plot": "ideas",
    "vote_map": "votes",
}
__all__ = list(MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *MODULE_OF})
