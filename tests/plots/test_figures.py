import re
from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.core.tree import Branch
from reference_bagging.plots.axes import Scale
from reference_bagging.plots.lesson_page import noisy_sine

from .. import brute
from ..strategies import cases, doubles
from ..support import ROOT, column
from .gallery import HOSTILE, gallery, hostile_model

SHAPES = {"svg", "desc", "title", "text", "rect", "circle", "polygon", "polyline"}


def test_every_figure_is_plain_small_well_formed_svg_with_a_description(tmp_path):
    for name, figure in gallery().items():
        figure.save(tmp_path / "figure.svg")
        root = ElementTree.parse(tmp_path / "figure.svg").getroot()
        assert {node.tag.split("}")[1] for node in root.iter()} <= SHAPES, name
        assert not re.search(
            r'="[^"]*\b(nan|inf)\b', re.sub('aria-label="[^"]*"', "", figure.svg)
        ), name
        assert (root.get("role"), len(root.get("aria-label")) > 20) == ("img", True)
        assert len(figure._repr_svg_()) < 600_000, name


def test_hostile_names_come_back_as_text():
    root = ElementTree.fromstring(gallery()["hostile importance"].svg)
    assert {HOSTILE[0], HOSTILE[1], HOSTILE[3]} <= {node.text for node in root.iter()}


@given(doubles, doubles)
def test_ticks_are_round_inside_the_scale_and_labelled_exactly(a, b):
    scale = Scale([a, b])
    scale.start, scale.end = 0, 400
    assert 0 <= scale(a) <= 400
    ticks = scale.ticks(across=False)
    assert all(scale.low <= tick <= scale.high and Fraction(label) == tick for tick, label in ticks)
    steps = {(b - a).normalize().as_tuple().digits for (a, _), (b, _) in zip(ticks, ticks[1:])}
    assert len(ticks) >= 1
    assert steps <= {(1,), (2,), (5,)}


def test_a_confusion_table_shows_the_models_counts():
    model, _, y = hostile_model()
    texts = [node.text for node in ElementTree.fromstring(plots.predictions_plot(model, y).svg)]
    shown = [text for text in texts if text and text.isdigit()]
    assert shown == [
        str(n) for k, row in enumerate(model.oob_confusion_, 1) for n in [k, *row] if n
    ]


def test_text_of_a_deep_tree_grows_no_faster_than_the_tree():
    model = rb.DecisionTreeClassifier().fit(column(*range(300)), [0, 1] * 150)
    lines = plots.tree_text(model).splitlines()
    assert (len(lines), max(map(len, lines)) < 100) == (599, True)


@given(cases(), st.integers(0, 30))
def test_a_node_is_explained_by_the_brute_forces_candidates(case, place):
    case.settings.pop("max_features", None)
    model, nodes = case.forest(), case.brute_forest()[0]
    place %= len(nodes)
    explanation = plots.explain_node(model, case.X, case.y, place)
    if not isinstance(model.trees_[0][place], Branch):
        assert "so it is a leaf" in str(explanation)
        return
    below = {place}
    for at, node in enumerate(nodes):
        below |= {node["left"], node["right"]} if at in below and "cut" in node else set()
    draws = [
        (x, y) for x, y in case.draws if any(brute.leaf(nodes, x) is nodes[at] for at in below)
    ]
    size = case.settings.get("min_samples_leaf", 1)
    merits = [
        m
        for j in range(len(case.X[0]))
        for m, _ in brute.candidates(case.criterion, draws, j, size)
    ]
    gains = [brute.to_double(each.gain) for each in explanation.candidates]
    assert gains == [
        brute.reported(case.criterion, merit) for merit in sorted(merits, reverse=True)
    ]
    assert sum(each.is_best for each in explanation.candidates) == merits.count(max(merits))
    assert any(each.won and each.is_best for each in explanation.candidates)


def test_explanations_name_the_rule_that_decided():
    X, y = [[x, x] for x in range(1, 5)], list("abba")
    text = str(plots.explain_node(rb.DecisionTreeClassifier().fit(X, y), X, y))
    assert (
        '[tie-break] "first" takes the lowest feature, then the lowest threshold: x0 ≤ 1.5' in text
    )
    forest = rb.RandomForestClassifier(max_features=1).fit(X, y, samples=[range(4), [1]])
    drawn = f"x{forest.trees_[0][0].cut.feature}"
    assert f"[feature-draw] It drew {drawn}." in str(plots.explain_node(forest, X, y))
    assert "a wins, as the lowest of the tied classes" in str(plots.explain_row(forest, [1, 1]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m, X, y: plots.tree_diagram(m, member=10), "member must be"),
        (lambda m, X, y: plots.staircase_plot(m, X, y), "one numeric feature"),
        (lambda m, X, y: plots.vote_map(m, X, y, (0, 2)), "two different numeric columns"),
        (lambda m, X, y: plots.explain_node(m, X[1:], y[1:]), "must be the training data"),
        (lambda m, X, y: plots.oob_curve_plot(rb.BaggingRegressor()), "not fitted"),
        (lambda m, X, y: plots.report(m.estimators_[0], X, y), "needs a fitted ensemble"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(rb.InputError, match=message):
        call(*hostile_model())


def test_the_picture_in_the_readme_is_what_the_package_draws(tmp_path):
    X, y = noisy_sine(Random(0), 50)
    plots.staircase_plot(rb.BaggingRegressor().fit(X, y), X, y).save(tmp_path / "now.svg")
    assert (tmp_path / "now.svg").read_text() == (ROOT / "spec/guide/staircases.svg").read_text()


def test_a_figure_is_not_saved_under_another_formats_name(tmp_path):
    with pytest.raises(rb.InputError, match=r"must end in \.svg"):
        plots.omission_plot().save(tmp_path / "figure.png")
