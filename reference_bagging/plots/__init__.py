"""Figures, explanations and pages, as SVG, text and HTML from the standard library.

A figure shows itself in Jupyter, and `figure.save("name.svg")` writes it.
"""

from .diagram import tree_diagram, tree_text
from .drawing import Figure
from .explain import explain_node, explain_row
from .ideas import bags_plot, omission_plot, staircase_plot, variance_plot
from .lesson import lesson
from .report import report
from .results import importance_plot, oob_curve_plot, predictions_plot
from .votes import vote_map

__all__ = [
    "Figure",
    "bags_plot",
    "explain_node",
    "explain_row",
    "importance_plot",
    "lesson",
    "omission_plot",
    "oob_curve_plot",
    "predictions_plot",
    "report",
    "staircase_plot",
    "tree_diagram",
    "tree_text",
    "variance_plot",
    "vote_map",
]
