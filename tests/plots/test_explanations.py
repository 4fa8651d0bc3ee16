from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.core.cuts import ThresholdCut
from reference_bagging.core.tree import Branch
from reference_bagging.plots.wording import Terms
from reference_bagging.tables.columns import Column, Columns

from .. import brute
from ..strategies import cases
from ..support import column


@given(cases(), st.integers(0, 30))
def test_a_node_is_explained_by_the_brute_forces_candidates(case, place):
    case.settings.pop("max_features", None)
    case.settings["many_levels"] = "subsets"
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


@given(cases())
def test_the_first_candidate_is_the_cut_that_was_made(case):
    model = case.forest()
    for place, node in enumerate(model.trees_[-1][:5]):
        found = plots.explain_node(model, case.X, case.y, place, len(case.samples) - 1).candidates
        assert [each.cut for each in found[:1]] == ([node.cut] if isinstance(node, Branch) else [])


@pytest.mark.parametrize(
    ("settings", "x", "reason"),
    [
        ({"max_depth": 0}, [1, 2], "max_depth or min_samples_split forbids"),
        ({"max_leaf_nodes": 1}, [1, 2], "used up its leaves"),
        ({}, [1, 1], "it has no candidate cut"),
    ],
)
def test_a_leaf_says_why_it_stopped(settings, x, reason):
    X, y = column(*x), [0, 1]
    assert reason in str(plots.explain_node(rb.DecisionTreeRegressor(**settings).fit(X, y), X, y))


@pytest.mark.parametrize(
    ("values", "condition"),
    [
        ([date(1978, 6, 1), date(1978, 6, 6)], "≤ 1978-06-03"),
        ([datetime(2020, 1, 1, 8), datetime(2020, 1, 1, 9)], "≤ 2020-01-01 08:30:00"),
        ([False, True], "is False"),
        (["red", "white"], "is red"),
        ([f"id{k:02}" for k in range(12)], "sorts ≤ id05"),
    ],
)
def test_cuts_are_shown_in_the_columns_own_terms(values, condition):
    X, y = [{"c": value} for value in values], [2 * k // len(values) for k in range(len(values))]
    model = rb.DecisionTreeRegressor().fit(X, y)
    assert plots.tree_text(model).startswith(f"c {condition}?")
    assert f">{condition}<" in plots.tree_diagram(model).svg
    assert f"c {condition} gains the most" in str(plots.explain_node(model, X, y))
    assert f"It is {values[0]}, so go left" in str(plots.explain_row(model, X[0]))


def test_a_cut_on_ordered_levels_names_the_last_that_goes_left():
    terms = Terms(Columns(("size",), (Column("ordered", ("low", "mid", "high")),)))
    assert terms.question(ThresholdCut(0, 1.5, False)) == "size ≤ mid"


@pytest.mark.parametrize(("target", "reply"), [(0, "yes"), (9, "no")])
def test_a_tree_says_where_missing_values_go(target, reply):
    model = rb.DecisionTreeRegressor().fit(column(1, 2, None), [0, 9, target])
    assert f"if missing: {reply}" in plots.tree_diagram(model).svg
    assert f"if missing: {reply}" in plots.tree_text(model, missing=True)


def test_a_row_is_explained_by_the_vote_that_the_model_uses():
    X, y, bags = column(1, 1, 1), list("aab"), [[0, 1, 2], [2]]
    soft, hard = (
        str(plots.explain_row(rb.BaggingClassifier(voting=kind).fit(X, y, samples=bags), [1]))
        for kind in ("soft", "hard")
    )
    assert "[soft-vote] The mean shares of 2 trees: b 66.67%, a 33.33%." in soft
    assert "[vote-share] The votes of 2 trees: a 50.00%, b 50.00%." in hard
