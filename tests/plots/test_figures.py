import re
import sys
from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.plots.axes import Scale
from reference_bagging.plots.labels import shortened, text_width
from reference_bagging.plots.lesson_averages import noisy_sine

from ..strategies import doubles
from ..support import DATA, ROOT, column, run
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


def shapes(figure, tag):
    return [node for node in ElementTree.fromstring(figure.svg) if node.tag.endswith(tag)]


def test_a_staircase_passes_through_every_point_that_its_tree_fits():
    X, y = column(0, 5.001, 5.002, 5.003, 10), [0, 0, 9, 0, 0]
    figure = plots.staircase_plot(rb.DecisionTreeRegressor().fit(X, y), X, y)
    corners = [pair.split(",") for pair in shapes(figure, "polyline")[-1].get("points").split()]
    spike = shapes(figure, "circle")[2]
    x, height = (pytest.approx(float(spike.get(name)), abs=0.1) for name in ("cx", "cy"))
    assert [x, height] in [list(map(float, corner)) for corner in corners]


@given(st.lists(st.text("abW _", max_size=3), min_size=2, max_size=6, unique=True), st.booleans())
def test_long_names_are_never_shortened_to_the_same_text(middles, twice):
    names = [f"the level of {'x' * 40}{middle}{'y' * 40} in mg" for middle in middles]
    if twice:
        names += [name.replace("xxxxxxxxxxxxxxxxxxxx", "xxxxxxxxxxxxxxxxxxxz", 1) for name in names]
    shown = shortened(names, 150)
    assert len(set(shown)) == len(names)
    assert max(map(text_width, shown)) <= 151


def test_shortened_names_show_where_they_differ():
    names = [f"measured level of {salt} in the morning blood sample" for salt in ("sodium", "iron")]
    X, y = [dict(zip(names, [k, k % 2])) for k in range(12)], [k + k % 2 * 9 for k in range(12)]
    model = rb.BaggingRegressor(n_estimators=5).fit(X, y)
    for figure in plots.importance_plot(model, X, y), plots.tree_diagram(model):
        shown = " ".join(node.text for node in shapes(figure, "text"))
        assert "…sodium…" in shown and "…iron…" in shown


def test_a_dependence_plot_draws_the_models_curve_on_an_axis_of_dates():
    X, y = rb.read_csv(DATA / "births.csv", "births")
    model = rb.BaggingRegressor(n_estimators=3).fit(X, y)
    figure = plots.dependence_plot(model, X[::9], "date")
    means = model.partial_dependence(X[::9], "date").averages
    heights = [float(node.get("cy")) for node in shapes(figure, "circle")]
    pixels = (max(heights) - min(heights)) / (max(means) - min(means))
    assert heights == pytest.approx(
        [max(heights) - pixels * (m - min(means)) for m in means], abs=0.03
    )
    assert len(re.findall(r">1978-\d\d-\d\d<", figure.svg)) >= 2
    by_day = plots.dependence_plot(model, X[::9], "wday")
    assert {"Sun", "Wed"} <= {node.text for node in shapes(by_day, "text")}


def test_the_summary_loads_no_figure():
    script = "import sys, reference_bagging.plots.summary_tables; print(*sys.modules)"
    loaded = run(sys.executable, "-c", script).stdout.split()
    assert "reference_bagging.plots.drawing" not in loaded
    assert all(callable(getattr(plots, name)) for name in plots.__all__)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m, X, y: plots.tree_diagram(m, member=10), "member must be"),
        (lambda m, X, y: plots.staircase_plot(m, X, y), "one numeric feature"),
        (lambda m, X, y: plots.vote_map(m, X, y, (0, 2)), "two different numeric columns"),
        (lambda m, X, y: plots.explain_node(m, X[1:], y[1:]), "must be the training data"),
        (lambda m, X, y: plots.oob_curve_plot(rb.BaggingRegressor()), "not fitted"),
        (lambda m, X, y: plots.report(m.estimators_[0], X, y), "needs a fitted ensemble"),
        (lambda m, X, y: plots.tree_text(object()), "one of reference_bagging's estimators"),
        (lambda m, X, y: plots.dependence_plot(m, X, "nothing"), "there is no column"),
        (lambda m, X, y: plots.dependence_plot(m, [[None] * 4], 0), "X has no value of"),
        (
            lambda m, X, y: plots.vote_map(rb.DecisionTreeRegressor().fit(X, [0] * 60), X, y),
            "a classifier",
        ),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(rb.InputError, match=message):
        call(*hostile_model())


def test_the_picture_in_the_readme_is_what_the_package_draws(tmp_path):
    points = noisy_sine(Random(0), 50)
    X, y = [{"x": x} for (x,) in points.X], points.y
    plots.staircase_plot(rb.BaggingRegressor().fit(X, y), X, y).save(tmp_path / "now.svg")
    assert (tmp_path / "now.svg").read_text() == (ROOT / "spec/guide/staircases.svg").read_text()


def test_a_figure_is_not_saved_under_another_formats_name(tmp_path):
    with pytest.raises(rb.InputError, match=r"must end in \.svg"):
        plots.omission_plot().save(tmp_path / "figure.png")
