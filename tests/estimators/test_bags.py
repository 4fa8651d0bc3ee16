"""Weights, strata and groups, as users give them."""

import math
import random
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging.errors import OobWarning
from reference_bagging.plots.summary import summarize

from .. import brute
from ..strategies import cases
from ..support import column, plain_nodes, tree_for

X, y = column(*range(12)), list("aaaaaaaaabbb")
pytestmark = pytest.mark.filterwarnings("ignore::reference_bagging.errors.OobWarning")
WEIGHTS, GROUPS = [0.1, 0.1, 0, 0, 2.5, 2.5, 1, 1, 1, 3, 3, 1e-9], list("ppqqrrsssttu")


def small(**settings):
    return rb.RandomForestClassifier(**{"n_estimators": 6, **settings})


@pytest.mark.parametrize("stratify", [False, True])
@pytest.mark.parametrize("groups", [None, GROUPS])
@pytest.mark.parametrize("weights", [None, WEIGHTS])
def test_bags_follow_the_plan_also_after_saving(weights, groups, stratify, tmp_path):
    model = small(stratify=stratify).fit(X, y, sample_weight=weights, groups=groups)
    numbers = groups and [sorted(set(groups)).index(label) for label in groups]
    draws = 6 if groups else 12
    assert model.estimators_samples_ == [
        brute.planned_sample(0, b, y, draws, True, weights, stratify, numbers) for b in range(6)
    ]
    model.save(tmp_path / "m")
    assert rb.load(tmp_path / "m").fit_ == model.fit_


def test_workers_draw_the_same_bags():
    plan = {"sample_weight": WEIGHTS, "groups": GROUPS}
    alone, shared = (small(stratify=True, n_jobs=n).fit(X, y, **plan).fit_ for n in (1, 2))
    assert (alone.members, alone.oob) == (shared.members, shared.oob)


def test_equal_weights_change_no_bit():
    assert small().fit(X, y, sample_weight=[0.3] * 12).fit_ == small().fit(X, y).fit_


def test_class_weights_multiply_the_rows_weights(tmp_path):
    expected = small().fit(X, y, sample_weight=[1] * 9 + [3] * 3).estimators_samples_
    for class_weight in "balanced", {"b": 3}, {"a": 0.5, "b": 1.5}:
        small(class_weight=class_weight).fit(X, y).save(tmp_path / "m")
        assert rb.load(tmp_path / "m").fit(X, y).estimators_samples_ == expected
    both = small(class_weight="balanced", stratify=True).fit(X, y, sample_weight=WEIGHTS)
    assert [Counter(y[row] for row in bag) for bag in both.estimators_samples_] == [
        {"a": 6, "b": 6}
    ] * 6


def test_a_row_of_zero_weight_spoils_no_oob_figure():
    weights, figures = [0] + [1] * 11, []
    for first in 0, 1e9:
        targets = [first, *range(1, 12)]
        model = rb.BaggingRegressor(n_estimators=20).fit(X, targets, sample_weight=weights)
        figures.append([model.fit_.oob, model.permutation_importance(X, targets)])
    assert figures[0] == figures[1]
    assert model.oob_prediction_[0] is None


def test_groups_make_the_oob_score_honest_on_copies():
    rng = random.Random(0)
    subjects = [([rng.random(), rng.random()], rng.gauss(0, 1), who) for who in range(60)]
    rows, targets, groups = zip(*subjects * 8)
    model = rb.RandomForestRegressor(30)
    assert model.fit(rows, targets).oob_score_ > 0.95
    assert model.fit(rows, targets, groups=groups).oob_score_ < 0.05


@given(cases(), st.data())
def test_a_lone_tree_takes_weights_as_counts(case, data):
    """[weighted-bag]"""
    case.settings["many_levels"] = "subsets"
    counted = tree_for(case.criterion, **case.settings).fit(case.X, case.y, case.bags()[0])
    written_out = tree_for(case.criterion, **case.settings).fit(*zip(*case.draws))
    assert plain_nodes(counted, counted.tree_) == plain_nodes(written_out, written_out.tree_)


@pytest.mark.parametrize(
    ("model", "given", "message"),
    [
        (small(), {"sample_weight": [1] * 11 + [-1]}, "sample_weight[11] is -1"),
        (small(), {"sample_weight": [math.nan] * 12}, "sample_weight[0] is nan"),
        (small(), {"sample_weight": ["heavy"] * 12}, "sample_weight[0] is 'heavy'"),
        (small(), {"sample_weight": [0] * 12}, "every sample_weight is zero"),
        (small(), {"sample_weight": [1]}, "12 rows, but sample_weight has 1"),
        (small(bootstrap=False), {"sample_weight": WEIGHTS}, "bootstrap must be True"),
        (small(), {"sample_weight": WEIGHTS, "samples": [[0]]}, "samples are finished bags"),
        (small(class_weight={"c": 2}), {}, "class_weight names 'c', which is not one of"),
        (small(class_weight={"a": -2}), {}, "class_weight['a'] is -2"),
        (small(class_weight={"a": 0, "b": 0}), {}, "every row with a weight of zero"),
        (small(class_weight="even"), {}, 'must be "balanced" or a dict'),
        (small(), {"groups": ["p"] * 12}, "every row is in the group 'p'"),
        (small(), {"groups": [1, 2]}, "12 rows, but groups has 2"),
        (small(), {"groups": [None, *GROUPS[1:]]}, "groups[0] is None"),
        (
            small(),
            {"groups": [0, 1] * 6, "sample_weight": WEIGHTS},
            "the group 0 is drawn whole",
        ),
        (small(stratify=True), {"groups": [0, 1] * 6}, "must have the same class"),
        (rb.DecisionTreeClassifier(), {"sample_weight": WEIGHTS}, "row 0 has the weight 0.1"),
        (rb.DecisionTreeClassifier(), {"sample_weight": [2**25] * 12}, "sum of a lone tree's"),
        (rb.BaggingClassifier(rb.DecisionTreeClassifier(class_weight={})), {}, "on the ensemble"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_plan_is_named(model, given, message):
    with pytest.raises(rb.InputError, match=re.escape(message)):
        model.fit(X, y, **given)


@pytest.mark.parametrize("plan", [{"sample_weight": WEIGHTS}, {"groups": GROUPS}])
def test_error_bars_are_refused_for_other_bags(plan):
    model = rb.BaggingRegressor(n_estimators=150).fit(X, range(12), **plan)
    with pytest.raises(rb.InputError, match="need plain bootstrap bags"):
        model.predict_standard_error(X)


def test_a_rare_class_that_is_never_out_of_bag_is_not_passed_over_in_silence():
    rows, labels = column(*range(200)), [row % 50 == 0 for row in range(200)]
    model = small(n_estimators=30, class_weight="balanced")
    with pytest.warns(OobWarning, match=r"leave out 4 of them, with 50% .* max_samples=8\."):
        summary = summarize(model.fit(rows, labels).fit_, rows, labels)
    assert (summary["guessing_error"], summary["balanced_error"]) == (0.02, None)
    assert "max_samples=8" in summary["warning"]
    model.set_params(max_samples=8).fit(rows, labels)
    assert (None in model.oob_prediction_, model.fit_.oob_caveat) == (False, None)
