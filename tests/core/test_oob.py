from hypothesis import given

from reference_bagging.core import oob

from .. import brute
from ..strategies import cases


def predictions(case):
    voting = case.voting if case.classes else "mean"
    return oob.oob_predictions(case.core_trees(), case.bags(), case.table().X, voting)


@given(cases(["squared_error", "gini"]))
def test_predictions_and_errors_equal_the_brute_force(case):
    """[oob-prediction] [oob-error] [oob-curve]"""
    witnesses, table, curve = case.brute_forest(), case.table(), []
    for k in range(1, len(witnesses) + 1):
        expected = brute.oob_predictions(
            witnesses[:k], case.samples, case.X, case.classes, case.voting
        )
        curve.append(brute.error(case.y, expected, case.classes))
    voting = case.voting if case.classes else "mean"
    assert predictions(case) == expected
    assert oob.oob_curve(case.core_trees(), case.bags(), table, voting) == curve
    model = case.forest()
    assert (model.oob_prediction_, model.oob_curve_, model.oob_error_) == (
        expected,
        curve,
        curve[-1],
    )


@given(cases(["squared_error"]))
def test_variance_explained_compares_with_the_mean(case):
    """[explained]"""
    predicted = predictions(case)
    error = brute.exact_error(case.y, predicted, False)
    variance = brute.impurity("squared_error", case.y) / len(case.y)
    expected = None if error is None or variance == 0 else brute.to_double(1 - error / variance)
    assert oob.explained(case.y, predicted) == case.forest().oob_score_ == expected


@given(cases(["gini"]))
def test_the_confusion_table_counts_pairs(case):
    """[confusion]"""
    model, predicted = case.forest(), predictions(case)
    pairs = list(zip(case.y, predicted))
    expected = [[pairs.count((a, b)) for b in case.classes] for a in case.classes]
    assert oob.confusion(case.y, predicted, len(case.classes)) == model.oob_confusion_ == expected
    error = brute.exact_error(case.y, predicted, True)
    assert model.oob_score_ == (None if error is None else float(1 - error))
