from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.core.aggregation import aggregate, mean, shares, support
from reference_bagging.core.tree import leaf_reached

from .. import brute
from ..strategies import cases, doubles


@given(st.lists(doubles, min_size=1), st.randoms())
def test_the_mean_is_exact_in_any_order(values, rng):
    """[mean]"""
    assert mean(rng.sample(values, len(values))) == float(brute.mean(values))


@given(cases(["gini"]))
def test_votes_and_shares_equal_the_brute_force(case):
    """[vote] [vote-share] [soft-vote]"""
    trees, witnesses = case.core_trees(), case.brute_forest()
    for x in case.X:
        leaves = [leaf_reached(tree, case.encoded(x)) for tree in trees]
        expected = brute.shares(witnesses, x, case.classes, case.voting)
        assert support(leaves, case.voting) == [share * len(trees) for share in expected]
        assert shares(support(leaves, case.voting)) == [*map(float, expected)]
        assert aggregate(leaves, case.voting) == expected.index(max(expected))


@given(cases(["gini", "entropy"], limits=False))
def test_with_pure_leaves_the_soft_vote_is_the_majority_vote(case):
    """[soft-vote] [vote] With a column that differs in every row, all leaves are pure."""
    case.X = [[*x, row] for row, x in enumerate(case.X)]
    case.voting = "soft"
    soft = case.forest()
    case.voting = "hard"
    hard, new_rows = case.forest(), [[*x[:-1], x[-1] / 2] for x in case.X]
    assert soft.predict_proba(new_rows) == hard.predict_proba(new_rows)
    assert soft.predict(new_rows) == hard.predict(new_rows)
    assert soft.oob_decision_function_ == hard.oob_decision_function_
