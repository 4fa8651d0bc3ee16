# Dumps seeded fits on ordinary data: Rscript seeded_fits.R PACKAGE FOLDER COUNT
for (path in Sys.glob("reference_bagging/oracle/adapters/r/*.R")) source(path)
package <- commandArgs(trailingOnly = TRUE)[1]
suppressMessages(library(package, character.only = TRUE))
tables <- list(medv = "boston_train", Type = "glass", Sales = "carseats", ShelveLoc = "carseats")

for (seed in seq_len(as.integer(commandArgs(trailingOnly = TRUE)[3]))) {
  set.seed(seed)
  pick <- function(...) sample(list(...), 1)[[1]]
  target <- names(tables)[seed %% 4 + 1]
  table <- read.csv(sprintf("tests/data/%s.csv", tables[[target]]), stringsAsFactors = TRUE)
  table <- table[sample(nrow(table), 80), ]
  x <- table[names(table) != target]
  y <- if (target %in% c("Type", "ShelveLoc")) factor(table[[target]]) else table[[target]]
  m <- pick(1, 3, ncol(x)); size <- pick(1, 5); trees <- pick(3, 15); replace <- pick(TRUE, TRUE, FALSE)
  file <- file.path(commandArgs(trailingOnly = TRUE)[2], paste0(seed, ".json"))
  plan <- pick("plain", "plain", "weights", if (is.factor(y)) "classes" else "plain")
  weights <- if (plan == "weights") runif(80)
  by_class <- if (plan == "classes") pmax(1, as.vector(table(y)) %/% 2)
  if (package == "ranger") {
    depth <- pick(0, 0, 3); factors <- pick("ignore", "partition", "order")
    rule <- pick(NULL, NULL, "extratrees")
    fraction <- if (length(by_class)) by_class / 80 else pick(0.632, 0.8, if (replace) 1 else 0.5)
    fit <- ranger(x = x, y = y, num.trees = trees, mtry = m, min.node.size = size, replace = replace,
                  max.depth = depth, respect.unordered.factors = factors, importance = "impurity",
                  splitrule = rule, case.weights = weights, sample.fraction = fraction,
                  probability = is.factor(y) && pick(TRUE, FALSE), keep.inbag = TRUE, num.threads = 1)
    dump_ranger(fit, x, y, file)
  } else {
    budget <- pick(NULL, NULL, 8)
    draws <- if (length(by_class)) by_class else if (replace) 80 else 51
    fit <- suppressWarnings(randomForest(x, y, ntree = trees, mtry = m, nodesize = size,
                                         replace = replace, maxnodes = budget, keep.inbag = TRUE,
                                         weights = weights, sampsize = draws))
    dump_randomForest(fit, x, y, file)
  }
}
