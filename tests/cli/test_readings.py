"""What the commands print of a saved forest is what the library says."""

import csv
import io
from pathlib import Path

import pytest

import reference_bagging as rb

X = [{"a": i % 7, "b": "pq"[i % 2]} for i in range(24)]
y = [i % 7 + i / 8 for i in range(24)]


@pytest.fixture
def model(cli):
    """Fitted on a file whose second line has no target, so that row i stands on line i + 3."""
    lines = [f"{row['a']},{row['b']},{target}\n" for row, target in zip(X, y)]
    Path("d.csv").write_text("a,b,y\n1,p,\n" + "".join(lines))
    cli("fit", "d.csv", "--target", "y", "--trees", 20, "--save", "m")
    return rb.load("m")


def table(done):
    heads, *lines = csv.reader(io.StringIO(done.out))
    return heads, [[cell if cell.isalpha() else float(cell) for cell in line] for line in lines]


def test_intervals_quantiles_and_leaves(cli, model):
    training = ["--train", "d.csv", "--target", "y"]
    asked = ["--interval", 0.8, "--quantiles", "0.1,0.9", *training, "--leaves"]
    heads, lines = table(cli("predict", "m", "d.csv", *asked))
    assert heads[:6] == ["prediction", "low", "high", "quantile_0.1", "quantile_0.9", "leaf_0"]
    parts = model.predict_interval(X, 0.8), model.predict_quantiles(X, X, y, [0.1, 0.9])
    assert [line[1:] for line in lines[1:]] == [
        [*interval, *quantiles, *leaves]
        for interval, quantiles, leaves in zip(*parts, model.apply(X))
    ]


def test_inspect(cli, model):
    def lines(*options):
        return table(cli("inspect", "m", "d.csv", "--target", "y", *options))[1]

    assert lines("--dependence", "b") == [*map(list, zip(*model.partial_dependence(X, "b")))]
    assert lines("--importance") == [*map(list, zip(*model.held_out_importance(X, y)[:3]))]
    assert lines("--outliers") == [[i + 3, s] for i, s in enumerate(model.outlier_scores(X, y))]
    nearest = enumerate(model.nearest_rows(X, y, 2, oob=True))
    assert lines("--nearest", 2, "--oob") == [
        [i + 3, j + 3, proximity] for i, pairs in nearest for j, proximity in pairs
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "--quantiles", "0.5"], "add --train FILE --target NAME"),
        (["predict", "--interval", "90"], "level must be"),
        (["predict", "--standard-error"], "need at least 147 members"),
        (["inspect", "--outliers"], "--outliers needs --target"),
        (["inspect", "--dependence", "c"], "there is no column 'c'"),
    ],
)
def test_refusals_print_nothing(cli, model, arguments, message):
    done = cli(arguments[0], "m", "d.csv", *arguments[1:], status=2)
    assert (done.out, message in done.err) == ("", True)
