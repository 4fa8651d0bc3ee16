import json

import pytest

from reference_bagging.oracle import audit

from ..oracle.confirm import is_true_fault
from ..support import COMMAND, run

PRELUDE = """
source("reference_bagging/oracle/adapters/dump.R"); suppressMessages({library(randomForest); library(ranger)})
train <- read.csv("tests/data/boston_train.csv"); test <- read.csv("tests/data/boston_test.csv")
out <- commandArgs(trailingOnly = TRUE)[1]
"""


@pytest.fixture
def r(rscript, tmp_path):
    """Runs R code that writes a dump to `out`."""

    def run_r(code, **options):
        (tmp_path / "fit.R").write_text(PRELUDE + code)
        return run(rscript, tmp_path / "fit.R", tmp_path / "dump.json", **options)

    run_r.dump = tmp_path / "dump.json"
    return run_r


@pytest.mark.parametrize("package", ["randomForest", "ranger"])
def test_ordinary_fits_raise_only_true_faults(package, rscript, tmp_path):
    run(rscript, "tests/peers/seeded_fits.R", package, tmp_path)
    dumps = {path.name: json.loads(path.read_text()) for path in tmp_path.glob("*.json")}
    assert len(dumps) == 200
    assert any("left_levels" in dump["forest"]["trees"][0] for dump in dumps.values())
    for name, dump in dumps.items():
        assert [fault for fault in audit(dump).faults if not is_true_fault(dump, fault)] == [], name


BOSTON = """
set.seed(1); %s
fit <- randomForest(medv ~ ., train, mtry = %d, importance = TRUE, keep.inbag = TRUE)
dump_randomForest(fit, train, train$medv, out, test, test$medv)
cat(sprintf("%%.5f", randomForest::importance(fit)[, "IncNodePurity"]))
"""


def test_rs_bagged_boston_trees_give_rs_digits(r):
    r(BOSTON % ("invisible(sample(1:506, 253))", 12))
    report = audit(r.dump)
    errors = [f"{report.figures[name]:.5f}" for name in ("oob_error", "test_error")]
    assert (errors, f"{report.figures['explained']:.2%}") == (["11.25779", "23.40359"], "85.35%")
    assert {fault.problem for fault in report.faults} == {"a child gets no draws"}


def test_rs_boston_forest_gives_rs_digits(r):
    printed = r(BOSTON % ("", 6)).stdout.split()
    figures = audit(r.dump).figures
    assert f"{figures['test_error']:.5f}" == "20.06644"
    assert [f"{value:.5f}" for value in figures["impurity_importance"]] == printed
    assert [printed[j] for j in (5, 11, 0)] == ["8270.33906", "5813.04833", "1070.42307"]


ONE_TREE = {
    "randomForest": "randomForest(x, y, ntree = 1, nodesize = 1, replace = FALSE, sampsize = length(y), keep.inbag = TRUE)",
    "ranger": "ranger(x = x, y = y, num.trees = 1, min.node.size = 2, replace = FALSE, sample.fraction = 1, keep.inbag = TRUE)",
}  # fmt: skip


@pytest.mark.parametrize(
    ("package", "x", "y", "problem"),
    [
        ("randomForest", "1:3", "c(0, 0, 1)", "a child gets no draws"),
        ("randomForest", "1 + 2^c(-52, -51)", "c(0, 1)", "a child gets no draws"),
        ("ranger", "1:3", "1e8 + c(0, 0, 1)", "a better cut exists"),
    ],
    ids=["empty-leaf", "midpoint-rounds-up", "cancellation"],
)
def test_known_faults_are_found(r, package, x, y, problem):
    r(
        f"x <- data.frame(x = {x}); y <- {y}; set.seed(6); dump_{package}({ONE_TREE[package]}, x, y, out)"
    )
    done = run(*COMMAND, "audit", r.dump, check=False)
    assert (done.returncode, problem in done.stdout) == (1, True), done


@pytest.mark.parametrize(
    ("fit", "name"),
    [
        ("dump_randomForest(randomForest(medv ~ ., train, ntree = 2)", "keep.inbag"),
        (
            "dump_randomForest(randomForest(medv ~ ., train, corr.bias = TRUE, keep.inbag = TRUE)",
            "corr.bias",
        ),
        (
            "dump_ranger(ranger(medv ~ ., train, splitrule = 'extratrees', keep.inbag = TRUE)",
            "extratrees",
        ),
        (
            "dump_ranger(ranger(medv ~ ., train, case.weights = train$rm, keep.inbag = TRUE)",
            "case.weights",
        ),
        (
            "dump_ranger((function(k) ranger(medv ~ ., train, max.depth = k, keep.inbag = TRUE))(2)",
            "does not record max.depth = k",
        ),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(r, fit, name):
    assert name in r(f"{fit}, train, train$medv, out)", check=False).stderr
    assert not r.dump.exists()
