# Write a randomForest or ranger fit as a dump for `reference-bagging audit`. Base R only.
#
#   fit <- randomForest(x, y, keep.inbag = TRUE);  dump_randomForest(fit, x, y, "fit.json")
#   fit <- ranger(x = x, y = y, keep.inbag = TRUE);  dump_ranger(fit, x, y, "fit.json")
#
# x and y are the training data. x_test and y_test, if given, are what the predictions are checked
# on. A fit keeps some settings only in its call; they are evaluated where you call the function.

# A vector or an unnamed list becomes an array; wrap a single value in `one` to keep it bare.
one <- function(value) if (!is.null(value)) structure(value, bare = TRUE)

as_json <- function(value) {
  if (is.null(value)) return("null")
  if (is.list(value)) {
    parts <- vapply(value, as_json, "")
    if (is.null(names(value))) return(paste0("[", paste(parts, collapse = ","), "]"))
    return(paste0("{", paste0('"', names(value), '":', parts, collapse = ","), "}"))
  }
  text <- if (is.character(value)) {
    vapply(enc2utf8(value), function(own) {
      codes <- utf8ToInt(own)
      plain <- intToUtf8(codes, multiple = TRUE)
      escaped <- ifelse(codes < 32 | codes %in% c(34, 92), sprintf("\\u%04x", codes), plain)
      paste0('"', paste(escaped, collapse = ""), '"')
    }, "")
  } else {
    ifelse(is.infinite(value), sprintf('"%f"', value), sprintf("%.17g", as.double(value)))
  }
  text[is.na(value)] <- "null"
  if (is.null(attr(value, "bare"))) paste0("[", paste(text, collapse = ","), "]") else text
}

rows_of <- function(table) lapply(seq_len(nrow(table)), function(i) as.vector(table[i, ]))

# A factor is its level's number: from 0 if it is a category, from 1 if it is cut like a number.
number_rows <- function(x, is_category) {
  rows_of(sweep(data.matrix(x), 2, as.numeric(is_category)))
}

refuse <- function(settings) {
  if (length(settings)) stop("cannot audit ", settings[1], ": the audit does not model it")
}

called_with <- function(fit, name, default, where) {
  if (is.null(fit$call[[name]])) return(default)
  tryCatch(eval(fit$call[[name]], where), error = function(cause) {
    stop("the fit does not record ", name, " = ", deparse(fit$call[[name]]),
         "; dump it from the function that fitted it", call. = FALSE)
  })
}

# One tree. `point` is a threshold, or for a category a bit mask of the levels on `mask_side`.
tree_arrays <- function(left, right, feature, point, value, levels, mask_side) {
  is_leaf <- left < 0
  tree <- list(left = left, right = right, feature = ifelse(is_leaf, -1, feature),
               threshold = point, value = ifelse(is_leaf, value, NA))
  side <- function(wanted) lapply(seq_along(left), function(node) {
    codes <- if (!is_leaf[node]) seq_along(levels[[feature[node] + 1]]) - 1
    if (length(codes)) codes[(floor(point[node] / 2^codes) %% 2 == 1) == (mask_side == wanted)]
  })
  c(tree, if (length(unlist(levels))) list(left_levels = side("left"), right_levels = side("right")))
}

write_dump <- function(library, settings, x, y, levels, bags, trees, voting, claims,
                       x_test, y_test, unchecked, file) {
  is_category <- lengths(levels) > 0
  target <- function(own) if (is.factor(y)) match(own, levels(y)) - 1 else as.vector(own)
  for (name in intersect(names(claims), c("predictions", "oob_predictions"))) {
    claims[[name]] <- target(claims[[name]])
  }
  if (!is.null(x_test)) claims$X <- number_rows(x_test, is_category)
  if (!is.null(y_test)) claims$y <- target(y_test)
  text <- as_json(list(
    format = one("reference-bagging dump"), version = one(1),
    library = one(paste(library, packageDescription(library)$Version)), conventions = one(library),
    settings = lapply(settings, one), X = number_rows(x, is_category), y = target(y), bags = bags,
    forest = list(names = names(x), levels = unname(levels), classes = levels(y),
                  voting = one(voting), trees = trees),
    claims = claims, unchecked = as.character(unchecked)
  ))
  if (!is.null(file)) {
    writeLines(text, paste0(file, ".part"), useBytes = TRUE)
    file.rename(paste0(file, ".part"), file)
  }
  invisible(text)
}

dump_randomForest <- function(fit, x, y, file = NULL, x_test = NULL, y_test = NULL) {
  where <- parent.frame()
  if (is.null(fit$inbag) || is.null(fit$forest)) stop("fit with keep.inbag = TRUE, keep.forest = TRUE")
  fit$call <- match.call(randomForest:::randomForest.default, fit$call)
  refuse(c(intersect(names(fit$call), c("classwt", "cutoff", "strata", "weights")),
           if (!is.null(fit$coefs)) "corr.bias", if (fit$type == "unsupervised") "unsupervised"))
  forest <- fit$forest
  classifying <- fit$type == "classification"
  columns <- function(table) {
    table <- as.data.frame(table)
    if (is.null(fit$terms)) table else table[rownames(fit$importance)]
  }
  x <- columns(x)
  if (!is.null(x_test)) x_test <- columns(x_test)
  replace <- called_with(fit, "replace", TRUE, where)
  draws <- called_with(fit, "sampsize", if (replace) nrow(x) else ceiling(0.632 * nrow(x)), where)
  refuse(if (length(draws) > 1) "sampsize by class")
  levels <- Map(function(column, count) if (count > 1) levels(column), x, forest$ncat)
  trees <- lapply(seq_len(fit$ntree), function(k) {
    nodes <- seq_len(forest$ndbigtree[k])
    of <- function(table) matrix(table, ncol = fit$ntree)[nodes, k]
    child <- function(side) {
      number <- if (classifying) forest$treemap[nodes, side, k] else
        of(forest[[c("leftDaughter", "rightDaughter")[side]]])
      ifelse(of(forest$nodestatus) == -1, -1, number - 1)
    }
    tree_arrays(child(1), child(2), of(forest$bestvar) - 1, of(forest$xbestsplit),
                of(forest$nodepred) - classifying, levels, "left")
  })
  asked <- if (is.null(x_test)) x else x_test
  last <- function(values) one(unname(tail(values, 1)))
  claims <- list(predictions = predict(fit, asked), oob_predictions = fit$predicted,
                 impurity_importance = fit$importance[, ncol(fit$importance)],
                 oob_error = last(if (classifying) fit$err.rate[, 1] else fit$mse))
  if (classifying) claims$probabilities <- rows_of(predict(fit, asked, type = "prob"))
  if (!classifying) claims$explained <- last(fit$rsq)
  settings <- list(
    max_features = fit$mtry, max_leaf_nodes = called_with(fit, "maxnodes", NULL, where),
    min_samples_split = called_with(fit, "nodesize", if (classifying) 1 else 5, where) + 1,
    sampling = if (replace) "bootstrap" else "subsample", draws = draws
  )
  write_dump("randomForest", settings, x, y, levels, rows_of(t(fit$inbag)), trees,
             if (classifying) "hard" else "mean", claims, x_test, y_test,
             if (!is.null(fit$importanceSD)) "permutation importance: R keeps no permutations", file)
}

dump_ranger <- function(fit, x, y, file = NULL, x_test = NULL, y_test = NULL) {
  where <- parent.frame()
  if (is.null(fit$inbag.counts) || is.null(fit$forest)) stop("fit with keep.inbag = TRUE")
  fit$call <- match.call(ranger::ranger, fit$call)
  factors <- called_with(fit, "respect.unordered.factors", "ignore", where)
  fraction <- called_with(fit, "sample.fraction", if (fit$replace) 1 else 0.632, where)
  refuse(c(
    intersect(names(fit$call), c("case.weights", "class.weights", "split.select.weights", "holdout",
                                 "always.split.variables", "regularization.factor")),
    if (!fit$splitrule %in% c("variance", "gini")) paste("splitrule", fit$splitrule),
    if (factors %in% c("order", "TRUE")) 'respect.unordered.factors = "order"',
    if (fit$importance.mode == "impurity_corrected") "impurity_corrected",
    if (length(fraction) > 1) "sample.fraction by class", if (anyNA(x)) "missing values"
  ))
  forest <- fit$forest
  soft <- fit$treetype == "Probability estimation"
  x <- as.data.frame(x)[forest$independent.variable.names]
  if (!is.null(x_test)) x_test <- as.data.frame(x_test)[names(x)]
  if (fit$treetype != "Regression" && !is.factor(y)) stop("fit and dump with y as a factor")
  levels <- Map(function(column, ordered) if (!ordered) levels(column), x, forest$is.ordered)
  by_class <- function(shares, classes) replace(numeric(nlevels(y)), classes, shares)
  trees <- lapply(seq_len(fit$num.trees), function(k) {
    child <- function(side) ifelse(forest$child.nodeIDs[[k]][[1]] == 0, -1, forest$child.nodeIDs[[k]][[side]])
    point <- forest$split.values[[k]]
    value <- point - is.factor(y)
    if (soft) {
      shares <- lapply(forest$terminal.class.counts[[k]], function(own) {
        if (length(own)) by_class(own, forest$class.values)
      })
      value <- vapply(shares, function(own) if (is.null(own)) NA_real_ else which.max(own) - 1, 0)
    }
    c(tree_arrays(child(1), child(2), forest$split.varIDs[[k]], point, value, levels, "right"),
      if (soft) list(shares = shares))
  })
  predicted <- predict(fit, if (is.null(x_test)) x else x_test, num.threads = 1)$predictions
  claims <- if (soft) {
    list(probabilities = lapply(rows_of(predicted), by_class, match(colnames(predicted), levels(y))))
  } else {
    list(predictions = predicted)
  }
  if (!soft && length(fit$predictions)) {
    claims <- c(claims, list(oob_predictions = fit$predictions, oob_error = one(fit$prediction.error)))
    claims$explained <- one(fit$r.squared)
  }
  if (fit$importance.mode == "impurity") claims$impurity_importance <- fit$variable.importance
  depth <- called_with(fit, "max.depth", 0, where)
  settings <- list(
    max_features = fit$mtry, min_samples_split = fit$min.node.size + 1,
    max_depth = if (length(depth) && depth > 0) depth,
    min_samples_leaf = called_with(fit, "min.bucket", 1, where), draws = floor(fraction * nrow(x)),
    sampling = if (!is.null(called_with(fit, "inbag", NULL, where))) "given" else
      if (fit$replace) "bootstrap" else "subsample"
  )
  write_dump("ranger", settings, x, y, levels, fit$inbag.counts, trees,
             if (soft) "soft" else if (is.factor(y)) "hard" else "mean", claims, x_test, y_test,
             c(if (soft) "the OOB figures of a probability forest, which are Brier scores",
               if (fit$importance.mode == "permutation") "permutation importance: R keeps no permutations"),
             file)
}
