import doctest
import math
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.core import bagging
from reference_bagging.core.importance import impurity_importance, mean_rise
from reference_bagging.core.rules import Rules
from reference_bagging.core.table import Table

from .. import brute
from ..strategies import cases
from ..support import ROOT, forest_for, run


@given(cases(["squared_error", "gini"]), st.integers(1, 4))
def test_core_alone_gives_all_that_an_estimator_does(case, n_trees):
    """[bagging] [key] [oob-error] [impurity-importance] [permutation-importance]"""
    table, p = case.table(), len(case.X[0])
    forest = bagging.fit_forest(table, n_trees, case.rules(), case.settings["random_state"])
    model = forest_for(case.criterion, "soft", n_estimators=n_trees, **case.settings)
    assert forest.trees == model.fit(case.X, case.y).trees_
    assert [bagging.predict(forest, row) for row in table.X] == model.predict(case.X)
    assert forest.voting == ("soft" if case.classes else "mean")
    if case.classes:
        assert [bagging.probabilities(forest, x) for x in table.X] == model.predict_proba(case.X)
    assert bagging.oob_error(forest, table) == model.oob_error_
    assert bagging.impurity_importance(forest.trees, p) == model.impurity_importance_
    expected = model.permutation_importance(case.X, case.y)
    assert bagging.permutation_importance(forest, table) == expected


@given(cases(["squared_error"]))
def test_impurity_importance_equals_the_brute_force(case):
    """[impurity-importance]"""
    p = len(case.X[0])
    expected = brute.impurity_importance(case.brute_forest(), p)
    assert impurity_importance(case.core_trees(), p) == expected


def test_figures_too_large_for_a_double():
    forest = bagging.fit_forest(Table([[1, 0], [2, 0]] * 5, [-1e308, 1e308] * 5), 2, Rules())
    assert impurity_importance(forest.trees, 2) == [math.inf, 0]
    assert (mean_rise([1.0, math.inf]), mean_rise([])) == (None, None)


def test_one_row_is_never_out_of_bag():
    table = Table([[1, 2]], [3])
    forest = bagging.fit_forest(table, 2, Rules())
    assert bagging.oob_error(forest, table) is None
    assert bagging.permutation_importance(forest, table) == [None, None]


@pytest.mark.parametrize(
    ("criterion", "n_classes"), [("gini", 0), ("entropy", 0), ("squared_error", 2), ("Gini", 2)]
)
def test_a_criterion_must_suit_the_targets(criterion, n_classes):
    with pytest.raises(ValueError, match=r'^use "squared_error" for numbers.* with n_classes$'):
        bagging.fit_forest(Table([[1], [2]] * 5, [0, 1] * 5, n_classes), 1, Rules(criterion))


def test_the_opening_example():
    failed, attempted = doctest.testmod(bagging)
    assert attempted and not failed


def test_core_runs_by_itself(tmp_path):
    shutil.copytree(ROOT / "reference_bagging" / "core", tmp_path / "core")
    code = "import doctest, core.bagging; print(doctest.testmod(core.bagging).failed)"
    assert run(sys.executable, "-S", "-c", code, cwd=tmp_path).stdout == "0\n"
