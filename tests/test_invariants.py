"""The three facts that define bagging, each measured on fitted models."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from statistics import mean, pvariance

from hypothesis import given
from hypothesis import strategies as st

from reference_bagging import BaggingRegressor, DecisionTreeRegressor

from .strategies import cases, many_level_cases
from .support import forest_for

X = [[0], [1], [2]]
EVERY_BAG = list(product(range(3), repeat=3))
# Multiples of 12 keep every leaf and every mean of two leaves whole, so equalities are exact.
targets = st.lists(st.integers(-9, 9).map(lambda k: 12 * k), min_size=3, max_size=3)


def predicted(y, bags, x):
    """What stumps grown on these bags say together at x."""
    model = BaggingRegressor(DecisionTreeRegressor(max_depth=1), oob_score=False)
    return Fraction(model.fit(X, y, samples=bags).predict([[x]])[0])


@given(targets, st.integers(2, 9), st.integers(0, 2))
def test_identical_trees_give_zero_variance_gain(y, copies, x):
    """[variance-gain] Over all bags, a tree varies exactly as much as many copies of it do."""
    alone = [predicted(y, [bag], x) for bag in EVERY_BAG]
    copied = [predicted(y, [bag] * copies, x) for bag in EVERY_BAG]
    assert pvariance(alone) - pvariance(copied) == 0


def test_independent_trees_do_gain():
    """The contrast: two trees with bags of their own halve the variance that the bags cause."""
    y = [0, 36, 108]
    alone = [predicted(y, [bag], 1) for bag in EVERY_BAG]
    pairs = [predicted(y, bags, 1) for bags in product(EVERY_BAG, repeat=2)]
    assert pvariance(pairs) == pvariance(alone) / 2 > 0


@given(targets, st.integers(0, 2), st.permutations(EVERY_BAG))
def test_bagging_leaves_the_mean_unchanged(y, x, partners):
    """[mean-unchanged] However bags are paired, a pair of trees is on average where one tree is."""
    alone = [predicted(y, [bag], x) for bag in EVERY_BAG]
    paired = [predicted(y, bags, x) for bags in zip(EVERY_BAG, partners)]
    assert mean(paired) == mean(alone)


@given(cases() | many_level_cases(), st.data())
def test_oob_sets_exclude_in_bag_rows(case, data):
    """[oob-set] [oob-prediction] A row's OOB answer is that of the trees that never drew it."""
    case.settings.update(max_features=None, tie_break="first")  # so that a bag decides its tree
    model = forest_for(case.criterion, case.voting, n_estimators=4, **case.settings)
    model.fit(case.X, case.y)
    row = data.draw(st.integers(0, len(case.y) - 1))
    strangers = [bag for bag in model.estimators_samples_ if row not in bag]
    expected = replace(case, samples=strangers).forest().predict(case.X)[row] if strangers else None
    assert model.oob_prediction_[row] == expected

    # So its own target cannot reach that answer.
    y = [*case.y[:row], data.draw(st.integers(0, 4)), *case.y[row + 1 :]]
    assert model.fit(case.X, y).oob_prediction_[row] == expected
