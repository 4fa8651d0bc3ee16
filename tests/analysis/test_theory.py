import math
from fractions import Fraction
from itertools import product
from statistics import variance

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging import (
    BaggingClassifier,
    BaggingRegressor,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    InputError,
)
from reference_bagging.analysis import theory
from reference_bagging.analysis.components import variance_components
from reference_bagging.estimators.learners import SampleMean
from reference_bagging.estimators.simulation import measure_variance

from ..brute import mean

small = st.integers(-9, 9)
chances = st.fractions(0, 1, max_denominator=20)


def covariance(pairs):
    a, b = zip(*pairs)
    return mean([x * y for x, y in pairs]) - mean(a) * mean(b)


def every_experiment(population, n, statistic, members):
    """The members' values for every training set and every choice of bags, all equally likely."""
    return [
        values
        for training in product(population, repeat=n)
        for values in product(
            [statistic(bag) for bag in product(training, repeat=n)], repeat=members
        )
    ]


def s2_and_rho(population, n, statistic):
    pairs = every_experiment(population, n, statistic, 2)
    s2 = covariance([(a, a) for a, _ in pairs])
    return s2, covariance(pairs) / s2


@given(st.sets(small, min_size=2, max_size=3), st.sampled_from([min, max, mean]), st.integers(1, 3))
def test_the_variance_identity_by_enumeration(population, statistic, members):
    """[variance] [variance-gain] [mean-unchanged]"""
    s2, rho = s2_and_rho(population, 2, statistic)
    bagged = [mean(values) for values in every_experiment(population, 2, statistic, members)]
    measured = covariance([(value, value) for value in bagged])
    assert measured == theory.bagged_variance(s2, rho, members) >= theory.variance_floor(s2, rho)
    assert s2 - measured == theory.variance_gain(s2, rho, members)
    assert mean(bagged) == mean(
        [theory.expected_over_bags(y, statistic) for y in product(population, repeat=2)]
    )


@given(st.fractions(0, 9), st.integers(1, 999))
def test_identical_members_gain_nothing(s2, members):
    """[variance-gain]"""
    assert theory.variance_gain(s2, 1, members) == 0


@given(chances.filter(bool), chances.filter(bool))
def test_members_needed_is_the_first_that_suffices(rho, excess):
    """[variance-gain]"""
    members = theory.members_needed(rho, excess)
    assert theory.bagged_variance(1, rho, members) <= (1 + excess) * rho
    assert members == 1 or theory.bagged_variance(1, rho, members - 1) > (1 + excess) * rho


@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_correlation_of_bootstrap_means_by_enumeration(n):
    assert s2_and_rho([0, 5], n, mean)[1] == theory.bootstrap_mean_correlation(n)


@given(st.lists(small, min_size=1, max_size=4))
def test_bagging_the_mean_changes_nothing(y):
    """[stable-learner]"""
    assert theory.expected_over_bags(y, mean) == mean(y)


@given(small, st.lists(small, min_size=1), st.lists(small, min_size=1, max_size=4))
def test_squared_error_splits(truth, predictions, shocks):
    """[aggregation-gap] [bias-variance]"""
    parts = theory.split_squared_error(truth, predictions)
    assert parts.total == mean([(truth - f) ** 2 for f in predictions]) >= parts.of_mean
    assert parts.of_mean == (truth - mean(predictions)) ** 2
    noise = shocks + [-shock for shock in shocks]
    expected = mean([(truth + shock - f) ** 2 for shock in noise for f in predictions])
    assert expected == mean([shock**2 for shock in noise]) + parts.of_mean + parts.spread


@given(chances, st.integers(1, 6))
def test_the_majority_curve_by_enumeration(q, voters):
    """[majority]"""
    expected = sum(
        math.prod(q if right else 1 - q for right in votes)
        * Fraction((2 * sum(votes) >= voters) + (2 * sum(votes) > voters), 2)
        for votes in product([0, 1], repeat=voters)
    )
    assert theory.majority_accuracy(q, voters) == expected


def test_voting_makes_a_poor_classifier_worse():
    """Trained where "a" is the rarer class, asked where it is the truth."""
    model = BaggingClassifier(DecisionTreeClassifier(max_depth=0), 301).fit(
        [[0]] * 9, list("aaaabbbbb")
    )
    assert 0.3 < sum(member.score([[0]], ["a"]) for member in model.estimators_) / 301 < 0.45
    assert model.score([[0]], ["a"]) == 0


@given(st.lists(st.tuples(small, small, small), min_size=2, max_size=6), small)
def test_components_are_the_analysis_of_variance(sets, truth):
    """[variance-components]"""
    found = variance_components([[[*map(float, each)] for each in sets]], [truth])
    within, across = (
        mean([variance(map(Fraction, each)) for each in sets]),
        variance(map(mean, sets)),
    )
    shared = max(0, across - within / 3)
    assert (found.s2, found.variances[-1]) == pytest.approx((shared + within, across), abs=1e-9)
    assert (found.rho or 0) * found.s2 == pytest.approx(shared, abs=1e-9)
    bias = (mean([*map(mean, sets)]) - truth) ** 2 - across / len(sets)
    assert found.bias_squared == pytest.approx(max(0, bias), abs=1e-9)


def plane(rng, n):
    X = [[rng.random() for _ in range(6)] for _ in range(n)]
    return X, [sum(row) + rng.gauss(0, 0.3) for row in X]


def test_measured_rho_of_the_sample_mean_is_the_known_one():
    found = measure_variance(
        plane, SampleMean(), rows=4, training_sets=1500, members=4, test_rows=1
    )
    assert found.rho == pytest.approx(4 / 7, abs=0.04)


def test_measured_variance_follows_the_formula_and_rho_falls_with_m():
    found = [
        measure_variance(plane, DecisionTreeRegressor(max_features=m), rows=20, training_sets=160)
        for m in (6, 1)
    ]
    assert found[0].rho > 1.3 * found[1].rho
    for parts in found:
        formula = [theory.bagged_variance(parts.s2, parts.rho, members) for members in range(1, 21)]
        assert parts.variances == pytest.approx(formula, rel=0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: theory.bagged_variance(1, 1.5, 3), "rho must be a finite number from 0 to 1"),
        (lambda: theory.bagged_variance(1, math.nan, 3), "rho must be"),
        (lambda: theory.bagged_variance(-1, 0.5, 3), "s2 must be"),
        (lambda: theory.bagged_variance("1", 0.5, 3), "s2 must be"),
        (lambda: theory.variance_gain(1, 0.5, 0), "members must be"),
        (lambda: theory.members_needed(0, 0.1), "above 0"),
        (lambda: theory.majority_accuracy(2, 3), "q must be"),
        (lambda: theory.expected_over_bags(range(20), max), "from 1 to 7"),
        (lambda: theory.split_squared_error(0, []), "number of predictions"),
        (lambda: measure_variance(plane, members=1), "members must be"),
        (
            lambda: (
                BaggingRegressor(n_estimators=1).fit([[1], [2]], [1, 2]).predict_variance([[1]])
            ),
            "need at least 43 members",
        ),
        (
            lambda: BaggingRegressor(max_samples=1).fit([[1], [2]], [1, 2]).predict_variance([[1]]),
            "bags of n draws",
        ),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
