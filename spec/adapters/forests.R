# randomForest or ranger as a conformance peer. Needs jsonlite.
#   reference-bagging conform -- Rscript forests.R ranger
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
for (path in Sys.glob(file.path(here, "../../reference_bagging/oracle/adapters/r/*.R"))) source(path)
package <- commandArgs(trailingOnly = TRUE)[1]
suppressMessages(library(package, character.only = TRUE))

capabilities <- c("squared_error", "gini", "hard", "min_samples_split", "max_features",
                  "bootstrap", "importance", "categories",
                  if (package == "ranger") c("bags", "oob", "max_depth") else "max_leaf_nodes",
                  if (package == "ranger" && "min.bucket" %in% names(formals(ranger))) "min_samples_leaf")

# as.numeric can miss the nearest double by a bit; jsonlite calls the C library, which does not.
doubles <- function(texts) {
  as.double(jsonlite::parse_json(paste0("[", paste(texts, collapse = ","), "]"), simplifyVector = TRUE))
}

frame_of <- function(rows, levels) {
  columns <- lapply(seq_along(levels), function(j) {
    values <- doubles(sapply(rows, `[[`, j))
    if (is.null(levels[[j]])) values else factor(values, seq_along(levels[[j]]) - 1, unlist(levels[[j]]))
  })
  as.data.frame(columns, col.names = paste0("x", seq_along(levels)))
}

fit_request <- function(request) {
  x <- frame_of(request$X, request$levels)
  x_new <- frame_of(request$X_new, request$levels)
  y <- if (request$classes) factor(unlist(request$y)) else doubles(request$y)
  setting <- function(name, default) if (is.null(request$settings[[name]])) default else request$settings[[name]]
  size <- setting("min_samples_split", 2) - 1
  m <- setting("max_features", ncol(x))
  drawn <- is.null(request$bags)
  if (any(lengths(request$levels) == 1)) return(list(skip = "a factor with one level"))
  set.seed(1)
  if (package == "ranger") {
    if (identical(request$settings$max_depth, 0L)) return(list(skip = "depth 0 means no limit"))
    bags <- if (!drawn) lapply(request$bags, unlist)
    fit <- ranger(x = x, y = y, num.trees = request$trees, mtry = m, min.node.size = size,
                  max.depth = setting("max_depth", 0), min.bucket = setting("min_samples_leaf", 1),
                  inbag = bags, keep.inbag = TRUE, seed = 1, importance = "impurity",
                  respect.unordered.factors = "partition", num.threads = 1)
    text <- dump_ranger(fit, x, y, x_test = x_new)
  } else {
    budget <- setting("max_leaf_nodes", NULL)
    if (is.factor(y) && (nlevels(y) < 2 || identical(budget, 1L) || any(sapply(x, function(v) all(v == v[1]))))) {
      return(list(skip = "randomForest would redraw a one-node tree for ever"))
    }
    fit <- randomForest(x, y, ntree = request$trees, mtry = m, nodesize = size, maxnodes = budget,
                        replace = drawn, sampsize = nrow(x), keep.inbag = TRUE)
    text <- dump_randomForest(fit, x, y, x_test = x_new)
  }
  dump <- jsonlite::parse_json(text)
  list(trees = dump$forest$trees, bags = dump$bags, claims = dump$claims)
}

# jsonlite writes 15 digits at most, so replies go through as_json, with single values kept bare.
bare <- function(value) if (is.list(value)) lapply(value, bare) else one(value)

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- jsonlite::parse_json(line)
  reply <- if (request$op == "hello") {
    list(protocol = 1, library = paste(package, packageDescription(package)$Version),
         conventions = package, capabilities = as.list(capabilities))
  } else {
    tryCatch(suppressWarnings(fit_request(request)), error = function(e) list(error = conditionMessage(e)))
  }
  cat(as_json(bare(c(list(id = request$id), reply))), "\n", sep = "")
  flush(stdout())
}
