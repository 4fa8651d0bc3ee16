"""The lesson: lesson.html, filled with figures and numbers from core/, and with its source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import getsource
from string import Template
from typing import Any

from ..core import aggregation, bagging, bootstrap, impurity, oob, splits, tree
from .lesson_averages import by_hand_steps, sine_steps
from .lesson_cuts import cut_steps
from .lesson_forests import forest_step
from .lesson_votes import TREES, vote_step
from .page import Page, code_html, page, paragraph, resource

EXCERPTS: dict[str, Sequence[Callable[..., Any]]] = {
    "code_gain": [impurity.rss, impurity.gain],
    "code_candidates": [splits.candidates, splits.place_of_best],
    "code_tree": [tree.must_stop, tree.path_of],
    "code_bootstrap": [bootstrap.bootstrap, bootstrap.bag_of],
    "code_bagging": [bagging.fit_forest, bagging.predict],
    "code_oob": [oob.oob_predictions],
    "code_gini": [impurity.gini],
    "code_vote": [aggregation.support, aggregation.winner],
    "code_forest": [splits.best_cut],
}


def source_of(functions: Sequence[Callable[..., Any]]) -> str:
    """Functions of one file, exactly as they stand there."""
    path = "/".join(functions[0].__module__.split(".")[-2:])
    code = code_html("\n".join(map(getsource, functions)))
    return paragraph(f"From {path}.py:", class_="source") + code


def lesson() -> Page:
    """From one cut to random forests, on one page."""
    body = Template(resource("lesson.html")).substitute(
        **{name: source_of(functions) for name, functions in EXCERPTS.items()},
        **cut_steps(),
        **by_hand_steps(),
        **vote_step(),
        **sine_steps(),
        **forest_step(),
        most_trees=TREES,
        script=resource("lesson.js"),
    )
    return page("Bagging, one step at a time", body)
