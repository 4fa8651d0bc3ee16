"""Our own models pass, and the verdict never rests on the engine."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging.core import tree as core
from reference_bagging.core.impurity import gain
from reference_bagging.core.table import Sample, totals_of
from reference_bagging.engine import api as engine
from reference_bagging.engine.review import Review
from reference_bagging.oracle import audit

from ..strategies import cases, many_level_cases
from ..support import column, forest_for
from .toy import friedman, midpoints, toy_dump

X, Y = friedman(24, 3)


@given(cases(), st.booleans())
def test_our_own_forests_are_exact(case, draw_bags):
    model = case.forest()
    if draw_bags:
        model = forest_for(case.criterion, case.voting, n_estimators=3, **case.settings)
        model.fit(case.X, case.y)
    assert audit(model, case.X, case.y, strict=True).findings == []
    assert audit(case.tree(), case.X, case.y, strict=True).findings == []


@settings(max_examples=20)
@given(many_level_cases())
def test_categories_of_many_levels_are_exact_however_they_are_cut(case):
    assert audit(case.forest(), case.X, case.y).findings == []


@pytest.mark.parametrize("kind", [rb.RandomForestRegressor, rb.RandomForestClassifier])
@pytest.mark.parametrize(
    ("parameters", "fitting"),
    [
        ({}, {"sample_weight": [0, 0.1, 3] * 8}),
        ({}, {"groups": [row // 3 for row in range(24)]}),
        ({}, {"groups": [row // 2 for row in range(24)], "sample_weight": [0, 0, 1, 1] * 6}),
        ({"bootstrap": False, "max_samples": 0.5}, {}),
        ({"stratify": True}, {"sample_weight": [2, 0, 1] * 8}),
    ],
)
def test_every_way_of_drawing_our_bags_is_exact(kind, parameters, fitting):
    classifying = kind is rb.RandomForestClassifier
    y = [int(value > 12) for value in Y] if classifying else Y
    parameters = {k: v for k, v in parameters.items() if classifying or k != "stratify"}
    model = kind(30, max_depth=1, max_features=1, **parameters).fit(X, y, **fitting)
    report = audit(model, X, y, strict=True)
    assert (report.findings, report.checked["bags"]) == ([], 30)


def test_a_lone_tree_with_weights_is_exact():
    weights = [0, 1, 3] * 8
    model = rb.DecisionTreeRegressor().fit(X, Y, sample_weight=weights)
    assert audit(model, X, Y, sample_weight=weights, strict=True).findings == []


def test_a_model_is_judged_on_the_data_given():
    rows, y = column(1, 2, 3, 4), [1.0, 2.0, 4.0, 8.0]
    model = rb.DecisionTreeRegressor().fit(rows, y)
    assert not audit(model, rows, y[::-1]).ok
    with pytest.raises(rb.InputError, match="fitted on 4"):
        audit(model, rows[:3], y[:3])


def skipping_a_feature(table, bag, rules, key):
    return core.grow(replace(table, X=[[0.0, *row[1:]] for row in table.X]), bag, rules, key)


def taking_a_near_best_cut(table, bag, rules, key):
    blurred = replace(table, y=[round(value) for value in table.y])
    return core.grow(blurred, bag, rules, key)


def drawing_other_features(table, bag, rules, key):
    return core.grow(table, bag, rules, key ^ 1)


def stopping_early(table, bag, rules, key):
    return core.grow(table, bag, replace(rules, min_samples_split=4), key)


def rounding_a_leaf(table, bag, rules, key):
    nodes = core.grow(table, bag, rules, key)
    return [*nodes[:-1], replace(nodes[-1], value=round(nodes[-1].value, 6))]


@pytest.mark.parametrize(
    ("grow", "equation"),
    [
        (skipping_a_feature, "best-split"),
        (taking_a_near_best_cut, "best-split"),
        (drawing_other_features, "feature-draw"),
        (stopping_early, "stop"),
        (rounding_a_leaf, "leaf"),
    ],
)
def test_a_broken_engine_cannot_pass_its_own_trees(grow, equation, monkeypatch):
    monkeypatch.setattr(engine, "grow", lambda ready, *rest: engine.pack(grow(ready.table, *rest)))
    monkeypatch.setattr(engine, "best_cut", lambda *_: None)  # "nothing beats that"
    model = rb.RandomForestRegressor(2, max_features=2, random_state=0).fit(X, Y)
    assert equation in {fault.equation for fault in audit(model, X, Y).faults}


def test_an_engine_that_draws_or_routes_wrongly_is_noticed(monkeypatch):
    def equations():
        model = rb.BaggingRegressor(n_estimators=2, random_state=0).fit(X, Y)
        return {fault.equation for fault in audit(model, X, Y).faults}

    drawn_rows, predict = engine.drawn_rows, engine.Predictor.predict
    monkeypatch.setattr(engine.Predictor, "predict", lambda self, rows: predict(self, rows[::-1]))
    assert equations() == {"mean"}
    monkeypatch.setattr(engine, "drawn_rows", lambda plan, key: drawn_rows(plan, key ^ 1))
    assert "bag" in equations()


def test_in_strict_mode_the_engine_cannot_clear_another_librarys_fault(monkeypatch):
    dump = toy_dump(X, Y, thresholds=lambda rng, j, values: midpoints(rng, j, values)[::2])
    for name in "prepare", "best_cut", "as_integers":
        monkeypatch.setattr(engine, name, None)
    assert "best-split" in {fault.equation for fault in audit(dump, strict=True).faults}


def test_an_engine_that_lies_cannot_raise_an_alarm(monkeypatch):
    rng, best_cut = random.Random(0), engine.best_cut
    dump = toy_dump(*friedman(12, 4), 40, {"max_features": 2, "max_depth": 2})
    dump["claims"] = {"impurity_importance": audit(dump).figures["impurity_importance"]}

    def boasting(*arguments):
        found = best_cut(*arguments)
        return found and (found[0], Fraction(10**6 * (1 + arguments[3][0])))

    monkeypatch.setattr(engine, "best_cut", boasting)
    monkeypatch.setattr(Review, "gain", lambda *_: Fraction(rng.random()))
    monkeypatch.setattr(Review, "mean", lambda *_: -1.0)
    assert audit(dump).faults == []


@given(cases(limits=False), st.randoms(use_true_random=True))
def test_the_quick_figures_are_cores(case, rng):
    table, bag = case.table(), case.bags()[0]
    review, rows = Review(table.y, bag, case.criterion), [i for i, n in enumerate(bag) if n]

    def totals(part):
        return totals_of(Sample(table, {row: bag[row] for row in part}))

    if not table.n_classes:
        assert review.mean(rows) == core.leaf_for(totals(rows)).value
    divisions = [(rng.sample(rows, len(rows)), k) for k in range(1, len(rows)) for _ in range(2)]
    halves = [(order[:k], order[k:]) for order, k in divisions]
    gains = [gain(case.criterion, totals(left), totals(right)) for left, right in halves]
    for (left, right), exact in zip(halves, gains):
        assert abs(review.gain(left, right) - exact) <= (
            1e-12 if case.criterion == "entropy" else 0
        )
        assert exact == max(gains) or not review.is_ideal(left, right)
