import json
import re
from types import SimpleNamespace

import pytest

from reference_bagging.oracle import audit

from ..oracle.confirm import is_true_fault
from ..support import COMMAND, ROOT, run

PRELUDE = """
suppressMessages({library(randomForest); library(ranger)})
train <- read.csv("tests/data/boston_train.csv"); test <- read.csv("tests/data/boston_test.csv")
out <- commandArgs(trailingOnly = TRUE)[1]
"""


@pytest.fixture(scope="module")
def prelude():
    return run(*COMMAND, "audit", "--r-functions").stdout + PRELUDE


@pytest.fixture
def r(rscript, prelude, tmp_path):
    """Runs R code that writes a dump to `out`."""

    def run_r(code, **options):
        (tmp_path / "fit.R").write_text(prelude + code)
        return run(rscript, tmp_path / "fit.R", tmp_path / "dump.json", **options)

    run_r.dump = tmp_path / "dump.json"
    return run_r


def false_alarms(dump):
    return [fault for fault in audit(dump).faults if not is_true_fault(dump, fault)]


@pytest.mark.parametrize("package", ["randomForest", "ranger"])
@pytest.mark.parametrize(("which_r", "count"), [("rscript", 100), ("newer_rscript", 20)])
def test_ordinary_fits_raise_only_true_faults(package, which_r, count, request, tmp_path):
    run(request.getfixturevalue(which_r), "tests/peers/seeded_fits.R", package, tmp_path, count)
    dumps = {path.name: json.loads(path.read_text()) for path in tmp_path.glob("*.json")}
    assert len(dumps) == count
    assert any("left_levels" in dump["forest"]["trees"][0] for dump in dumps.values())
    assert all(any(dump.get(plan) for dump in dumps.values()) for plan in ("weights", "strata"))
    for name, dump in dumps.items():
        assert false_alarms(dump) == [], name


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
    "which_r", ["rscript", "newer_rscript"], ids="fractional-sampsize-{}".format
)
def test_random_forest_stores_trees_out_of_line(which_r, request):
    fit = "randomForest::randomForest(mpg ~ ., mtcars, ntree = 4, sampsize = %s)"
    code = "".join(f"cat({fit % size}$forest$leftDaughter[1, ], '');" for size in (20, 20.4))
    children_of_roots = run(request.getfixturevalue(which_r), "-e", code).stdout.split()
    assert children_of_roots[:5] == ["2"] * 5  # a root's left child always comes next
    assert "2" not in children_of_roots[5:]


@pytest.fixture(scope="module", params=["rscript", "newer_rscript"])
def usage(request, prelude, tmp_path_factory):
    """What became of each case in usage.R: a dump, or the text of an error."""
    folder = tmp_path_factory.mktemp("usage")
    (folder / "all.R").write_text(prelude + USAGE)
    run(request.getfixturevalue(request.param), folder / "all.R", folder)
    found = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    found.update({path.stem: path.read_text() for path in folder.glob("*.error")})
    return SimpleNamespace(found=found, is_newer=request.param == "newer_rscript")


USAGE = (ROOT / "tests" / "peers" / "usage.R").read_text()


@pytest.mark.parametrize(
    ("newer", "name"), re.findall(r'^(if \(newer\) )?judged\("(.*?)"', USAGE, re.M)
)
def test_a_fit_is_judged_without_a_false_alarm(usage, newer, name):
    if newer and not usage.is_newer:
        assert name not in usage.found
        return
    dump = usage.found[name]
    assert isinstance(dump, dict), dump
    assert false_alarms(dump) == []
    guessed = any("does not record" in remark for remark in dump["unchecked"])
    assert guessed == name.startswith("lost")


@pytest.mark.parametrize(
    ("newer", "words"), re.findall(r'^(if \(newer\) )?refused\("(.*?)"', USAGE, re.M)
)
def test_what_cannot_be_judged_is_refused_by_name(usage, newer, words):
    if newer and not usage.is_newer:
        assert words not in usage.found
        return
    assert isinstance(usage.found[words], str)
    assert words in usage.found[words]


def test_a_setting_that_is_passed_to_the_dump_is_used(usage):
    assert usage.found["passed depth"]["settings"]["max_depth"] == 2
    assert usage.found["passed nodesize"]["settings"]["min_samples_split"] == 10


@pytest.mark.parametrize(
    "name", ["case weights", "weights", "fractions by class", "sampsize by class"]
)
def test_bags_are_held_to_their_weights_and_strata(usage, name):
    dump = usage.found[name]
    plan = "weights" if dump.get("weights") else "strata"
    assert not audit({**dump, plan: dump[plan][::-1]}).ok
