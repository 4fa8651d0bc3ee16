import random

import pytest

import reference_bagging as rb
from reference_bagging.estimators import learners

from ..benchmarks.common import table
from ..support import column
from .test_known_figures import sine_error


def test_bagging_leaves_the_line_where_it_was():
    assert round(sine_error(learners.LeastSquares()), 3) == 0.605
    assert sine_error(rb.BaggingRegressor(learners.LeastSquares())) == pytest.approx(
        0.604, abs=0.015
    )


def test_nearest_neighbours():
    near = learners.NearestNeighborsRegressor(2).fit(column(0, 1, 5), [2, 4, 9])
    assert near.predict(column(0, 4)) == [3, 6.5]
    # In doubles these two distances are equal, or not, depending on the version of Python.
    exact = learners.NearestNeighborsRegressor().fit([[1, 1e-9], [1, 0]], [0, 1])
    assert exact.predict([[0, 0]]) == [1]
    tied = learners.NearestNeighborsClassifier().fit(column(0, 2, 2), ["a", "b", "b"])
    assert (tied.predict_proba([[1]]), tied.predict([[0.9]])) == ([[1 / 3, 2 / 3]], ["a"])


class Wrapped:
    """Our own tree, with its kind hidden."""

    def __init__(self, tree):
        self.tree = tree

    def fit(self, X, y):
        self.tree.fit(X, y)

    def predict(self, X):
        return self.tree.predict(X)


@pytest.mark.parametrize("classes", [0, 3])
def test_any_learner_gets_the_same_oob_and_permutation_figures(classes):
    X, y = table(40, 5, classes, "categories")
    X[3][0] = X[5][1] = None
    kind = "Classifier" if classes else "Regressor"
    bagging, tree = (
        getattr(rb, f"Bagging{kind}"),
        getattr(rb, f"DecisionTree{kind}")(tie_break="first"),
    )
    direct, wrapped = (bagging(learner, 8).fit(X, y) for learner in (tree, Wrapped(tree)))
    assert wrapped.oob_prediction_ == direct.oob_prediction_
    assert wrapped.predict(X) == direct.predict(X)
    assert wrapped.permutation_details(X, y) == direct.permutation_details(X, y)
    for needs_trees in (
        lambda: wrapped.feature_importances_,
        lambda: wrapped.save("never"),
        lambda: wrapped.permutation_importance(X, y, given=[0]),
    ):
        with pytest.raises(rb.InputError, match="needs reference_bagging's own trees"):
            needs_trees()


class Remembers:
    """Keeps all that it was ever fitted on, as a warm start does."""

    def fit(self, X, y):
        self.seen_ = {**getattr(self, "seen_", {}), **{x: target for (x,), target in zip(X, y)}}
        return self

    def predict(self, X):
        return [self.seen_.get(x, -1) for (x,) in X]


def test_members_start_unfitted():
    X, y = column(*range(9)), range(9)
    assert set(rb.BaggingRegressor(Remembers().fit(X, y), 30).fit(X, y).oob_prediction_) == {-1}


class Says:
    def __init__(self, answer):
        self.predict = answer

    def fit(self, X, y):
        pass


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (rb.BaggingRegressor(Says(lambda X: [0.0] * 99)), "Says.predict returned 99 values"),
        (
            rb.BaggingRegressor(Says(lambda X: [float("nan")] * len(X))),
            "must return finite numbers",
        ),
        (rb.BaggingClassifier(Says(lambda X: [7] * len(X))), "not a class"),
        (rb.BaggingRegressor(learners.SampleMean), "must be an instance"),
        (rb.BaggingRegressor("tree"), "needs a fit method"),
        (rb.BaggingRegressor(rb.DecisionTreeClassifier()), "cannot bag a DecisionTreeClassifier"),
        (rb.BaggingRegressor(learners.LeastSquares()), "feature 1 has text"),
    ],
)
def test_a_misbehaving_learner_is_named(model, message):
    with pytest.raises(rb.InputError, match=message):
        model.fit([[x, "a"] for x in range(8)], [0, 1] * 4)


def test_only_impurity_importance_favours_a_many_valued_noise_column():
    rng = random.Random(1)
    X = [[rng.randrange(2), rng.randrange(2), rng.random()] for _ in range(300)]
    y = [row[0] + rng.gauss(0, 1) for row in X]
    model = rb.BaggingRegressor(n_estimators=40).fit(X, y)
    cause, few, many = model.impurity_importance_
    assert many > cause > few
    cause, few, many = model.permutation_importance(X, y)
    assert max(abs(few), abs(many)) < cause / 3


def test_what_each_measure_does_with_a_near_copy():
    rng = random.Random(1)
    X = [[x, x + rng.gauss(0, 0.2), rng.gauss(0, 1)] for x in (rng.gauss(0, 1) for _ in range(300))]
    y = [x + other + rng.gauss(0, 0.3) for x, _, other in X]
    model = rb.RandomForestRegressor(40, max_features=1).fit(X, y)
    for cause, copy, _ in model.impurity_importance_, model.permutation_importance(X, y):
        assert copy > cause / 2  # the copy adds nothing, yet shares the credit
    cause, _, other = model.permutation_importance(X, y)
    assert cause < 0.8 * other  # though the two matter equally
    pair, other = model.permutation_importance(X, y, groups={"pair": [0, 1], "other": 2})
    assert pair > other > cause
    _, copy, other = model.permutation_importance(X, y, given=[0])
    assert copy < other / 5
