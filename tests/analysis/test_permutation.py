import math
from dataclasses import replace
from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from reference_bagging.analysis.permutation import cells_along, standard_error_and_scaled
from reference_bagging.analysis.roots import square_root
from reference_bagging.core.tree import Leaf

from .. import brute
from ..strategies import cases

features = st.sets(st.integers(0, 2), min_size=1)


def expected_importance(case, trees, group, **options):
    seed = case.settings["random_state"]
    rises = brute.permutation_rises(
        trees, case.samples, case.X, case.y, group, case.classes, seed, **options
    )
    return float(brute.mean(rises)) if rises and all(map(math.isfinite, rises)) else None


@given(cases())
def test_impurity_importance_equals_the_brute_force(case):
    """[impurity-importance]"""
    model, expected = case.forest(), brute.impurity_importance(case.brute_forest(), len(case.X[0]))
    assert model.impurity_importance_ == expected
    if math.inf in expected:
        assert model.feature_importances_ == [None] * len(expected)
    else:
        total = sum(map(Fraction, expected)) or 1
        assert model.feature_importances_ == [float(Fraction(part) / total) for part in expected]


@given(cases())
def test_an_unused_feature_has_no_importance(case):
    """[impurity-importance] [permutation-importance]"""
    case = replace(case, X=[[*x, 7] for x in case.X], samples=[*case.samples, [0]])
    model = case.forest()
    assert model.impurity_importance_[-1] == 0
    assert model.permutation_importance(case.X, case.y)[-1] == 0
    assert model.permutation_importance(case.X, case.y, scaled=True)[-1] == 0


@given(cases(max_rows=16))
def test_permutation_importance_equals_rerouting_every_row(case):
    """[permutation-importance]"""
    found, trees = case.forest().permutation_details(case.X, case.y), case.brute_forest()
    every = range(len(case.X[0]))
    assert found.raw == [expected_importance(case, trees, [j]) for j in every]
    assert found.per_class == {
        k: [expected_importance(case, trees, [j], label=k) for j in every]
        for k in case.classes or ()
    }


@given(cases(limits=False, max_rows=20), features, features)
def test_groups_and_conditions_equal_the_brute_force(case, group, given):
    """[grouped-importance] [conditional-importance]"""
    group, given = ({j % len(case.X[0]) for j in chosen} for chosen in (group, given))
    model, trees = case.forest(), case.brute_forest()
    found = model.permutation_importance(case.X, case.y, groups=[group])
    assert found == [expected_importance(case, trees, group)]
    found = model.permutation_importance(case.X, case.y, given=given)
    assert found == [expected_importance(case, trees, [j], given=given) for j in range(len(found))]


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=9))
@example([2.0, 2.0])
@example([0.0])
@example([-0.5, 0.0])
def test_scaled_importance_is_the_mean_over_its_standard_error(rises):
    """[scaled-importance]"""
    centre, n = brute.mean(rises), len(rises)
    variance = brute.impurity("squared_error", rises) / n
    error, scaled = standard_error_and_scaled(rises)
    assert error == square_root(variance / n)
    if variance:
        assert scaled == square_root(centre**2 * n / variance) * (-1 if centre < 0 else 1)
    else:
        assert scaled == (None if centre else 0)


def test_an_infinite_rise_has_no_standard_error():
    assert standard_error_and_scaled([1.0, math.inf]) == (None, None)


def test_a_feature_that_a_tree_never_cuts_is_one_cell_even_with_gaps():
    assert len(set(cells_along([Leaf(1, 0.0)], [[1.0], [math.nan], [2.0]], 0))) == 1


def test_rises_that_cancel_scale_to_plain_zero():
    assert repr(standard_error_and_scaled([-1.0, 1.0])[1]) == "0.0"


@given(cases(), st.integers(1, 3))
def test_held_out_importance_shuffles_under_the_whole_model(case, repeats):
    """[held-out-importance]"""
    trees, X, y = case.brute_forest(), case.X[::-1], case.y

    def error(rows):
        predicted = [brute.predict(trees, x, case.classes, case.voting) for x in rows]
        return brute.exact_error(y, predicted, case.classes)

    rises = []
    for repeat in range(repeats):
        donors = brute.shuffle(brute.key(case.settings["random_state"], 2, repeat), len(y))
        shuffled = [[X[donor][0], *x[1:]] for x, donor in zip(X, donors)]
        rises.append(brute.to_double(error(shuffled) - error(X)))
    expected = float(brute.mean(rises)) if all(map(math.isfinite, rises)) else None
    assert case.forest().held_out_importance(X, y, repeats).raw[0] == expected
