"""Intervals, quantiles, proximities, partial dependence and scores, against their definitions."""

import math
import random
from fractions import Fraction
from statistics import fmean, median

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging.analysis import scores
from reference_bagging.analysis.least_squares import slopes
from reference_bagging.analysis.roots import square_root

from .. import brute
from ..strategies import cases
from ..support import column

rngs = st.randoms(use_true_random=True)


@given(st.floats(1e-300, 1e300), st.integers(-1000, 1000))
def test_a_root_is_the_doubles_root_at_any_scale(value, power):
    """[root]"""
    expected = brute.to_double(Fraction(math.sqrt(value)) * Fraction(2) ** power)
    assert square_root(Fraction(value) * Fraction(4) ** power) == expected


@given(rngs, st.sampled_from([50, 80, 90]))
def test_an_interval_spans_just_enough_of_the_residuals(rng, percent):
    """[prediction-interval]"""
    X, y = column(*range(30)), [rng.random() for _ in range(30)]
    model = rb.BaggingRegressor(rb.DecisionTreeRegressor(max_depth=1), 9).fit(X, y)
    pairs = [(a, b) for a, b in zip(y, model.oob_prediction_) if b is not None]
    ends = sorted(model.predict([[3]])[0] + (a - b) for a, b in pairs)
    ((low, high),) = model.predict_interval([[3]], percent / 100)
    gaps = ends.index(high) - ends.index(low)
    assert ends.index(low) == ends[::-1].index(high)
    assert gaps - 2 < Fraction(percent * (len(ends) + 1), 100) <= gaps


@given(cases(["squared_error"]), st.lists(st.integers(0, 100), min_size=1, max_size=3))
def test_quantiles_are_those_of_the_draws_in_the_leaves(case, percents):
    """[forest-weights] [conditional-quantile]"""
    trees = case.brute_forest()
    found = case.forest().predict_quantiles(case.X, case.X, case.y, [p / 100 for p in percents])
    for x, quantiles in zip(case.X, found, strict=True):
        leaves = [brute.leaf(nodes, x)["ys"] for nodes in trees]
        share_up_to = {
            y: brute.mean([brute.mean([int(v <= y) for v in ys]) for ys in leaves])
            for y in set().union(*leaves)
        }
        assert quantiles == [
            min(y for y, share in share_up_to.items() if 100 * share >= p) for p in percents
        ]


@given(cases(), st.booleans(), st.integers(1, 4))
def test_proximities_and_outliers_are_those_of_the_full_table(case, oob, count):
    """[proximity] [outlier-score]"""
    model, trees, rows = case.forest(), case.brute_forest(), range(len(case.y))

    def proximity(i, j):
        judges = [t for t, bag in zip(trees, case.samples) if not (oob and {i, j} & {*bag})]
        together = [int(brute.leaf(t, case.X[i]) is brute.leaf(t, case.X[j])) for t in judges]
        return 1.0 if i == j else float(brute.mean(together or [0]))

    table = [[proximity(i, j) for j in rows] for i in rows]
    others = [[(j, table[i][j]) for j in rows if j != i and table[i][j]] for i in rows]
    nearest = [sorted(pairs, key=lambda pair: -pair[1])[:count] for pairs in others]
    assert model.nearest_rows(case.X, case.y, count, oob) == nearest

    peers = [[j for j in rows if not case.classes or case.y[j] == case.y[i]] for i in rows]
    raw = [len(rows) / math.fsum(table[i][j] * table[i][j] for j in peers[i]) for i in rows]
    for i, score in enumerate(model.outlier_scores(case.X, case.y, oob)):
        centre = median(raw[j] for j in peers[i])
        spread = 1.4826 * median(abs(raw[j] - centre) for j in peers[i])
        spread = spread or 1.2533 * fmean(abs(raw[j] - centre) for j in peers[i])
        assert score == ((raw[i] - centre) / spread if spread else 0)


@given(cases())
def test_partial_dependence_averages_over_the_rows(case):
    """[partial-dependence]"""
    trees, (values, averages) = case.brute_forest(), case.forest().partial_dependence(case.X, 0)
    assert values == sorted({x[0] for x in case.X} - {None})
    for value, average in zip(values, averages, strict=True):
        changed = [[value, *x[1:]] for x in case.X]
        if case.classes:
            shares = [
                map(float, brute.shares(trees, x, case.classes, case.voting)) for x in changed
            ]
            assert average == [float(brute.mean(of_class)) for of_class in zip(*shares)]
        else:
            assert average == float(brute.mean([brute.predict(trees, x) for x in changed]))


def test_partial_dependence_looks_at_twenty_values_unless_given_some():
    X = [{"n": n, "level": f"k{min(n, 21):02}"} for n in range(40)]
    model = rb.DecisionTreeRegressor().fit(X, range(40))
    assert model.partial_dependence(X, "n").values == list(range(1, 40, 2))
    assert model.partial_dependence(X, "level").values == [f"k{n:02}" for n in [*range(19), 21]]
    assert model.partial_dependence(X, "n", [-5, "99"]) == ([-5, "99"], [0, 39])


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 4)), min_size=2))
def test_measures_for_rare_classes(pairs):
    """[guessing-error] [balanced-error] [brier-score] [auc]"""
    y, chances = [label for label, _ in pairs], [quarters / 4 for _, quarters in pairs]
    assume(len(set(y)) == 2)
    called = [(label, int(chance > 0.5)) for label, chance in zip(y, chances)]
    confusion = [[called.count((a, b)) for b in (0, 1)] for a in (0, 1)]
    guesses = [brute.error(y, [guess] * len(y), True) for guess in (0, 1)]
    assert scores.guessing_error([y.count(0), y.count(1)]) == min(guesses)
    missed = [brute.mean([int(a != b) for a, b in called if a == k]) for k in (0, 1)]
    assert scores.balanced_error([*confusion, [0, 0]]) == float(brute.mean(missed))
    shares = [{k: p for k, p in enumerate([1 - chance, chance]) if p} for chance in chances]
    assert scores.brier_score(y, shares, 2) == brute.error(y, chances, False)
    assert scores.brier_score(y, shares, 3) == 2 * brute.error(y, chances, False)
    duels = [(p > q) + (p == q) / 2 for a, p in pairs if a for b, q in pairs if not b]
    assert (scores.auc(y, chances), scores.auc([1], [0.5])) == (float(brute.mean(duels)), None)


@given(cases(), st.data())
def test_a_weighted_score_is_that_of_repeated_rows(case, data):
    """[score]"""
    model, n = case.forest(), len(case.y)
    weights = data.draw(st.lists(st.integers(0, 3), min_size=n, max_size=n).filter(any))
    X, y = ([v for v, w in zip(side, weights) for _ in range(w)] for side in (case.X, case.y))
    error = brute.exact_error(y, model.predict(X), case.classes)
    unit = 1 if case.classes else brute.impurity("squared_error", y) / len(y)
    expected = brute.to_double(1 - error / unit) if unit else float(error == 0)
    assert model.score(X, y) == model.score(case.X, case.y, [w / 4 for w in weights]) == expected


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 4), min_size=1, max_size=6))
def test_least_squares_is_the_limit_of_ridge_regression(rows):
    """[least-squares] A tiny penalty on the slopes picks the shortest of the best fits."""
    *X, y = ([v - brute.mean(values) for v in values] for values in zip(*rows))
    system = [[sum(p * q for p, q in zip(a, b)) for b in [*X, y]] for a in X]
    for k in range(3):
        system[k][k] += Fraction(1, 10**20)
    for k in range(3):
        top = [value / system[k][k] for value in system[k]]
        system = [
            top if j == k else [a - r[k] * b for a, b in zip(r, top)] for j, r in enumerate(system)
        ]
    found = slopes([row[:3] for row in rows], [row[3] for row in rows])
    assert found == pytest.approx([row[3] for row in system], abs=1e-12)


def test_a_mislabelled_row_is_the_outlier():
    rng = random.Random(0)
    X = [[rng.gauss(4 * (i % 2), 1) for _ in range(4)] for i in range(80)]
    y = [i % 2 if i != 7 else 0 for i in range(80)]
    found = rb.RandomForestClassifier(min_samples_leaf=3).fit(X, y).outlier_scores(X, y)
    assert found.index(max(found)) == 7


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda m, X, y: m.predict_interval(X, 90), "level must be a finite number from 0 to 1"),
        (lambda m, X, y: m.predict_interval(X, 1), "level must be above 0 and below 1"),
        (lambda m, X, y: m.predict_interval(X), "needs at least 19 rows with an OOB prediction"),
        (lambda m, X, y: m.predict_quantiles(X, X, y, [1.5]), "each quantile must be"),
        (lambda m, X, y: m.predict_quantiles(X, X[::-1], y), "must be the training data"),
        (lambda m, X, y: m.nearest_rows(X, oob=True), "pass y as well"),
        (lambda m, X, y: m.nearest_rows(X, count=0), "count must be"),
        (lambda m, X, y: m.partial_dependence(X, "z"), "no column 'z'"),
        (lambda m, X, y: m.partial_dependence([], 0), "no rows"),
        (lambda m, X, y: m.partial_dependence(X, 0, ["ten"]), "in values, 'ten'"),
        (lambda m, X, y: m.held_out_importance(X, y, repeats=0), "repeats must be"),
    ],
)
def test_bad_requests_are_named(ask, message):
    X, y = column(*range(8)), list(range(8))
    with pytest.raises(rb.InputError, match=message):
        ask(rb.BaggingRegressor(n_estimators=9).fit(X, y), X, y)
