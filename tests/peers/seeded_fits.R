# Dumps 200 seeded fits on ordinary data: Rscript seeded_fits.R PACKAGE FOLDER
source("reference_bagging/oracle/adapters/dump.R")
package <- commandArgs(trailingOnly = TRUE)[1]
suppressMessages(library(package, character.only = TRUE))
tables <- list(medv = "boston_train", Type = "glass", Sales = "carseats", ShelveLoc = "carseats")

for (seed in 1:200) {
  set.seed(seed)
  pick <- function(...) sample(list(...), 1)[[1]]
  target <- names(tables)[seed %% 4 + 1]
  table <- read.csv(sprintf("tests/data/%s.csv", tables[[target]]), stringsAsFactors = TRUE)
  table <- table[sample(nrow(table), 80), ]
  x <- table[names(table) != target]
  y <- if (target %in% c("Type", "ShelveLoc")) factor(table[[target]]) else table[[target]]
  m <- pick(1, 3, ncol(x)); size <- pick(1, 5); trees <- pick(3, 15); replace <- pick(TRUE, TRUE, FALSE)
  file <- file.path(commandArgs(trailingOnly = TRUE)[2], paste0(seed, ".json"))
  if (package == "ranger") {
    depth <- pick(0, 0, 3); factors <- pick("ignore", "partition")
    fit <- ranger(x = x, y = y, num.trees = trees, mtry = m, min.node.size = size, replace = replace,
                  max.depth = depth, respect.unordered.factors = factors, importance = "impurity",
                  probability = is.factor(y) && pick(TRUE, FALSE), keep.inbag = TRUE, num.threads = 1)
    dump_ranger(fit, x, y, file)
  } else {
    budget <- pick(NULL, NULL, 8)
    fit <- suppressWarnings(randomForest(x, y, ntree = trees, mtry = m, nodesize = size,
                                         replace = replace, maxnodes = budget, keep.inbag = TRUE))
    dump_randomForest(fit, x, y, file)
  }
}
