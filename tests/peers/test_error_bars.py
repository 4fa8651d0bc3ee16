import json

import pytest

from reference_bagging.analysis import uncertainty

from ..support import run

RANGER = """
suppressMessages(library(ranger)); source("reference_bagging/oracle/adapters/r/json.R")
train <- read.csv("tests/data/boston_train.csv")
test <- read.csv("tests/data/boston_test.csv")[1:15, ]
fit <- ranger(medv ~ ., train, num.trees = 600, keep.inbag = TRUE, seed = 1)
members <- predict(fit, test, predict.all = TRUE)$predictions
counts <- simplify2array(fit$inbag.counts)
cat(as_json(list(
  bags = fit$inbag.counts, members = rows_of(members),
  jackknife = predict(fit, test, type = "se", se.method = "jack")$se^2,
  infinitesimal = ranger:::rInfJack(members, counts, calibrate = FALSE)$var.hat,
  count_variance = one(mean(rowMeans(counts^2) - rowMeans(counts)^2))
)))
"""


def test_both_variances_match_ranger_on_its_own_bags(rscript, tmp_path):
    (tmp_path / "fit.R").write_text(RANGER)
    theirs = json.loads(run(rscript, tmp_path / "fit.R").stdout)
    omitting, drawing = (
        uncertainty.members_omitting(theirs["bags"]),
        uncertainty.members_drawing(theirs["bags"]),
    )
    plain = [
        uncertainty.jackknife([*map(float, members)], omitting) for members in theirs["members"]
    ]
    nudged = [
        uncertainty.infinitesimal_jackknife([*map(float, members)], drawing)
        for members in theirs["members"]
    ]
    assert [max(0, float(v.uncorrected - v.correction)) for v in plain] == pytest.approx(
        theirs["jackknife"], rel=1e-9
    )
    scale = theirs["count_variance"]
    assert [v.uncorrected - scale * v.correction for v in nudged] == pytest.approx(
        theirs["infinitesimal"], rel=1e-9
    )
