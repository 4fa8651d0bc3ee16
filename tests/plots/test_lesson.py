"""What the lesson says is true. Its controls are tried in tests/peers/test_pages.py."""

import re
import sys
from inspect import getsource
from random import Random
from statistics import mean
from typing import NamedTuple
from unittest.mock import patch

import pytest

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.engine import api as engine
from reference_bagging.plots import lesson_forests
from reference_bagging.plots.lesson_averages import noisy_sine
from reference_bagging.plots.lesson_page import EXCERPTS

from .markup import code_of, rows_of, text_of

SHOWN = [function for functions in EXCERPTS.values() for function in functions]


class Built(NamedTuple):
    html: str
    never_ran: set


@pytest.fixture(scope="module")
def built():
    waiting, before = {function.__code__ for function in SHOWN}, sys.gettrace()

    def note_call(frame, event, argument):
        waiting.discard(frame.f_code)
        if not waiting:
            sys.settrace(before)

    with patch.object(engine, "grow", side_effect=AssertionError("the engine grew a tree")):
        sys.settrace(note_call)
        try:
            return Built(plots.lesson().html, waiting)
        finally:
            sys.settrace(before)


def test_every_excerpt_is_source_code_that_ran(built):
    assert built.never_ran == set()
    assert "\n".join(code_of(built.html)) == "\n".join(map(getsource, SHOWN))


def test_each_word_is_explained_before_it_is_used(built):
    body = built.html.partition("</h1>")[2]
    prose = re.sub("<(pre|script|code)\\b.*?</\\1>", "", body, flags=re.S)
    terms = [(found[1].lower(), found.start()) for found in re.finditer("<dfn>(.*?)</dfn>", prose)]
    needed = {"out of bag", "oob", "feature draw", "member", "feature", "node", "overfitting"}
    assert needed <= {term for term, _ in terms}
    for term, place in terms:
        pattern = rf"\b{term.removesuffix('ting').replace(' ', '[ -]')}s?\b"
        assert not re.search(pattern, text_of(prose[:place]), re.I), term


def test_the_table_by_hand_follows_the_rule_in_the_text(built):
    X, y = [[x] for x in range(1, 9)], [1, 2, 2, 4, 6, 7, 7, 9]
    model = rb.BaggingRegressor(n_estimators=3).fit(X, y)
    bags = [sorted(set(sample)) for sample in model.estimators_samples_]
    for row, cells in enumerate(rows_of(built.html, "means")[1:]):
        nearest = [y[min(bag, key=lambda seen: abs(seen - row))] for bag in bags]
        assert list(map(float, cells)) == [row + 1, y[row], *nearest, round(mean(nearest), 2)]
    assert [row + 1 for row in bags[2]] == [3, 5, 6, 7]  # as the exercise says
    unseen = ["" if guess is None else f"{round(guess, 2):g}" for guess in model.oob_prediction_]
    assert [cells[3] for cells in rows_of(built.html, "judges")[1:]] == unseen
    assert unseen.count("") == 2
    assert f"averages {model.oob_error_:.2f}." in text_of(built.html)


def test_the_oob_error_falls_levels_off_and_is_near_the_test_error(built):
    training, oob, test = (float(value) for _, value in rows_of(built.html, "three-errors"))
    assert abs(oob - test) < 0.25 * test and training < 0.25 * test
    rng = Random(0)
    *_, points = (noisy_sine(rng, n) for n in (50, 50, 1000, 200))
    curve = rb.BaggingRegressor(n_estimators=30).fit(points.X, points.y).oob_curve_
    assert round(curve[-1], 2) == oob
    assert mean(curve[:10]) > 1.1 * mean(curve[20:])
    assert max(curve[20:]) < 1.05 * min(curve[20:])


def test_bagging_helps_trees_and_not_lines(built):
    line, tree = (list(map(float, row[1:])) for row in rows_of(built.html, "line-errors")[1:])
    assert line[1] == pytest.approx(line[0], abs=0.011)
    assert 0.16 < tree[1] < 0.8 * tree[0]


@pytest.mark.parametrize("caption", ["A tree on", "Bagged ", "The formula"])
def test_figures_that_are_compared_share_their_scales(built, caption):
    figures = re.findall("<figure>.*?</figure>", built.html)
    pair = [figure for figure in figures if f"<figcaption>{caption}" in figure]
    first, second = (re.findall('<text [^>]*fill="#5c6670">[^<]*', figure) for figure in pair)
    assert first == second and len(first) > 5


def test_feature_draws_help_on_other_tables_of_the_kind_too():
    """The experiment does not rest on a lucky seed."""
    wins = 0
    for seed in range(1, 11):
        rng = Random(seed)
        table, fresh = (lesson_forests.two_clouds(rng, n) for n in (60, 200))
        bagging, forest = (
            rb.RandomForestClassifier(25, max_features=m).fit(table.X, table.y) for m in (8, 1)
        )
        wins += forest.score(fresh.X, fresh.y) > bagging.score(fresh.X, fresh.y)
    assert wins >= 8
