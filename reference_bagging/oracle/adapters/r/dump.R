# Write a randomForest or ranger fit as a dump for `reference-bagging audit`. Base R only.
#
#   fit <- randomForest(x, y, keep.inbag = TRUE);  dump_randomForest(fit, x, y, "fit.json")
#   fit <- ranger(x = x, y = y, keep.inbag = TRUE);  dump_ranger(fit, x, y, "fit.json")
#
# x and y are the training data. x_test and y_test, if given, are what the predictions are checked
# on. A fit keeps some settings only in its call. They are evaluated where you call the function,
# unless you pass them again under the same names: dump_ranger(fit, x, y, max.depth = 3).

# The fit's columns, in its order. Text and factors get the levels that they had in training.
model_columns <- function(table, wanted, levels, place) {
  by_position <- is.null(colnames(table)) || identical(wanted, as.character(seq_along(wanted)))
  table <- as.data.frame(if (inherits(table, "Matrix")) as.matrix(table) else table)
  if (by_position && ncol(table) == length(wanted)) names(table) <- wanted
  lacking <- setdiff(wanted, names(table))
  if (length(lacking)) stop(place, " has no column '", lacking[1], "'", call. = FALSE)
  table <- table[wanted]
  for (j in seq_along(table)) {
    if (is.character(levels[[j]])) {
      table[[j]] <- with_levels(table[[j]], levels[[j]], paste0(place, "$", wanted[j]))
    } else if (is.character(table[[j]])) {
      table[[j]] <- factor(table[[j]])
    }
  }
  table
}

with_levels <- function(values, levels, place) {
  new <- setdiff(as.character(values), c(levels, NA))
  if (length(new)) stop(place, " holds '", new[1], "', which the fit never saw", call. = FALSE)
  factor(as.character(values), levels)
}

check_sizes <- function(x, y, n_rows) {
  if (nrow(x) != n_rows || length(y) != n_rows) {
    stop("x has ", nrow(x), " rows and y has ", length(y), ", but the fit was on ", n_rows,
         call. = FALSE)
  }
}

# The fields that say how the bags were drawn. NA stands for a setting that is lost.
bag_fields <- function(replace, draws, weights = NULL, strata = NULL) {
  if (anyNA(c(replace, draws, weights, strata)) || (!replace && length(unique(weights)) > 1)) {
    return(list(settings = list(sampling = one("given")),
                remark = "whether the bags are random: the audit cannot tell each row's chance"))
  }
  list(settings = list(sampling = one(if (replace) "bootstrap" else "subsample"),
                       draws = one(sum(draws)), stratum_draws = if (length(strata)) draws),
       parts = list(weights = if (replace) weights, strata = if (length(strata)) as.integer(strata) - 1))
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

# `parts` holds the dump's fields that need no data. `levels` is NULL for what is cut like a number.
write_dump <- function(library, parts, x, y, x_test, y_test, levels, file) {
  # A factor is its level's number: from 0 if it is a category, from 1 if it is cut like a number.
  number_rows <- function(table) rows_of(sweep(data.matrix(table), 2, lengths(levels) > 0))
  target <- function(values, place) {
    as.numeric(if (is.factor(y)) with_levels(values, levels(y), place) else values) - is.factor(y)
  }
  for (name in intersect(names(parts$claims), c("predictions", "oob_predictions"))) {
    parts$claims[[name]] <- target(parts$claims[[name]], name)
  }
  if (!is.null(x_test)) parts$claims$X <- number_rows(x_test)
  if (!is.null(y_test)) parts$claims$y <- target(y_test, "y_test")
  parts$forest <- c(parts$forest, list(names = names(x), levels = unname(levels), classes = levels(y)))
  parts$unchecked <- as.character(parts$unchecked)
  text <- as_json(c(parts, list(
    format = one("reference-bagging dump"), version = one(1),
    library = one(paste(library, packageDescription(library)$Version)),
    X = number_rows(x), y = target(y, "y")
  )))
  if (!is.null(file)) {
    partial <- paste0(file, ".part")
    on.exit(unlink(partial))
    writeLines(text, partial, useBytes = TRUE)
    if (!file.rename(partial, file)) stop("cannot write ", file, call. = FALSE)
  }
  invisible(text)
}
