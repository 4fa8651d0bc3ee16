import doctest
from dataclasses import replace
from fractions import Fraction
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from reference_bagging import BaggingRegressor, DecisionTreeRegressor
from reference_bagging.engine import bagging
from reference_bagging.engine.aggregation import hard_support, mean

from .. import brute
from ..strategies import cases, doubles
from ..support import forest_for


@given(st.lists(doubles, min_size=1), st.randoms())
def test_the_mean_is_exact_in_any_order(values, rng):
    """[mean]"""
    assert mean(rng.sample(values, len(values))) == float(brute.mean(values))


@given(cases(limits=False), st.integers(2, 7))
def test_identical_trees_predict_exactly_what_one_does(case, copies):
    """[mean] [vote]"""
    case.settings["tie_break"] = "first"
    many = replace(case, samples=[range(len(case.y))] * copies).forest()
    assert many.predict(case.X) == case.tree().predict(case.X)


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=4))
def test_the_mean_over_all_bags_is_the_sample_mean(y):
    """[mean] Multiples of n keep every member's mean a whole number."""
    n = len(y)
    X, bags = [[0]] * n, list(product(range(n), repeat=n))
    model = BaggingRegressor(DecisionTreeRegressor(max_depth=0))
    assert model.fit(X, [n * value for value in y], samples=bags).predict([[0]]) == [sum(y)]


@given(cases(["gini", "entropy"]))
def test_votes_and_shares_equal_the_brute_force(case):
    """[vote] [vote-share] [soft-vote]"""
    model, trees = case.forest(), case.brute_forest()
    for x, label, shares in zip(case.X, model.predict(case.X), model.predict_proba(case.X)):
        expected = brute.shares(trees, x, case.classes, case.voting)
        assert sum(expected) == Fraction(1)
        assert shares == [*map(float, expected)]
        assert label == case.classes[shares.index(max(shares))]


@given(cases(), st.integers(1, 4))
def test_the_first_trees_of_a_forest_are_the_smaller_forest(case, k):
    """[key] [oob-curve]"""
    small, large = (
        forest_for(case.criterion, n_estimators=size, **case.settings).fit(case.X, case.y)
        for size in (k, 5)
    )
    assert large.trees_[:k] == small.trees_
    assert large.estimators_samples_[:k] == small.estimators_samples_
    assert large.oob_curve_[k - 1] == small.oob_error_


def test_support_counts_votes():
    assert hard_support([2, 0, 2], n_classes=4) == [1, 0, 2, 0]


def test_the_opening_example_of_core():
    failed, attempted = doctest.testmod(bagging)
    assert attempted and not failed
