# Fits of the package randomForest.

dump_randomForest <- function(fit, x, y, file = NULL, x_test = NULL, y_test = NULL, ...) {
  where <- parent.frame()
  if (inherits(fit, "model_fit")) fit <- fit$fit  # parsnip's wrapper
  if (!inherits(fit, "randomForest")) stop("this is not a randomForest fit")
  if (is.null(fit$inbag) || is.null(fit$forest)) stop("fit with keep.inbag = TRUE, keep.forest = TRUE")
  fitter <- randomForest:::randomForest.default
  settings <- settings_of(fit$call, fitter, list(...), where, nrow(fit$inbag))
  classifying <- fit$type == "classification"
  refuse(c(
    if (fit$type == "unsupervised") "an unsupervised forest",
    if (is.null(c(fit$mse, fit$err.rate))) {
      "combine() or grow(), which keep the settings of only the first part (dump each part)"
    },
    if (classifying && !is.null(settings$value("classwt"))) "classwt",
    if (length(unique(fit$forest$cutoff)) > 1) "cutoff",
    if (!is.null(fit$coefs)) "corr.bias",
    if (anyNA(randomForest_columns(fit, x_test, "x_test"))) "missing values in x_test"
  ))
  training <- randomForest_training(fit, x, y, settings)
  x <- training$x
  x_test <- randomForest_columns(fit, x_test, "x_test", lapply(x, levels))
  levels <- Map(function(column, count) if (count > 1) levels(column), x, fit$forest$ncat)
  bagging <- randomForest_bagging(fit, training$y, settings)
  limits <- list(
    max_features = fit$mtry,
    max_leaf_nodes = settings$value("maxnodes", instead = (max(fit$forest$ndbigtree) + 1) / 2),
    min_samples_split = settings$value("nodesize", if (classifying) 1 else 5) + 1
  )
  parts <- c(bagging$parts, list(
    conventions = one("randomForest"),
    settings = c(lapply(limits, function(limit) if (length(limit)) one(floor(limit))), bagging$settings),
    bags = rows_of(t(fit$inbag)),
    forest = list(voting = one(if (classifying) "hard" else "mean"),
                  trees = lapply(seq_len(fit$ntree), randomForest_tree, fit, levels)),
    claims = randomForest_claims(fit, if (is.null(x_test)) x else x_test),
    unchecked = c(settings$remark(), bagging$remark,
                  if (!is.null(fit$importanceSD)) "permutation importance: R keeps no permutations")
  ))
  write_dump("randomForest", parts, x, training$y, x_test, y_test, levels, file)
}

randomForest_columns <- function(fit, table, place, levels = fit$forest$xlevels) {
  if (is.null(table)) return(NULL)
  if (!is.null(fit$terms)) {  # a formula may hold terms such as log(a)
    table <- model.frame(delete.response(fit$terms), as.data.frame(table), na.action = na.pass)
  }
  model_columns(table, rownames(fit$importance), levels, place)
}

# The rows that were left after the formula's `subset` and `na.action`.
randomForest_training <- function(fit, x, y, settings) {
  used <- match(rownames(fit$inbag), rownames(x))
  x <- randomForest_columns(fit, x, "x")
  if (!is.null(fit$terms) && !anyNA(used) && length(used) && length(y) == nrow(x)) {
    x <- x[used, , drop = FALSE]
    y <- y[used]
  }
  check_sizes(x, y, nrow(fit$inbag))
  y <- if (is.factor(fit$y)) with_levels(y, fit$classes, "y") else as.numeric(y)
  if (anyNA(x) || anyNA(y)) {
    absent <- function(table) stop("x or y has missing values, but the fit had none", call. = FALSE)
    filled <- match.fun(settings$value("na.action", absent))(data.frame(x, y))
    x[] <- filled[seq_along(x)]
    y <- filled[[ncol(filled)]]
  }
  if (!isTRUE(all.equal(as.numeric(y), as.numeric(fit$y)))) {
    stop("y is not the response that the fit was trained on", call. = FALSE)
  }
  list(x = x, y = y)
}

randomForest_bagging <- function(fit, y, settings) {
  replace <- settings$value("replace", TRUE, instead = NA)
  usual <- if (isFALSE(replace)) ceiling(0.632 * length(y)) else length(y)
  draws <- floor(settings$value("sampsize", usual, instead = NA))
  if (length(draws) == 1) return(bag_fields(replace, draws, settings$value("weights", instead = NA)))
  strata <- settings$value("strata", y, instead = NA)  # stratified draws ignore any weights
  if (!identical(strata, NA)) {
    strata <- as.factor(strata)
    draws <- if (is.null(names(draws))) draws[seq_len(nlevels(strata))] else draws[levels(strata)]
  }
  bag_fields(replace, draws, strata = strata)
}

randomForest_tree <- function(k, fit, levels) {
  forest <- fit$forest
  classifying <- fit$type == "classification"
  nodes <- seq_len(forest$ndbigtree[k])
  of <- function(table) matrix(table, ncol = fit$ntree)[nodes, k]
  child <- function(side) {
    number <- if (classifying) forest$treemap[nodes, side, k] else
      of(forest[[c("leftDaughter", "rightDaughter")[side]]])
    ifelse(of(forest$nodestatus) == -1, -1, number - 1)
  }
  children <- c(child(1), child(2))
  if (!identical(sort(children[children != -1]), as.numeric(nodes[-1] - 1))) {
    stop("tree ", k, " is damaged, and predict() may crash on it. randomForest stores its trees out ",
         "of line when sampsize is not a whole number; fit again with floor(sampsize)", call. = FALSE)
  }
  tree_arrays(child(1), child(2), of(forest$bestvar) - 1, of(forest$xbestsplit),
              of(forest$nodepred) - classifying, levels, "left")
}

randomForest_claims <- function(fit, asked) {
  class(fit) <- "randomForest"  # the formula has been applied already
  asked <- data.matrix(asked)
  claims <- list(predictions = predict(fit, asked), oob_predictions = fit$predicted,
                 impurity_importance = fit$importance[, ncol(fit$importance)])
  if (fit$type == "regression") {
    return(c(claims, list(oob_error = one(fit$mse[fit$ntree]), explained = one(fit$rsq[fit$ntree]))))
  }
  votes <- unclass(fit$votes)
  c(claims, list(oob_error = one(fit$err.rate[fit$ntree, 1]),
                 probabilities = rows_of(predict(fit, asked, type = "prob")),
                 oob_probabilities = rows_of(votes / rowSums(votes))))
}
