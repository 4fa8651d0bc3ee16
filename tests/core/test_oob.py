from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.engine import oob
from reference_bagging.engine.bootstrap import bag_of

from .. import brute
from ..strategies import cases


@given(st.lists(st.integers(0, 9)))
def test_oob_rows_are_exactly_those_not_drawn(drawn):
    """[oob-set]"""
    assert oob.oob_rows(bag_of(drawn, 10)) == sorted(set(range(10)) - set(drawn))


@given(cases(), st.data())
def test_a_rows_target_never_reaches_its_own_prediction(case, data):
    """[oob-prediction]"""
    row, y = data.draw(st.integers(0, len(case.y) - 1)), list(case.y)
    y[row] = data.draw(st.integers(0, 4))
    assert replace(case, y=y).forest().oob_prediction_[row] == case.forest().oob_prediction_[row]


@given(cases())
def test_predictions_and_errors_equal_the_brute_force(case):
    """[oob-prediction] [oob-error] [oob-curve]"""
    model, trees, curve = case.forest(), case.brute_forest(), []
    for k in range(1, len(trees) + 1):
        predicted = brute.oob_predictions(
            trees[:k], case.samples, case.X, case.classes, case.voting
        )
        curve.append(brute.error(case.y, predicted, case.classes))
    assert model.oob_prediction_ == predicted
    assert model.oob_curve_ == curve
    assert model.oob_error_ == oob.error(case.y, predicted, len(case.classes or ())) == curve[-1]


@given(cases(["squared_error"]))
def test_variance_explained_compares_with_the_mean(case):
    """[explained]"""
    model = case.forest()
    error = brute.exact_error(case.y, model.oob_prediction_, False)
    variance = brute.impurity("squared_error", case.y) / len(case.y)
    undefined = error is None or variance == 0
    assert model.oob_score_ == (None if undefined else brute.to_double(1 - error / variance))


@given(cases(["gini"]))
def test_the_confusion_table_counts_pairs(case):
    """[confusion]"""
    model = case.forest()
    pairs = list(zip(case.y, model.oob_prediction_))
    assert model.oob_confusion_ == [
        [pairs.count((a, b)) for b in case.classes] for a in case.classes
    ]
    error = brute.exact_error(case.y, model.oob_prediction_, True)
    assert model.oob_score_ == (None if error is None else float(1 - error))
