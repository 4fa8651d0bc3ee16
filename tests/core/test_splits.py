import math
import random
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from reference_bagging.engine import impurity, splits
from reference_bagging.engine.cuts import Rules, midpoint
from reference_bagging.engine.data import minus, plus, root_sample, totals_of, training_data
from reference_bagging.engine.exact import LOG_UNIT, rounded
from reference_bagging.engine.levels import subset_splits
from reference_bagging.oracle.strategies import number_kinds

from .. import brute
from ..strategies import CRITERIA, Case, cases
from ..support import brute_nodes, plain_nodes

labels = st.lists(st.integers(0, 2), min_size=1, max_size=9)


def totals(ys):
    return (len(ys), *(ys.count(k) for k in range(3)))


def assert_best_splits_are_the_brute_forces(case, min_leaf):
    root, p = case.root(), len(case.X[0])
    rules = Rules(case.criterion, min_samples_leaf=min_leaf)
    found = [
        (split.feature, sorted(split.order[: split.position]))
        for split in splits.best_splits(root, range(p), rules)
    ]
    every = [c for j in range(p) for c in brute.candidates(case.criterion, case.draws, j, min_leaf)]
    top = max((merit for merit, _ in every), default=None)
    expected = [
        (cut["feature"], [i for i in root.rows if brute.goes_left(cut, case.X[i][cut["feature"]])])
        for merit, cut in every
        if merit == top
    ]
    assert sorted(found) == sorted(expected)


@given(cases(), st.integers(0, 12))
def test_totals_add(case, size):
    """[totals]"""
    root = case.root()
    left, right = (totals_of(root.data, root.bag, r) for r in (root.rows[:size], root.rows[size:]))
    assert plus(left, right) == root.totals
    assert minus(root.totals, left) == right
    assert root.totals[0] == len(case.draws)


@given(cases())
def test_impurities_are_their_definitions(case):
    """[rss] [gini] [entropy]"""
    found = impurity.impurity(case.criterion, case.root())
    expected = brute.impurity(case.criterion, [y for _, y in case.draws])
    if case.criterion == "entropy":
        assert float(found) == brute.reported("entropy", expected)
    else:
        assert found == expected


@given(labels, labels, st.sampled_from(["gini", "entropy"]))
def test_gain_is_the_fall_in_impurity(left, right, criterion):
    """[gain]"""
    found = rounded(*impurity.gain(criterion, (totals(left), totals(right))))
    assert found == brute.reported(criterion, brute.merit(criterion, left, right)) >= 0


@given(labels, labels, labels, labels)
@example([1], [0, 0, 0, 1, 1, 1], [0, 1, 1, 1], [0, 0, 1])
def test_entropy_gains_compare_as_integer_powers(a, b, c, d):
    """[entropy-order]"""
    lead = impurity.compare_gains("entropy", (totals(a), totals(b)), (totals(c), totals(d)))
    expected = brute.merit("entropy", a, b) - brute.merit("entropy", c, d)
    assert (lead > 0, lead == 0) == (expected > 0, expected == 0)


@given(labels, labels, labels, labels)
@example([0], [0, 1], [0], [0])
@example([0], [0], [0], [0, 1])
@example([0], [1], [0, 1], [0, 0, 1])
def test_the_powers_alone_order_gains_when_logarithms_cannot(a, b, c, d):
    """[entropy-order] No small case is that close, so all gains are made to look equal."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(impurity, "gain", lambda *_: (LOG_UNIT, LOG_UNIT))
        test_entropy_gains_compare_as_integer_powers.hypothesis.inner_test(a, b, c, d)


def test_the_smallest_lead_wins(monkeypatch):
    monkeypatch.setattr(impurity, "compare_gains", lambda _, first, second: first - second)
    assert impurity.largest_gains("entropy", [(0,), (1,), (1,), (0,)]) == [(1,), (1,)]


def test_further_features_are_drawn_one_at_a_time():
    table = training_data([[7, row % 2, row] for row in range(8)], [0, 0, 0, 5, 5, 5, 5, 5])
    rules = Rules(max_features=1, tie_break="random")
    assert splits.choose_split(root_sample(table, [1] * 8), rules, iter([0, 1, 2])).feature == 1


def test_subsets_of_levels_are_the_best_or_all_and_may_count_rows():
    table = training_data([[0], [1], [2], [2]], [0, 1, 2, 2], n_classes=3, categorical=[0])
    root = root_sample(table, [9, 1, 1, 1])

    def lefts(rules, **options):
        return [own.order[: own.position] for own in subset_splits(root, 0, rules, **options)]

    assert lefts(Rules("gini")) == lefts(Rules("gini", min_samples_leaf=2)) == [[0]]
    assert lefts(Rules("gini"), every=True) == [[0], [1], [0, 1]]
    assert lefts(Rules("gini", min_samples_leaf=2, size_in_rows=True)) == [[0, 1]]


@given(st.sampled_from(number_kinds()).flatmap(lambda kind: st.sets(kind, min_size=2, max_size=2)))
@example({-5e-324, 0.0})
@example({-1e-323, 5e-324})
@example({-1.6e308, -1.2e308})
def test_a_threshold_is_the_midpoint_and_separates(pair):
    """[threshold]"""
    lower, upper = sorted(pair)
    assert lower <= midpoint(lower, upper) < upper
    assert midpoint(lower, upper).hex() == brute.threshold(lower, upper).hex()


@pytest.mark.parametrize("criterion", CRITERIA)
@given(data=st.data(), min_leaf=st.sampled_from([1, 1, 2, 3]))
def test_the_search_finds_every_best_cut_and_no_other(criterion, data, min_leaf):
    """[best-split] [candidates] [screen] [missing] [level-cuts]"""
    assert_best_splits_are_the_brute_forces(data.draw(cases([criterion], max_rows=16)), min_leaf)


@given(st.randoms(use_true_random=True), st.sampled_from([0.0, 1e9]), st.integers(40, 52))
def test_the_screen_keeps_a_winner_that_leads_by_one_bit(rng, offset, bits):
    """[screen] A mirrored table ties each cut with its image; a nudge then breaks the ties."""
    half = [offset + rng.random() for _ in range(10)]
    y = half + half[::-1]
    y[rng.randrange(20)] *= 1 + 2.0**-bits
    X = [[i, -i] for i in range(20)]
    assert_best_splits_are_the_brute_forces(Case(X, y, "squared_error", {}, [range(20)], ""), 1)


@pytest.mark.parametrize("outlier", [1e6, 1e15, 1e300])
def test_a_far_outlier_elsewhere_does_not_blind_the_screen(outlier):
    rng = random.Random(1)
    X = [[rng.random(), rng.random()] for _ in range(30)]
    y = [-outlier] + [rng.random() for _ in range(29)]
    assert_best_splits_are_the_brute_forces(Case(X, y, "squared_error", {}, [range(1, 30)], ""), 1)


@given(st.sampled_from(CRITERIA), st.data())
def test_ordering_levels_is_as_good_as_trying_every_subset(criterion, data):
    """[level-cuts]"""
    target = st.integers(0, 9 if criterion == "squared_error" else 1)
    pairs = data.draw(st.lists(st.tuples(st.sampled_from([*"abcde", None]), target), min_size=6))
    X, y = [[x] for x, _ in pairs], [y for _, y in pairs]
    case = Case(X, y, criterion, {}, [range(len(y))], "")
    every = brute.candidates(criterion, case.draws, 0, every_subset=True)
    best = max((merit for merit, _ in every), default=Fraction(criterion == "entropy"))
    assert getattr(case.tree().tree_[0], "gain", 0.0) == brute.reported(criterion, best)


@pytest.mark.parametrize("levels", [10, 11])
@pytest.mark.parametrize("seed", range(3))
def test_subsets_give_way_to_orderings_above_ten_levels(levels, seed):
    rng = random.Random(seed)
    X = [[level] for level in [*"abcdefghijk"[:levels], None] * 2]
    case = Case(X, [rng.randrange(4) for _ in X], "gini", {"max_depth": 1}, [range(len(X))], "")
    model = case.tree()
    assert plain_nodes(model, model.tree_) == brute_nodes(case.brute_forest()[0])


@given(cases(messy=False), st.integers(2, 3))
def test_leaf_sizes_can_be_counted_in_rows(case, size):
    """[candidates]"""
    root, rules = case.root(), Rules(case.criterion, min_samples_leaf=size, size_in_rows=True)
    allowed = [
        merit
        for merit, cut in brute.candidates(case.criterion, case.draws, 0)
        if size <= sum(case.X[i][0] <= cut["threshold"] for i in root.rows) <= len(root.rows) - size
    ]
    found = [
        rounded(*impurity.gain(case.criterion, split.halves, root.data.denominator))
        for split in splits.best_splits(root, [0], rules)
    ]
    assert len(found) == allowed.count(max(allowed, default=math.nan))
    assert all(gain == brute.reported(case.criterion, max(allowed)) for gain in found)
