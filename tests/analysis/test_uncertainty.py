import math
import random
from fractions import Fraction
from itertools import product
from statistics import fmean, variance

from hypothesis import assume, given
from hypothesis import strategies as st

from reference_bagging import BaggingRegressor, DecisionTreeRegressor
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
    """[jackknife] [infinitesimal-jackknife] [corrected-variance]"""
    n = len(y)
    samples = [rng.choices(range(n), k=n) for _ in range(members)]
    model = bagged_means(y, samples)
    (f,) = model.predict_members([[0]])
    d = [Fraction(own) - mean(f) for own in f]
    least = mean([own**2 for own in d]) / members
    sets = [own for i in range(n) if (own := [x for x, rows in zip(d, samples) if i not in rows])]
    assume(len(sets) > 1)
    jackknife = Fraction(len(sets) - 1, len(sets)) * sum(mean(own) ** 2 for own in sets)
    nudged = sum(
        mean([(rows.count(i) - 1) * x for x, rows in zip(d, samples)]) ** 2 for i in range(n)
    )
    expected = max(jackknife - (Fraction(math.e) - 1) * len(sets) * least, least)
    assert model.predict_variance([[0]]) == [float(expected)]
    assert model.predict_standard_error([[0]], "infinitesimal") == [
        math.sqrt(max(nudged - n * least, least))
    ]


def test_estimates_are_near_the_true_variance():
    rng, points, fits = random.Random(0), [[x / 10] for x in range(2, 9)], []
    for seed in range(80):
        X = [[rng.random()] for _ in range(40)]
        model = BaggingRegressor(
            DecisionTreeRegressor(max_depth=2), 120, oob_score=False, random_state=seed
        )
        model.fit(X, [2 * x + rng.gauss(0, 0.5) for (x,) in X])
        fits.append(
            [
                model.predict(points),
                *(model.predict_variance(points, m) for m in ("jackknife", "infinitesimal")),
            ]
        )
    truth = fmean(map(variance, zip(*(fit[0] for fit in fits))))
    jackknife, infinitesimal = (fmean(fmean(fit[k]) for fit in fits) / truth for k in (1, 2))
    print("RATIOS", jackknife, infinitesimal)
    assert 2 / 3 < infinitesimal < 3 / 2
    assert infinitesimal < jackknife < 2
