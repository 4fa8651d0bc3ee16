# Fits of the package ranger.

dump_ranger <- function(fit, x, y, file = NULL, x_test = NULL, y_test = NULL, ...) {
  where <- parent.frame()
  if (inherits(fit, "model_fit")) fit <- fit$fit  # parsnip's wrapper
  if (!inherits(fit, "ranger")) stop("this is not a ranger fit")
  if (is.null(fit$inbag.counts) || is.null(fit$forest)) stop("fit with keep.inbag = TRUE")
  settings <- settings_of(fit$call, ranger::ranger, list(...), where, fit$num.samples)
  forest <- fit$forest
  x <- model_columns(x, forest$independent.variable.names, forest$covariate.levels, "x")
  if (anyNA(x) && sum(complete.cases(x)) == fit$num.samples) {  # na.action = "na.omit"
    y <- y[complete.cases(x)]
    x <- x[complete.cases(x), , drop = FALSE]
  }
  refuse(c(ranger_unmodelled(fit, settings), if (anyNA(x)) "missing values in training"))
  check_sizes(x, y, fit$num.samples)
  if (!is.null(x_test)) x_test <- model_columns(x_test, names(x), lapply(x, levels), "x_test")
  y <- ranger_targets(fit, y)
  levels <- Map(function(column, ordered) if (!ordered) levels(column), x, forest$is.ordered)
  trees <- lapply(seq_len(fit$num.trees), ranger_tree, fit, levels, attr(y, "codes"))
  bagging <- ranger_bagging(fit, y, settings)
  depth <- settings$value("max.depth", 0, instead = max(sapply(trees, depth_of)))
  limits <- list(
    max_features = fit$mtry, min_samples_split = fit$min.node.size + 1,
    max_depth = if (depth >= 1) floor(depth),
    min_samples_leaf = max(1, floor(settings$value("min.bucket", 1, instead = smallest_leaf(fit, x))))
  )
  soft <- fit$treetype == "Probability estimation"
  parts <- c(bagging$parts, list(
    conventions = lapply(c(preset = "ranger", if (fit$splitrule == "extratrees") {
      c(threshold = "random", level_subsets = "sampled")
    }), one),
    settings = c(lapply(limits, one), bagging$settings),
    bags = fit$inbag.counts,
    forest = list(voting = one(if (soft) "soft" else if (is.factor(y)) "hard" else "mean"), trees = trees),
    claims = ranger_claims(fit, if (is.null(x_test)) x else x_test, y),
    unchecked = c(settings$remark(), bagging$remark,
                  if (soft) "the OOB error of a probability forest, which is a Brier score",
                  if (fit$importance.mode == "permutation") "permutation importance: R keeps no permutations")
  ))
  write_dump("ranger", parts, x, y, x_test, y_test, levels, file)
}

ranger_unmodelled <- function(fit, settings) {
  used <- function(name, neutral = NULL) if (!all(unlist(settings$value(name)) %in% neutral)) name
  c(
    if (!fit$splitrule %in% c("variance", "gini", "extratrees")) paste("splitrule", fit$splitrule),
    if (fit$treetype == "Survival") "a survival forest",
    if (isTRUE(fit$num.random.splits > 1)) "num.random.splits",
    if (fit$importance.mode %in% c("impurity_corrected", "impurity_unbiased")) fit$importance.mode,
    if (length(fit$min.node.size) > 1) "min.node.size by class",
    if (length(settings$value("min.bucket", instead = 1)) > 1) "min.bucket by class",
    used("class.weights", 1), used("regularization.factor", 1), used("holdout", FALSE),
    used("split.select.weights"), used("always.split.variables")
  )
}

# Classes become a factor, with `codes`: the number by which the forest knows each class.
ranger_targets <- function(fit, y) {
  if (fit$treetype == "Regression") return(as.numeric(y))
  classes <- fit$forest$levels
  if (is.null(classes)) return(structure(factor(y), codes = sort(unique(as.numeric(y)))))
  structure(with_levels(y, classes, "y"), codes = seq_along(classes))
}

ranger_bagging <- function(fit, y, settings) {
  if (is.list(settings$value("inbag", instead = list()))) return(list(settings = list(sampling = one("given"))))
  draws <- length(y) * settings$value("sample.fraction", if (fit$replace) 1 else 0.632, instead = NA)
  if (length(draws) == 1) {
    return(bag_fields(fit$replace, floor(draws), settings$value("case.weights", instead = NA)))
  }
  bag_fields(fit$replace, floor(draws + 0.5), strata = if (is.null(fit$forest$levels)) NA else y)
}

ranger_tree <- function(k, fit, levels, codes) {
  forest <- fit$forest
  children <- forest$child.nodeIDs[[k]]
  child <- function(side) ifelse(children[[1]] == 0, -1, children[[side]])
  point <- forest$split.values[[k]]
  value <- if (is.null(codes)) point else match(point, codes) - 1
  shares <- lapply(forest$terminal.class.counts[[k]], function(found) {
    if (length(found)) replace(numeric(length(codes)), match(forest$class.values, codes), found)
  })
  if (length(shares)) value <- sapply(shares, function(found) c(which.max(found) - 1, NA)[1])
  feature <- forest$split.varIDs[[k]]
  # A gap that training never had goes left or, in a category, the way of the first level.
  c(tree_arrays(child(1), child(2), feature, point, value, levels, "right"),
    list(missing_left = forest$is.ordered[feature + 1] | floor(point / 2) == point / 2),
    if (length(shares)) list(shares = shares))
}

ranger_claims <- function(fit, asked, y) {
  predicted <- predict(fit, asked, num.threads = 1)$predictions
  has_oob <- length(fit$predictions) > 0
  claims <- list()
  if (fit$treetype == "Probability estimation") {
    by_class <- function(shares) {
      # Unless y was a factor, the columns are in the order in which the classes first appeared.
      places <- if (is.null(fit$forest$levels)) match(fit$forest$class.values, attr(y, "codes")) else
        match(colnames(shares), levels(y))
      lapply(rows_of(shares), function(row) replace(numeric(nlevels(y)), places, row))
    }
    claims$probabilities <- by_class(predicted)
    if (has_oob) claims$oob_probabilities <- by_class(fit$predictions)
  } else {
    labelled <- function(values) {
      if (is.factor(y) && !is.factor(values)) levels(y)[match(values, attr(y, "codes"))] else values
    }
    claims$predictions <- labelled(predicted)
    if (has_oob) {
      claims$oob_predictions <- labelled(fit$predictions)
      claims$oob_error <- one(fit$prediction.error)
      claims$explained <- one(fit$r.squared)
    }
  }
  if (fit$importance.mode == "impurity") claims$impurity_importance <- fit$variable.importance
  claims
}

# If a limit is lost, the tightest one that all the trees obey is safe to judge them by.
depth_of <- function(tree) {
  depths <- numeric(length(tree$left))
  for (node in which(tree$left >= 0)) depths[c(tree$left[node], tree$right[node]) + 1] <- depths[node] + 1
  max(depths)
}

smallest_leaf <- function(fit, x) {
  leaves <- predict(fit, x, type = "terminalNodes", num.threads = 1)$predictions
  min(sapply(seq_len(fit$num.trees), function(k) min(rowsum(fit$inbag.counts[[k]], leaves[, k]))))
}
