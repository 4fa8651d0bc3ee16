import json
import random
from itertools import count
from pathlib import Path

import pytest

from reference_bagging import BaggingRegressor, RandomForestRegressor, load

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
    assert {name: own["permutation"] for name, own in found["importance"].items()} == dict(
        zip(["a", "b", "a+b"], expected)
    )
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
