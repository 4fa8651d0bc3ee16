import copy
import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging.oracle import PRESETS, Conventions, audit
from reference_bagging.oracle.checks import evidence

from ..strategies import cases
from ..support import boston, column, forest_for

DUMP = {
    "format": "reference-bagging dump",
    "version": 1,
    "settings": {"max_depth": 1},
    "X": column(1, 2, 3),
    "y": [0, 0, 3],
    "forest": {
        "levels": [None],
        "trees": [
            {
                "left": [1, -1, -1],
                "right": [2, -1, -1],
                "feature": [0, -1, -1],
                "threshold": [2.5, None, None],
                "missing_left": [True, None, None],
                "value": [None, 0, 3],
            }
        ],
    },
}


def changed(tree=(), **top):
    dump = {**copy.deepcopy(DUMP), **top}
    dump["forest"]["trees"][0].update(tree)
    return dump


def graded(dump, **options):
    return [(finding.grade, finding.equation) for finding in audit(dump, **options).findings]


@given(cases(), st.booleans())
def test_our_own_forests_are_exact(case, draw_bags):
    model = case.forest()
    if draw_bags:
        model = forest_for(case.criterion, case.voting, n_estimators=8, **case.settings).fit(
            case.X, case.y
        )
    assert audit(model, case.X, case.y, strict=True).findings == []
    assert audit(case.tree(), case.X, case.y, strict=True).findings == []


@pytest.mark.parametrize(
    "settings",
    [{}, {"max_features": 1}, {"max_leaf_nodes": 9}, {"bootstrap": False, "max_samples": 0.5}],
)
def test_our_boston_forests_are_exact(settings):
    X, y = boston()
    report = audit(rb.RandomForestRegressor(15, **settings).fit(X, y), X, y, strict=True)
    assert (report.findings, report.checked["bags"]) == ([], 15)


def test_a_finding_says_where_what_and_how_much():
    report = audit(
        changed({"threshold": [1.5, 0, 0], "value": [0, 0, 1.5], "missing_left": [False] * 3})
    )
    assert not report
    assert json.loads(json.dumps(report.to_json()))["findings"] == [
        {
            **{"grade": "fault", "equation": "best-split", "problem": "a better cut exists"},
            **{
                "found": "x0 <= 1.5 (gain 1.5)",
                "expected": "x0 <= 2.5 (gain 6.0)",
                "shortfall": 4.5,
            },
            **{"tree": 0, "node": 0, "path": "", "row": None, "feature": None},
            "forest": None,
            "advice": "Work out the gain of every cut on the drawn features, and take the largest.",
        }
    ]


def test_rounding_is_forgiven_unless_strict():
    dump = changed({"value": [0, 0, math.nextafter(3, 4)]})
    assert graded(dump) == [("rounding", "leaf")]
    assert graded(dump, strict=True) == [("fault", "leaf")]
    assert audit(dump).findings[0].path == "R"


def test_a_large_offset_does_not_hide_a_wrong_leaf():
    dump = changed({"value": [0, 1e9, 1e9 + 2.9]}, y=[1e9, 1e9, 1e9 + 3])
    assert graded(dump) == [("fault", "leaf")]


def test_cutting_a_pure_node_is_only_a_note():
    assert graded(changed({"value": [0, 3, 3]}, y=[3, 3, 3]), strict=True) == [("note", "stop")]


@pytest.mark.parametrize("feature", [0, 1])
@pytest.mark.parametrize(("threshold", "values"), [(1.5, [0, 0, 1]), (3.5, [0, 1, 0])])
def test_every_tied_cut_is_accepted(feature, threshold, values):
    tree = {"feature": [feature, -1, -1], "threshold": [threshold] * 3, "value": values}
    dump = changed(
        {**tree, "missing_left": [threshold > 2] * 3},
        X=[[x, x] for x in (1, 2, 3, 4)],
        y=[0, 1, 1, 0],
    )
    dump["forest"].update(levels=[None, None], classes=["a", "b"])
    assert graded(dump, strict=True) == []


@pytest.mark.parametrize("preset", PRESETS)
def test_no_preset_excuses_a_wrong_leaf_or_stop(preset):
    assert ("fault", "leaf") in graded(changed({"value": [0, 0, 2]}), conventions=preset)
    stump = {
        "left": [-1],
        "right": [-1],
        "feature": [-1],
        "threshold": [0],
        "value": [1],
        "missing_left": None,
    }
    assert graded(changed(stump), conventions=preset) == [("fault", "stop")]


def test_a_convention_makes_its_own_difference_legitimate():
    dump = changed({"threshold": [3, 0, 0]})
    assert graded(dump) == [("fault", "candidates"), ("fault", "leaf")]
    assert graded(dump, conventions=Conventions(comparison="<", threshold="anywhere between")) == []


def test_undefined_leaves_are_faults_and_what_follows_is_unchecked():
    report = audit(changed({"value": [0, "NaN", "Infinity"]}, claims={"predictions": [0, 0, 0]}))
    assert len(report.faults) == 2
    assert any("no usable value" in what for what in report.unchecked)


@pytest.mark.parametrize(
    ("dump", "message"),
    [
        (changed(version=2), "has version 2, but this release reads version 1"),
        (changed(format="other"), "is not a reference-bagging dump"),
        (
            changed(settings={"ccp_alpha": 0.1}),
            "has 'ccp_alpha', which this version does not model",
        ),
        (changed(settings={"criterion": "poisson"}), "settings.criterion must be one of"),
        (changed(conventions={"size": "pages"}), "conventions.size must be one of"),
        (changed({"left": [0, -1, -1]}), "node 0 leads to node 0 a second time"),
        (changed({"left": [-1, 2, -1], "right": [-1, 1, -1]}), "nothing leads to node 1"),
        (changed({"left": [7, -1, -1]}), "trees[0].left[0] must be a whole number from -1 to 2"),
        (changed({"right": [-1, -1, -1]}), "gives node 0 only one child"),
        (changed({"feature": [1, -1, -1]}), "feature[0] must be"),
        (changed({"threshold": ["NaN", 0, 0]}), "threshold[0] must be a number"),
        (changed({"value": [0, 0]}), "value has 2 entries, but must have 3"),
        (changed(y=[0, 0, "Infinity"]), "y[2] must be a finite number"),
        (changed(X=[[1], [2], [3, 4]]), "X[2] has 2 entries"),
        (changed(bags=[[0, 0, 0]]), "the sum of dump.bags[0] must be"),
        (changed(bags=[[1, 1, 10**12]]), "bags[0][2] must be"),
        (changed(claims={"predictions": [1]}), "claims.predictions has 1 entries"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_dump_is_refused_by_place(dump, message):
    with pytest.raises(rb.InputError, match=re.escape(message)):
        audit(dump)


def test_a_model_is_judged_on_the_data_given():
    X, y = column(1, 2, 3, 4), [1.0, 2.0, 4.0, 8.0]
    model = rb.DecisionTreeRegressor().fit(X, y)
    assert not audit(model, X, y[::-1]).ok
    with pytest.raises(rb.InputError, match="fitted on 4"):
        audit(model, X[:3], y[:3])


@given(st.integers(1, 60), st.integers(1, 9))
def test_the_chance_bound_is_above_the_true_tail(trials, tenths):
    p = tenths / 10
    mass = [math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(trials + 1)]
    for count in range(trials + 1):
        tail = sum(mass[count:] if count >= trials * p else mass[: count + 1])
        assert tail <= math.exp(-evidence.surprise(count, trials, p)) * (1 + 1e-9)
    assert 9 * 1.02 * evidence.FALSE_ALARMS <= 1e-6
