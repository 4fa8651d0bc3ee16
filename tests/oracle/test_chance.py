"""The tests of bags and of feature draws: what they catch, and the bounds that they rest on."""

import math
import random
from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.oracle import audit
from reference_bagging.oracle.checks import evidence
from reference_bagging.oracle.checks.bags import likeliest_bootstrap
from reference_bagging.oracle.checks.survey import Survey

from .toy import friedman, toy_dump, wrong_draws


def problems(dump):
    return " ".join(fault.problem for fault in audit(dump).faults)


@given(st.integers(1, 60), st.integers(1, 9))
def test_the_chance_bound_is_above_the_true_tail(trials, tenths):
    p = tenths / 10
    mass = [math.comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(trials + 1)]
    for count in range(trials + 1):
        tail = sum(mass[count:] if count >= trials * p else mass[: count + 1])
        assert tail <= math.exp(-evidence.surprise(count, trials, p)) * (1 + 1e-9)


@pytest.mark.parametrize("m", [1, 2, 3])
@pytest.mark.parametrize("tiers", [[[0], [1], [2], [3]], [[0, 1], [2, 3]], [[2], [0, 1, 3]]])
@pytest.mark.parametrize("n_useful", [4, 2])
def test_no_bet_expects_to_gain_under_fair_draws_however_ties_are_broken(m, tiers, n_useful):
    tier_of = {feature: place for place, tier in enumerate(tiers) for feature in tier}
    useful = set(list(tier_of)[:n_useful])
    draws = list(combinations(range(4), m))
    for preference in list(permutations(range(4)))[::5]:
        fortunes = Counter()
        for drawn in draws:
            survey = Survey.__new__(Survey)
            vars(survey).update(m=m, p=4, winners={1}, bets=defaultdict(evidence.Bet))
            winner = min(drawn, key=lambda j: (tier_of[j], preference[j]))
            if not useful.intersection(drawn):  # the node stops, or draws again in the worst way
                winner = [None, 1, 0, 3][preference[0]]
            survey.bet_on_winner(winner, tiers, useful)
            for test, bet in survey.bets.items():
                for stake, log in enumerate(bet.logs):
                    fortunes[test, stake] += math.exp(log) / len(draws)
        assert max(fortunes.values()) < 1 + 1e-9
        assert n_useful < 4 or max(fortunes.values()) > 0.999  # and then no evidence is wasted


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(1, 6))
def test_no_bag_is_likelier_than_the_likeliest(weights, draws):
    chances = [weight / sum(weights) for weight in weights]
    bags = map(Counter, combinations_with_replacement(range(len(weights)), draws))
    each = [math.prod(chances[i] ** k / math.factorial(k) for i, k in bag.items()) for bag in bags]
    assert math.exp(likeliest_bootstrap(chances, draws)) == pytest.approx(
        math.factorial(draws) * max(each)
    )


def stumps(bag, n_trees=60, settings=(), **top):
    return toy_dump(*friedman(12, 1), n_trees, {"max_depth": 0, **dict(settings)}, top=top, bag=bag)


ROWS, WEIGHTS, STRATA = range(12), [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 4, 8], [0] * 4 + [1] * 8
PAIRS = [row // 2 for row in ROWS]
# name: how the bags are declared, a right sampler, and wrong ones with what they show as
SAMPLERS = {
    "weights": (
        {"weights": WEIGHTS},
        lambda rng: rng.choices(ROWS, WEIGHTS, k=12),
        {
            "no weight": lambda rng: rng.choices(ROWS, [1, *WEIGHTS[1:]], k=12),
            "too often or too seldom": lambda rng: rng.choices(ROWS[1:], k=12),
        },
    ),
    "strata": (
        {"strata": STRATA},
        lambda rng: rng.choices(ROWS[:4], k=4) + rng.choices(ROWS[4:], k=8),
        {
            "strata's draws": lambda rng: rng.choices(ROWS, k=12),
            "too seldom": lambda rng: rng.choices(ROWS[:3], k=4) + rng.choices(ROWS[4:], k=8),
        },
    ),
    "stated strata": (
        {"strata": STRATA, "settings": {"stratum_draws": [3, 3], "sampling": "subsample"}},
        lambda rng: rng.sample(ROWS[:4], 3) + rng.sample(ROWS[4:], 3),
        {"drawn again": lambda rng: rng.choices(ROWS[:4], k=3) + rng.sample(ROWS[4:], 3)},
    ),
    "groups": (
        {"groups": PAIRS},
        lambda rng: [2 * pair + k for pair in rng.choices(range(6), k=6) for k in (0, 1)],
        {"a group is divided": lambda rng: rng.choices(ROWS, k=12)},
    ),
    "coin flips": (
        {"settings": {"sampling": "coin flips", "rate": 0.5}},
        lambda rng: [row for row in ROWS if rng.random() < 0.5],
        {
            "left out": lambda rng: [row for row in ROWS if rng.random() < 0.3],
            "same bag": lambda rng: random.Random(rng.randrange(2)).sample(ROWS, 6),
        },
    ),
}


@pytest.mark.parametrize("name", SAMPLERS)
def test_bags_are_tested_against_the_way_they_are_declared(name):
    declared, right, wrong = SAMPLERS[name]
    report = audit(stumps(right, **declared))
    assert (report.faults, report.checked["bags"]) == ([], 60)
    for problem, sampler in wrong.items():
        assert problem in problems(stumps(sampler, **declared))


def test_weights_without_replacement_are_listed_as_unchecked():
    settings = {"sampling": "subsample", "draws": 2}
    report = audit(stumps(lambda rng: [10, 11], weights=WEIGHTS, settings=settings))
    assert report.ok and "by weight without replacement" in report.unchecked[0]


def test_bags_of_every_row_need_no_evidence():
    dump = toy_dump(*friedman(49, 1), 2, {"sampling": "subsample"}, bag=lambda rng: [*range(49)])
    assert (audit(dump).faults, audit(dump).inconclusive) == ([], [])


def test_the_report_says_when_the_bags_are_too_few():
    def bag(rng):
        return rng.choices(ROWS, k=12)

    assert "10 bag(s) show almost nothing" in str(audit(stumps(bag, 10)))
    assert audit(stumps(bag, 60)).inconclusive == []


def forest(n_trees=40, **parts):
    return toy_dump(*friedman(12, 4), n_trees, {"max_features": 2, "max_depth": 2}, **parts)


@pytest.mark.parametrize("name", ["all but one", "best never drawn"])
def test_wrong_feature_draws_are_caught_by_the_winners(name):
    draw, problem = wrong_draws(4, 2)[name]
    assert problem in problems(forest(70, draw=draw))


def test_fair_draws_pass_and_few_are_called_too_few():
    assert audit(forest(70)).faults == []
    assert "node(s) cannot show 3 features drawn instead of 2" in audit(forest(2)).inconclusive[0]


def test_too_many_stops_cannot_be_blamed_on_unlucky_draws():
    X, y = [[0, 0, 0], [1, 0, 0]] * 4, [0, 10] * 4
    parts = {"settings": {"max_features": 1, "sampling": "given"}, "bag": lambda rng: [*range(8)]}
    unlucky = toy_dump(X, y, 100, draw=lambda rng: [1], **parts)
    assert audit(toy_dump(X, y, 100, **parts), conventions="ranger").faults == []
    (fault,) = audit(unlucky, conventions="ranger").faults
    assert fault.problem == "more nodes stop than unlucky draws can explain"


@pytest.mark.parametrize(
    ("parts", "problem"),
    [
        ({"draw": lambda rng: rng.choices(range(4), k=2)}, "a recorded draw is wrong"),
        ({"draw": lambda rng: rng.sample(range(4), 3)}, "a node draws too many features"),
        ({"draw": lambda rng: rng.sample(range(3), 2)}, "a feature is drawn too seldom"),
        ({"draw": lambda rng: [0, rng.randint(1, 3)]}, "a feature is drawn too often"),
        ({"record": lambda drawn: [(j + 2) % 4 for j in drawn]}, "that it did not draw"),
        ({"pick": lambda offers: offers[0]}, "a better cut exists"),
    ],
)
def test_recorded_draws_are_checked_exactly(parts, problem):
    assert problem in problems(forest(20, **{"record": list, **parts}))


def test_recorded_draws_leave_nothing_about_them_unchecked():
    report = audit(forest(20, record=list))
    assert report.ok and "which features" not in str(report)
