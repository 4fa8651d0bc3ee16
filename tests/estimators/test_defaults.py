"""Ordinary tables on which a careless default would give a wrong answer."""

import inspect
import random
from dataclasses import fields

import pytest

import reference_bagging as rb

from ..support import column
from .test_inputs import KINDS


def test_a_column_of_names_does_not_decide_a_new_row():
    X, y = [[f"id{i}", int(i < 8)] for i in range(20)], [int(i < 9) for i in range(20)]
    assert rb.BaggingClassifier().fit(X, y).predict([["new", 1], ["new", 0]]) == [1, 0]


def test_levels_that_each_matter_are_still_used():
    rng = random.Random(0)
    effects = {f"level {k}": rng.gauss(0, 3) for k in range(30)}
    X = [[level, rng.random()] for level in effects for _ in range(10)]
    y = [effects[level] + rng.gauss(0, 1) for level, _ in X]
    auto, plain = (rb.RandomForestRegressor(9, many_levels=rule) for rule in ("auto", "subsets"))
    assert auto.fit(X, y).trees_ == plain.fit(X, y).trees_


def test_probabilities_are_probabilities():
    X, y = column(*[0] * 50, *[1] * 50), [1] * 5 + [0] * 45 + [1] * 15 + [0] * 35
    for model in rb.BaggingClassifier(), rb.RandomForestClassifier():
        (_, low), (_, high) = model.fit(X, y).predict_proba([[0], [1]])
        assert (low, high) == pytest.approx((0.1, 0.3), abs=0.02)


@pytest.mark.parametrize(
    ("trained", "asked"),
    [(["False", "True"], [False, True]), ([0, 1], ["0", "1"]), ([False, True], ["False", "TRUE"])],
)
def test_labels_are_matched_however_the_table_was_read(trained, asked):
    model = rb.DecisionTreeClassifier().fit(column(1, 2), trained)
    assert model.score(column(1, 2), asked) == 1
    assert model.score(column(1, 2), [asked[0], "another"]) == 0.5


def test_an_empty_label_is_no_class():
    with pytest.raises(rb.InputError, match=r"y\[1\] is ''"):
        rb.DecisionTreeClassifier().fit(column(1, 2, 3), ["f", "", "m"])


def test_nothing_done_after_a_fit_changes_it(tmp_path):
    X, y = column(1, 2, 3, 4), list("aabb")
    model = rb.BaggingClassifier(rb.DecisionTreeClassifier(), 9, class_weight={"a": 2}).fit(X, y)
    model.save(tmp_path / "before")
    expected = model.predict(X)
    model.set_params(random_state=-1, voting="hard", estimator__max_depth=-1)
    model.class_weight["a"] = -1
    for found in model.classes_, model.oob_curve_, model.oob_prediction_, model.trees_[0]:
        found.reverse()
    model.save(tmp_path / "after")
    assert (model.predict(X), model.classes_) == (expected, ["a", "b"])
    assert (tmp_path / "after").read_text() == (tmp_path / "before").read_text()


def test_tiny_and_huge_targets_keep_their_standard_errors():
    X, tiny = column(*range(5)), [2e-162, 2e-162, 0, 0, 5e-162]
    model = rb.BaggingRegressor(n_estimators=2, random_state=1).fit(X, tiny)
    assert model.permutation_details(X, tiny).standard_error[0] < 1e-322
    y, scale = [2, 2, 0, 0, 5], 2.0**700
    small, huge = (
        rb.BaggingRegressor().fit(X, [unit * v for v in y]).predict_standard_error(X)
        for unit in (1, scale)
    )
    assert huge == [scale * error for error in small]


@pytest.mark.parametrize("kind", KINDS)
def test_help_tells_the_whole_story(kind):
    names = [field.name for field in fields(kind)]
    assert names == list(inspect.get_annotations(kind))
    assert [name for name in names if f"\n{name}: " not in inspect.getdoc(kind)] == []
