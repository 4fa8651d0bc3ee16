import os
import re
import shutil
import sys
from random import Random
from statistics import mean
from unittest.mock import patch

import pytest

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.estimators.learners import NearestNeighborsRegressor
from reference_bagging.plots.reproduce import shell_command
from reference_bagging.plots.verdict import more_members
from reference_bagging.record import Fit

from ..support import COMMAND, DATA, ROOT, boston, column, run
from .markup import code_of, rows_of, text_of


def opening(page):
    return text_of(re.search('<p id="opening">.*?</p>', page.html)[0])


def test_it_opens_with_three_plain_sentences_and_labels_each_figure():
    (X, y), (X_test, y_test) = boston(), boston("test")
    model = rb.BaggingRegressor(n_estimators=100).fit(X, y)
    page = plots.report(model, X, y, (X_test, y_test), "medv")

    def typical(truths, guesses):
        return f"{mean((a - b) ** 2 for a, b in zip(truths, guesses)) ** 0.5:.3g}"

    guesses = [mean(y)] * 253
    assert opening(page) == (
        f"The model's typical error in medv is {typical(y, model.oob_prediction_)}, against "
        f"{typical(y, guesses)} for always guessing the mean. That was measured out of bag (OOB), "
        "by predicting each of 253 training rows with only the trees that never saw it; on 253 "
        f"test rows it is {typical(y_test, model.predict(X_test))}, against "
        f"{typical(y_test, guesses)} for the guess. The error has levelled off, so more trees "
        "would help little, and the columns that it relies on most are “x5” and “x11”."
    )
    facts = dict(rows_of(page.html))
    assert facts["OOB variance explained"] == f"{model.oob_score_:.2%}"
    assert facts["Test variance explained"] == f"{model.score(X_test, y_test):.2%}"
    assert "“Scaled” is the permutation figure divided by its standard error" in page.html
    assert page.html.count("a seeded random sample of 20 of the 253 rows") == 2


@pytest.mark.parametrize(
    ("curve", "advice"),
    [
        ([1.0] * 10, "With only 10 trees"),
        ([1 + 30 / k for k in range(1, 101)], "still falling"),
        ([1 + 2 / k for k in range(1, 101)], "levelled off"),
        ([0.0] * 60, "levelled off"),
        ([None] * 30 + [1.0] * 30, "cannot say"),
    ],
)
def test_whether_more_trees_would_help(curve, advice):
    assert advice in more_members(curve, "tree")


def test_a_model_of_noise_is_called_no_better_than_a_guess():
    rng = Random(0)
    X, y = [[rng.random()] for _ in range(100)], [rng.random() for _ in range(100)]
    page = plots.report(rb.BaggingRegressor(n_estimators=20).fit(X, y), X, y)
    assert "no better than a guess" in opening(page)


def test_a_rare_class_that_is_mostly_missed_is_named():
    X, y = column(*[0] * 90, *[1] * 10), ["well"] * 97 + ["ill"] * 3
    page = plots.report(rb.BaggingClassifier(n_estimators=30).fit(X, y), X, y)
    assert "wrong about most rows of “ill” (3 of 3 rows)" in page.html
    facts = dict(rows_of(page.html))
    assert facts["Error of a guess"].startswith("3.00%")
    assert {"OOB balanced error", "OOB Brier score", "OOB AUC"} <= facts.keys()
    assert rows_of(page.html, "classes")[1][:3] == ["ill", "3", "100.00%"]


def test_many_classes_have_their_commonest_mistakes_in_words():
    X, y = rb.read_csv(DATA / "soybean.csv", "Class")
    model = rb.RandomForestClassifier(10).fit(X, y)
    page = plots.report(model, X, y)
    mistakes = [pair for pair in zip(y, model.oob_prediction_) if pair[1] not in (pair[0], None)]
    listed = re.findall("“([^”]*)” was taken for “([^”]*)” in (\\d+) of", text_of(page.html))
    assert [int(count) for *_, count in listed] == [mistakes.count((a, b)) for a, b, _ in listed]
    commonest = sorted(map(mistakes.count, set(mistakes)), reverse=True)
    assert [int(count) for *_, count in listed] == commonest[:5]
    details, by_class = model.permutation_details(X, y), rows_of(page.html, "classes")[1:]
    assert len(by_class) == 19
    for label, _, _, feature in by_class:
        rises = dict(zip(details.names, details.per_class[label]))
        assert rises[feature] == max(rises.values())


def test_the_command_runs_in_a_bare_clone_and_gives_the_same_page(tmp_path):
    clone, outputs = tmp_path / "clone", tmp_path / "the author"
    shutil.copytree(ROOT / "reference_bagging", clone / "reference_bagging")
    shutil.copy(DATA / "passengers.csv", clone / "our data.csv")
    outputs.mkdir()
    options = ["--target", "Survived", "--trees", 5, "--seed", 7, "--save", outputs / "m.json"]
    run(*COMMAND, "fit", "our data.csv", *options, f"--report={outputs}/r.html", cwd=clone)
    page = (outputs / "r.html").read_text("utf-8")
    assert "the author" not in page
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))  # no packages
    run(shutil.which("sh"), "-c", *code_of(page), cwd=clone, env={"PATH": str(tmp_path / "bin")})
    assert (clone / "report.html").read_text("utf-8") == page


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("fit d --rep /a/b --sa=/c --seed 1", "fit d --report report.html --seed 1"),
        ("fit --group a b --save m d --json", "fit --group a b --report report.html d --json"),
        ("fit - --report r --target -", "fit - --report report.html --target -"),
    ],
)
def test_no_spelling_of_an_output_keeps_its_path(given, shown):
    assert shell_command(given.split()) == f"python3 -m reference_bagging {shown}"


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (rb.RandomForestRegressor(5, random_state=None), {}),
        (rb.BaggingRegressor(rb.DecisionTreeRegressor(max_depth=2), 5), {"groups": [0, 1, 2] * 4}),
        (rb.BaggingRegressor(NearestNeighborsRegressor(), 5), {"sample_weight": [0, 1, 2] * 4}),
        (rb.BaggingClassifier(), {"samples": [range(12)]}),  # no row is out of bag
    ],
)
def test_the_python_in_a_report_makes_the_same_report(model, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = [[k, k % 5] for k in range(12)], [k // 4 for k in range(12)]
    page = plots.report(model.fit(X, y, **options), X, y, (X, y), 'it\'s "y"')
    exec(*code_of(page.html), {"X": X, "y": y, "X_test": X, "y_test": y, **options})
    assert (tmp_path / "report.html").read_text("utf-8") == page.html


@pytest.mark.parametrize("y", [[3.0] * 12, [1e200, -1e200] * 6, [5e-324, 0] * 6, ["a"] * 12])
def test_extreme_targets_still_get_a_page(y):
    kind = rb.BaggingClassifier if y[0] == "a" else rb.BaggingRegressor
    X = column(*range(12))
    assert "That was measured" in opening(plots.report(kind(n_estimators=50).fit(X, y), X, y))


def test_partial_dependence_predicts_few_rows_however_long_the_table():
    rng = Random(0)
    X = [[rng.random() for _ in range(3)] for _ in range(6000)]
    y = list(map(sum, X))
    model = rb.BaggingRegressor(n_estimators=2, max_samples=200).fit(X, y)
    with patch.object(Fit, "predict", autospec=True, side_effect=Fit.predict) as predict:
        assert "sample of 100 of the 6,000 rows" in plots.report(model, X, y).html
    assert sum(len(call.args[1]) for call in predict.call_args_list) == 3 * 10 * 100


def test_the_page_of_a_wide_table_stays_small():
    rng = Random(0)
    X, y = [[rng.random() for _ in range(3000)] for _ in range(8)], [0, 1] * 4
    page = plots.report(rb.RandomForestClassifier(3).fit(X, y), X, y)
    assert "the top 100 of 3,000" in page.html and len(page.html) < 60_000
