import json
import random
from itertools import count
from pathlib import Path

import pytest

from reference_bagging import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestRegressor,
    load,
    read_csv,
)

from ..support import DATA, boston

BOSTON = ["fit", DATA / "boston_train.csv", "--target", "medv", "--trees", 5]


def test_json_holds_what_the_library_computes(cli):
    found = json.loads(cli(*BOSTON, "--test", DATA / "boston_test.csv", "--json").out)
    (X, y), (X_test, y_test) = boston(), boston("test")
    model = BaggingRegressor(n_estimators=5).fit(X, y)
    squares = [(a - b) ** 2 for a, b in zip(model.predict(X_test), y_test)]
    assert (found["task"], found["rows"], found["oob_error"]) == (
        "regression",
        253,
        model.oob_error_,
    )
    assert found["test_error"] == pytest.approx(sum(squares) / 253, rel=1e-12)
    entries = found["importance"].values()
    assert [entry["impurity"] for entry in entries] == model.impurity_importance_
    assert [entry["permutation"] for entry in entries] == model.permutation_importance(X, y)


def test_a_text_target_gets_a_confusion_table_and_cannot_steer_the_terminal(cli):
    Path("d.csv").write_text("x,kind\n" + "1,a\x1b[2J\n9,b\n" * 10)
    out = cli("fit", "d.csv", "--target", "kind", "--test", "d.csv").out
    assert "\x1b" not in out
    assert [line.split() for line in out.splitlines() if line.startswith("b ")] == [
        ["b", "0", "10", "0.00%"]
    ]
    assert "Test error             0.00% misclassified" in out


def test_an_infinite_error_is_still_strict_json(cli):
    Path("d.csv").write_text("x,y\n1,1e300\n2,-1e300\n3,1.5\n")
    out = cli("fit", "d.csv", "--target", "y", "--json").out
    assert json.loads(out, parse_constant=pytest.fail)["oob_error"] == "Infinity"


def test_progress_appears_only_on_long_runs(cli, monkeypatch):
    monkeypatch.setattr("reference_bagging.cli.terminal.monotonic", lambda: 0)
    assert cli(*BOSTON).err == ""
    monkeypatch.setattr("reference_bagging.cli.terminal.monotonic", count(step=20).__next__)
    assert "3 of 5 trees" in cli(*BOSTON).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "price"], "no column 'price'; its columns are 'crim', 'zn'"),
        (["--ignore", "price"], "no column 'price'"),
        (["--trees", "0"], "--trees must be a whole number"),
        (["--max-features", "13"], "--max-features must be a whole number, from 1 to 12"),
        (["--seed", "-1"], "--seed must be"),
        (["--test", "absent.csv"], "absent.csv: No such file"),
        (["--test", DATA / "glass.csv"], "glass.csv has no column 'medv'"),
        (["--stratify"], "--stratify needs classes"),
        (["--weights", "medv"], "cannot also give the weights"),
        (["--encoding", "klingon"], "not a known text encoding"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, arguments, message):
    done = cli(*BOSTON, *arguments, status=2)
    assert message in done.err
    assert (done.out, done.err.count("\n")) == ("", 1)


def write(name, rows):
    Path(name).write_text("a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in rows))


def test_the_summary_says_when_test_and_oob_errors_disagree(cli):
    rng = random.Random(0)
    noise = [(rng.random(), rng.random(), rng.random()) for _ in range(200)]
    (
        write("train.csv", noise[:100]),
        write("test.csv", noise[100:]),
        write("copies.csv", noise[:100] * 3),
    )
    options = ["--target", "y", "--trees", 30, "--test"]
    assert "chance" not in cli("fit", "train.csv", *options, "test.csv").out
    assert (
        "rows that repeat"
        in json.loads(cli("fit", "copies.csv", *options, "test.csv", "--json").out)["warning"]
    )
    assert "test error is lower" in cli("fit", "train.csv", *options, "train.csv").out


def test_tuning_groups_conditions_and_error_bars(cli):
    X, y = [[i % 7, i % 5] for i in range(20)], [i % 7 + i / 8 for i in range(20)]
    write("d.csv", [(*x, target) for x, target in zip(X, y)])
    options = ["--trees", "auto", "--max-features", "tune", "--group", "A", "b", "--given", "b"]
    found = json.loads(cli("fit", "d.csv", "--target", "y", *options, "--save", "m", "--json").out)
    model = RandomForestRegressor("auto", max_features="tune").fit(X, y)
    assert (found["trees"], found["max_features"]) == (
        model.n_estimators_,
        model.rules_.max_features,
    )
    assert load("m").tuning_ == model.tuning_
    expected = model.permutation_importance(X, y, groups=[0, 1, [0, 1]], given=1)
    assert {name: entry["permutation"] for name, entry in found["importance"].items()} == dict(
        zip(["a", "b", "a+b"], expected)
    )
    assert "members" in cli("predict", "m", "d.csv", "--standard-error", status=2).err
    cli("fit", "d.csv", "--target", "y", "--trees", 200, "--save", "m")
    model = BaggingRegressor(n_estimators=200).fit(X, y)
    lines = cli("predict", "m", "d.csv", "--standard-error").out.split()
    assert [float(line.split(",")[1]) for line in lines[1:]] == model.predict_standard_error(X)


def test_other_learners_and_values_for_each_class(cli):
    assert "LeastSquares()" in cli(*BOSTON, "--learner", "linear").out
    assert (
        "--max-depth needs trees"
        in cli(*BOSTON, "--learner", "mean", "--max-depth", 2, status=2).err
    )
    write("d.csv", [(i, i % 2, "pq"[i > 9]) for i in range(20)])
    out = cli("fit", "d.csv", "--target", "y", "--learner", "neighbors", "--per-class").out
    assert out.split("within each class\n")[1].split()[:4] == ["feature", "p", "q", "a"]


def test_a_row_of_totals_changes_neither_error_and_the_report_says_so(cli, tmp_path):
    clean = "item,x,y\na,1,1.5\nb,2,2.5\na,3,4\nb,4,8\n"
    (tmp_path / "a.csv").write_text(clean)
    (tmp_path / "b.csv").write_text(clean + "Total,10,16\n")
    first, second = (
        cli("fit", name, "--target", "y", "--test", name, "--report", "r.html").out
        for name in ("a.csv", "b.csv")
    )
    assert first == second
    assert "a row of totals" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("name", "target", "left_out"),
    [
        ("births", "births", []),
        ("flights", "arr_delay", ["tailnum"]),
        ("passengers", "Survived", ["PassengerId", "Name", "Ticket", "Cabin"]),
    ],
)
def test_real_tables_need_only_a_target_and_python_gives_the_same_model(
    cli, name, target, left_out
):
    path = DATA / f"{name}.csv"
    done = cli("fit", path, "--target", target, "--trees", 3, "--save", "m")
    assert [line.split("'")[1] for line in done.err.splitlines()] == left_out
    X, y = table = read_csv(path, target, notice=len)
    bagging = BaggingRegressor if table.task == "regression" else BaggingClassifier
    model = bagging(n_estimators=3).fit(X, y)
    assert (model.columns_, model.trees_) == (load("m").columns_, load("m").trees_)
    assert cli("predict", "m", path).out.split()[1:] == list(map(str, model.predict(X)))


def test_a_row_counter_does_not_flatter_the_error(cli):
    rng = random.Random(0)
    write("d.csv", [(i + 1, rng.random(), "pq"[i >= 20]) for i in range(40)])
    job = ["fit", "d.csv", "--target", "y", "--trees", 20, "--json"]
    assert json.loads(cli(*job).out)["oob_error"] > 0.3
    assert json.loads(cli(*job, "--keep", "a").out)["oob_error"] < 0.1


def test_a_file_without_a_header_is_read_only_when_told(cli):
    Path("d.csv").write_text("1.5,yes,2.5\n1.6,yes,2.4\n3.5,no,0.5\n" * 4)
    assert "header is missing" in cli("fit", "d.csv", "--target", "no", status=2).err
    options = ["--no-header", "--target", 2, "--test", "d.csv", "--given", 3, "--save", "m"]
    found = json.loads(cli("fit", "d.csv", *options, "--json").out)
    assert (found["rows"], found["test_rows"], found["test_error"]) == (12, 12, 0)
    out = cli("predict", "m", "d.csv", "--no-header", "--copy", 2).out
    assert out == "column 2,prediction\n" + "yes,yes\nyes,yes\nno,no\n" * 4
    Path("new.csv").write_text("3.5,0.5\n")
    assert cli("predict", "m", "new.csv", "--no-header").out == "prediction\nno\n"


@pytest.mark.parametrize(
    ("options", "parameters", "arguments"),
    [
        (["--weights", "b"], {}, {"sample_weight": [1 + i % 4 for i in range(24)]}),
        (["--groups", "b", "--group", "a"], {}, {"groups": [1 + i % 4 for i in range(24)]}),
        (["--ignore", "b", "--class-weight", "1=5,0=2"], {"class_weight": {0: 2, 1: 5}}, {}),
        (["--ignore", "b", "--class-weight", "balanced"], {"class_weight": "balanced"}, {}),
        (["--ignore", "b", "--stratify"], {"stratify": True}, {}),
    ],
)
def test_options_for_drawing_rows_reach_the_estimator(cli, options, parameters, arguments):
    rows = [(i % 7, 1 + i % 4, int(i % 3 == 0)) for i in range(24)]
    write("d.csv", rows)
    cli("fit", "d.csv", "--target", "y", "--trees", 5, "--save", "m", *options)
    X, y = [[a] for a, _, _ in rows], [label for _, _, label in rows]
    expected = BaggingClassifier(n_estimators=5, **parameters).fit(X, y, **arguments)
    assert load("m").trees_ == expected.trees_ != BaggingClassifier(n_estimators=5).fit(X, y).trees_


def test_class_weights_name_classes_and_votes_are_soft(cli):
    write("d.csv", [(i % 2, 1, ['"a,b"', "x=1", "Other"][i % 3]) for i in range(12)])
    job = ["fit", "d.csv", "--target", "y", "--trees", 2, "--save", "m", "--class-weight"]
    cli(*job, "a,b=2,x=1=3,other=0.5")
    assert (load("m").class_weight, load("m").voting) == (
        {"a,b": 2, "x=1": 3, "Other": 0.5},
        "soft",
    )
    assert "names 'c', but 'y' has no such class" in cli(*job, "c=2", status=2).err
    assert "--class-weight " in cli(*job, "Other=-1", status=2).err
