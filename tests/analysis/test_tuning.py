import random
from fractions import Fraction
from statistics import variance

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging import InputError, RandomForestRegressor
from reference_bagging.analysis import tuning

from ..benchmarks.common import table
from ..brute import mean
from ..strategies import cases
from ..support import forest_for


@given(cases(limits=False, max_features=5))
def test_tuning_gives_the_forest_of_the_best_m(case):
    """[tune-features]"""
    case.samples.append([0])
    tuned = case.forest(max_features="tune")
    each = {m: case.forest(max_features=m) for m in tuned.tuning_}
    assert tuned.tuning_ == {m: fitted.oob_error_ for m, fitted in each.items()}
    assert {1, len(case.X[0])} <= each.keys()
    assert tuned.trees_ == min(each.values(), key=lambda fitted: fitted.oob_error_).trees_


@given(st.integers(0, 99), st.integers(1, 300))
def test_the_flat_rule(steepness, count):
    """[flat-curve]"""
    curve = [1 + steepness / k for k in range(1, count + 1)]
    flat = count in (100, 150, 200, 250, 300) and (
        mean(curve[count // 2 : 3 * count // 4])
        <= Fraction(101, 100) * mean(curve[3 * count // 4 :])
    )
    assert tuning.has_enough_trees(curve) == flat


def test_a_curve_that_never_flattens_stops_at_the_cap():
    assert tuning.has_enough_trees([1 / k for k in range(1, 2001)])


@pytest.mark.parametrize(("criterion", "classes"), [("squared_error", 0), ("gini", 3)])
def test_auto_gives_exactly_the_forest_of_its_b(criterion, classes):
    X, y = table(30, 5, classes, seed=3)
    auto = forest_for(criterion, n_estimators="auto").fit(X, y)
    asked = forest_for(criterion, n_estimators=auto.n_estimators_).fit(X, y)
    assert (auto.trees_, auto.oob_curve_) == (asked.trees_, asked.oob_curve_)
    stops = [k for k in range(2001) if tuning.has_enough_trees(auto.oob_curve_[:k])]
    assert stops[0] == auto.n_estimators_


@pytest.mark.parametrize("chosen", [{"n_estimators": "auto"}, {"max_features": "tune"}])
@pytest.mark.parametrize("without", [{"oob_score": False}, {"bootstrap": False}])
def test_choosing_by_oob_error_needs_one(chosen, without):
    with pytest.raises(InputError, match="leave some rows out"):
        RandomForestRegressor(**chosen, **without).fit([[1], [2]], [1, 2])


misses = st.lists(st.integers(0, 3), min_size=20, max_size=40)


@given(misses, misses, st.integers(0, 2))
def test_the_gap_is_measured_in_standard_errors(first, second, shift):
    """[error-gap]"""
    second = [miss + shift for miss in second]
    a, b = ([Fraction(miss**2) for miss in misses] for misses in (first, second))
    expected = (mean(a) - mean(b)) ** 2 > 9 * variance(a + b) * (
        Fraction(1, len(a)) + Fraction(1, len(b))
    )
    assert (
        tuning.errors_disagree(
            *([(0, miss) for miss in misses] for misses in (first, second)), False
        )
        == expected
    )


def test_chance_alone_seldom_makes_a_gap():
    rng = random.Random(0)
    samples = (
        [[(0, round(rng.gauss(0, 9))) for _ in range(n)] for n in (100, 30)] for _ in range(600)
    )
    assert sum(tuning.errors_disagree(*pair, False) for pair in samples) <= 6
