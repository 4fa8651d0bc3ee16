import json

import pytest

from ..support import COMMAND, DATA, run

# randomForest takes no missing x, so it gets its own rough fill (medians).
OOB_ERRORS = """
suppressMessages(library(randomForest))
given <- commandArgs(trailingOnly = TRUE)
table <- read.csv(given[1], stringsAsFactors = TRUE)
table <- table[!is.na(table[[given[2]]]), ]
x <- na.roughfix(table[names(table) != given[2]]); y <- table[[given[2]]]
if (given[3] == "classification") y <- factor(y)
for (seed in 1:20) {
  set.seed(seed)
  fit <- randomForest(x, y, ntree = 100, mtry = ncol(x))
  cat(if (is.factor(y)) fit$err.rate[100, 1] else fit$mse[100], "")
}
"""


@pytest.mark.parametrize(
    ("name", "target", "rows", "options"),
    [
        ("boston_train", "medv", 253, []),
        ("boston_test", "medv", 253, []),
        ("carseats", "Sales", 400, []),
        ("hitters", "Salary", 263, []),
        ("glass", "Type", 214, ["--task", "classification"]),
        ("breast_cancer", "Class", 699, []),
        ("ionosphere", "Class", 351, []),
        ("soybean", "Class", 683, []),
    ],
)
def test_the_oob_error_is_in_the_range_of_r(name, target, rows, options, rscript, tmp_path):
    path = DATA / f"{name}.csv"
    ours = json.loads(run(*COMMAND, "fit", path, "--target", target, "--json", *options).stdout)
    (tmp_path / "oob.R").write_text(OOB_ERRORS)
    errors = [
        *map(float, run(rscript, tmp_path / "oob.R", path, target, ours["task"]).stdout.split())
    ]
    assert ours["rows"] == rows
    assert min(errors) <= ours["oob_error"] <= max(errors)
