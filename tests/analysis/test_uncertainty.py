import math
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from reference_bagging import BaggingRegressor, InputError
from reference_bagging.analysis import uncertainty
from reference_bagging.estimators.learners import SampleMean

from ..brute import mean


def bagged_means(y, samples):
    return BaggingRegressor(SampleMean()).fit([[0]] * len(y), y, samples=samples)


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=4))
def test_closed_forms_for_the_sample_mean(values):
    """[jackknife] [infinitesimal-jackknife]"""
    n = len(values)
    y = [n * value for value in values]  # so that every member's mean is whole
    model, squares = (
        bagged_means(y, product(range(n), repeat=n)),
        sum((v - mean(y)) ** 2 for v in y),
    )
    assert model.predict_variance([[0]], "jackknife", False) == [float(squares / (n * (n - 1)))]
    assert model.predict_variance([[0]], "infinitesimal", False) == [float(squares / n**2)]


@given(
    st.lists(st.floats(-9, 9), min_size=3, max_size=7),
    st.integers(2, 9),
    st.randoms(use_true_random=True),
)
def test_both_estimates_are_their_definitions(y, members, rng):
    """[jackknife] [infinitesimal-jackknife]"""
    n = len(y)
    samples = [rng.choices(range(n), k=n) for _ in range(members)]
    model = bagged_means(y, samples)
    (f,) = model.predict_members([[0]])
    d = [Fraction(value) - mean(f) for value in f]
    least = mean([gap**2 for gap in d]) / members
    sets = [gaps for i in range(n) if (gaps := [x for x, rows in zip(d, samples) if i not in rows])]
    assume(len(sets) > 1)
    jackknife = Fraction(len(sets) - 1, len(sets)) * sum(mean(gaps) ** 2 for gaps in sets)
    nudged = sum(
        mean([(rows.count(i) - 1) * x for x, rows in zip(d, samples)]) ** 2 for i in range(n)
    )
    for method, value in [
        ("jackknife", jackknife),
        ("infinitesimal", nudged),
        ("average", (jackknife + nudged) / 2),
    ]:
        assert model.predict_variance([[0]], method, corrected=False) == [float(value)]
    bags = [[rows.count(i) for i in range(n)] for rows in samples]
    found = uncertainty.jackknife(f, uncertainty.members_omitting(bags))
    assert found.correction == (Fraction(math.e) - 1) * len(sets) * least
    assert uncertainty.infinitesimal_jackknife(f, uncertainty.members_drawing(bags))[1] == n * least


@given(st.fractions(0, 100), st.fractions(Fraction(1, 100), 100), st.integers(2, 10**6))
def test_the_corrected_variance_is_the_likeliest_on_a_logarithmic_scale(value, correction, n):
    """[corrected-variance]"""
    found = uncertainty.corrected_variance(uncertainty.Variance(value, correction), n)

    def log_density(variance):
        surprise = (value - correction - variance) ** 2 / (4 * correction**2 / n)
        return (
            Decimal(float(variance / found)).ln()
            - Decimal(surprise.numerator) / surprise.denominator
        )

    assert found > 0
    assert log_density(found) > max(log_density(found * Fraction(k, 1000)) for k in (999, 1001))


@given(st.integers(2, 12), st.sampled_from([("average", math.e / 2), ("infinitesimal", 1)]))
def test_a_small_forest_is_refused_with_the_size_that_is_enough(n, choice):
    """[enough-members]"""
    (method, factor), X = choice, [[0]] * n
    needed = math.ceil(22 * factor * math.sqrt(n))
    model = BaggingRegressor(n_estimators=needed - 1, oob_score=False).fit(X, range(n))
    with pytest.raises(InputError, match=f"at least {needed} members"):
        model.predict_standard_error(X[:1], method)
    model.set_params(n_estimators=needed).fit(X, range(n))
    (variance,), (error,) = (
        model.predict_variance(X[:1], method),
        model.predict_standard_error(X[:1], method),
    )
    assert error == math.sqrt(variance) > 0
