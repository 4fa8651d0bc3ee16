import random

import pytest

import reference_bagging as rb

from ..support import EXAMPLES, boston, column


def test_eight_points():
    case = EXAMPLES["eight_points"]
    X, y = case["X"], case["y"]
    three = rb.BaggingRegressor().fit(X, y, samples=case["samples"][:3])
    assert [tree.predict(X) for tree in three.estimators_] == case["first_three_trees"]
    assert [round(value, 2) for value in three.predict(X)] == case["bagged_first_three_rounded"]
    assert rb.BaggingRegressor().fit(X, y, case["samples"]).predict(X) == case["bagged_all_200"]


def test_twelve_points():
    case = EXAMPLES["twelve_points"]
    model = rb.BaggingClassifier(rb.DecisionTreeClassifier(tie_break="first"))
    model.fit(case["X"], case["y"], samples=case["samples"])
    assert [shares[1] for shares in model.predict_proba(case["X"])] == case["share_voting_1"]
    assert model.predict(case["X"]) == case["y"]
    assert sum(len(set(rows)) for rows in model.estimators_samples_) / 50 == 7.92


def sine_error(model):
    case = EXAMPLES["noisy_sine"]
    predicted = model.fit(column(*case["x"]), case["y"]).predict(column(*case["x_test"]))
    return sum((a - b) ** 2 for a, b in zip(predicted, case["y_test"])) / len(predicted)


def test_bagging_helps_a_tree_on_the_noisy_sine():
    assert round(sine_error(rb.DecisionTreeRegressor()), 3) == 0.264
    assert sine_error(rb.BaggingRegressor()) == pytest.approx(0.21, abs=0.015)


# R's randomForest over 30 seeds: the mean and sd of its OOB error, then of its test error.
@pytest.mark.parametrize(
    ("m", "oob", "test"), [(12, (11.32, 0.15), (23.33, 0.15)), (6, (10.12, 0.18), (19.82, 0.31))]
)
def test_boston_lands_in_the_range_of_r(m, oob, test):
    (X, y), (X_test, y_test) = boston(), boston("test")
    errors = []
    for seed in range(3):  # one seed's test error has an sd of 0.2, more than R's own
        model = rb.RandomForestRegressor(
            500, max_features=m, min_samples_split=6, random_state=seed
        )
        predicted = model.fit(X, y).predict(X_test)
        errors.append(sum((a - b) ** 2 for a, b in zip(predicted, y_test)) / len(y_test))
        assert model.oob_error_ == pytest.approx(oob[0], abs=3 * oob[1])
    assert sum(errors) / 3 == pytest.approx(test[0], abs=3 * test[1])
    rm, lstat = 5, 11
    for values in model.impurity_importance_, model.permutation_importance(X, y, scaled=True):
        assert set(sorted(range(12), key=values.__getitem__)[-2:]) == {rm, lstat}


def test_an_ensemble_does_not_credit_ties_to_the_first_column():
    rng = random.Random(0)
    X, y = [[x, x] for x in range(60)], [rng.random() for _ in range(60)]
    for learner in None, rb.DecisionTreeRegressor():
        assert 0.45 < rb.BaggingRegressor(learner).fit(X, y).feature_importances_[0] < 0.55
