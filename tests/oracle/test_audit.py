import copy
import json
import math
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging.core import impurity
from reference_bagging.core.table import Totals
from reference_bagging.oracle import PRESETS, Conventions, audit
from reference_bagging.oracle.checks import nodes
from reference_bagging.oracle.findings import ADVICE

from ..support import ROOT, column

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


def test_a_finding_reads_as_a_sentence_with_advice():
    (fault,) = audit(changed({"value": [0, 0, 2]})).faults
    assert str(fault) == (
        "At tree 0, node 2 (path R), a leaf's value is wrong: it has 2.0 where it should have 3.0, "
        "a difference of 1. Give a leaf the mean, or the class counts, of the draws that reach it."
    )


def test_every_equation_that_a_finding_can_name_has_advice():
    sources = " ".join(
        path.read_text() for path in ROOT.glob("reference_bagging/oracle/checks/*.py")
    )
    named = re.findall(
        r'(?:add|compare|Finding\("\w+",|equation[ ,a-z]* =)[( ]+"([a-z-]+)"', sources
    )
    assert len(set(named)) > 10 and set(named) <= set(ADVICE)


def test_a_side_for_missing_values_is_judged_only_if_it_is_stated_or_needed():
    assert graded(changed({"missing_left": None})) == []
    assert graded(changed({"missing_left": [False] * 3})) == [("fault", "missing")]
    asked = {"X": [[None]], "predictions": [3]}
    assert graded(changed({"missing_left": None}, claims=asked)) == [("fault", "missing")]


def test_a_category_may_be_cut_by_a_threshold():
    dump = changed({"threshold": [1.5, 0, 0]}, X=column(0, 1, 2))
    dump["forest"]["levels"] = [["a", "b", "c"]]
    assert graded(dump) == []
    assert graded({**dump, "settings": {"many_levels": "auto"}}) == [("fault", "many-levels")]


def test_oob_probabilities_are_checked():
    dump = changed({"value": [0, 0, 1], "counts": [None, [1, 0], [0, 1]]}, y=[0, 0, 1])
    dump["forest"].update(classes=["a", "b"], voting="soft")
    dump.update(bags=[[0, 1, 1]], settings={"sampling": "given"})
    assert graded({**dump, "claims": {"oob_probabilities": [[1, 0], None, None]}}) == []
    for wrong in [[0.5, 0.5], None, None], [[1, 0], [1, 0], None]:
        found = graded({**dump, "claims": {"oob_probabilities": wrong}})
        assert set(found) == {("fault", "oob-prediction")}


def test_entropy_on_huge_counts_is_prompt():
    dump = changed({"value": [0, 0, 0]}, y=[0, 1, 0], bags=[[131_072] * 3])
    dump["forest"]["classes"] = ["a", "b"]
    dump["settings"] = {"criterion": "entropy", "max_depth": 1, "sampling": "given"}
    started = time.process_time()
    assert graded(dump) == graded(dump, strict=True) == []
    assert time.process_time() - started < 2


@given(st.lists(st.integers(0, 300), min_size=1, max_size=4).filter(any))
def test_remembered_logarithms_give_cores_entropy(counts):
    assert nodes.entropy(Totals(sum(counts), counts=tuple(counts))) == impurity.entropy(counts)


@pytest.mark.parametrize(
    ("dump", "message"),
    [
        (changed(settings={"min_gain": -1}), "settings.min_gain must be 0 or more"),
        (changed(settings={"sampling": "coin flips"}), "settings.rate is missing"),
        (changed(settings={"sampling": "hidden"}, bags=[[1, 1, 1]]), "bags cannot be given"),
        (changed(settings={"stratum_draws": [1, 2]}), "stratum_draws needs `strata`"),
        (changed(weights=[0, 0, 0]), "weights gives no row any weight"),
        (changed(weights=[1, 2, 3], groups=[0, 0, 1]), "weights differ between rows 0 and 1"),
        (changed(tree_weights=[[1, 1]]), "tree_weights[0] has 2 entries"),
        (changed(bin_edges=[[1, "NaN"]]), "bin_edges[0][1] must be a finite number"),
        (changed({"drawn": [[1], None, None]}), "drawn[0][0] must be a whole number from 0 to 0"),
        (changed(claims={"oob_probabilities": [None] * 3}), "needs a forest with classes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_newer_fields_are_checked_for_form_too(dump, message):
    with pytest.raises(rb.InputError, match=re.escape(message)):
        audit(dump)
