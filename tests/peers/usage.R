# The ways in which people fit forests in R. test_r_audits.py runs this after the dump functions,
# and reads the names of the cases from it. Each leaves a dump or an error in the folder `out`.
newer <- packageVersion("ranger") >= "0.18.0"
judged <- refused <- function(name, dumping) {
  set.seed(1)
  tryCatch(writeLines(suppressWarnings(dumping), file.path(out, paste0(name, ".json"))),
           error = function(cause) writeLines(conditionMessage(cause), file.path(out, paste0(name, ".error"))))
}

set.seed(1)
n <- 60
x <- data.frame(a = runif(n, 1, 9), b = round(runif(n, 0, 5)), f = sample(letters[1:4], n, TRUE))
y <- x$a + 3 * (x$f %in% c("a", "c")) + rnorm(n)
k <- cut(y, 3, c("low", "mid", "high"))
coded <- transform(x, f = factor(f))
d <- cbind(coded, y)
few <- data.frame(f = factor(c("d", "c")), b = c(1, 4), a = c(2.5, 7))  # reordered, with fewer levels
gaps <- transform(d, a = replace(a, 1:6, NA), f = replace(f, 5:9, NA))
many <- data.frame(f = factor(sample(letters[1:16], n, TRUE)))
w <- rep(c(9, 1), each = n / 2)
sorted <- iris[c(1:30, 51:70, 101:110), ]
through_ranger <- function(...) ranger(..., num.trees = 4, keep.inbag = TRUE)
through_forest <- function(...) randomForest(..., ntree = 4, keep.inbag = TRUE)

# As if the user had typed the call, with fewer trees.
typed <- function(fitter, trees) function(...) {
  call <- sys.call()
  call[[1]] <- fitter
  call$keep.inbag <- TRUE
  if (is.null(call[[trees]])) call[[trees]] <- 4
  eval(call, parent.frame())
}
rg <- typed(quote(ranger), "num.trees")
rf <- typed(quote(randomForest), "ntree")

judged("partition on text", dump_ranger(rg(x = x, y = y, respect.unordered.factors = "partition"), x, y))
judged("ordered levels", dump_ranger(rg(x = x, y = y, respect.unordered.factors = "order"), x, y, x_test = few))
judged("fewer levels", dump_ranger(rg(y ~ ., d, respect.unordered.factors = "partition"), d, y, x_test = few))
judged("fewer levels as text", dump_ranger(rg(x = x, y = y), x, y, x_test = transform(few, f = as.character(f))))
judged("min.bucket", dump_ranger(rg(y ~ ., d, min.bucket = 4), d, y))
judged("logical y", dump_ranger(rg(x = x, y = y > 6), x, y > 6, x_test = x, y_test = y > 6))
judged("logical probabilities", dump_ranger(rg(x = x, y = y < y[1] + 1, probability = TRUE), x, y < y[1] + 1))
judged("numbered classes", dump_ranger(rg(x = x, y = x$b * 2, classification = TRUE), x, x$b * 2))
judged("an unused class", dump_ranger(rg(x = x, y = factor(k, c("none", levels(k))), probability = TRUE), x, k))
judged("null settings", dump_ranger(rg(y ~ ., d, case.weights = NULL, class.weights = NULL, max.depth = NULL), d, y))
judged("a matrix", dump_ranger(rg(x = as.matrix(x[1:2]), y = y), as.matrix(x[1:2]), y))
judged("a sparse matrix", dump_ranger(rg(x = s <- Matrix::Matrix(as.matrix(x[1:2]), sparse = TRUE), y = y), s, y))
judged("do.call", dump_ranger(do.call(ranger, list(x = x, y = y, num.trees = 4, max.depth = 2, keep.inbag = TRUE)), x, y))
judged("case weights", dump_ranger(rg(y ~ ., d, case.weights = replace(w, 1, 0), num.trees = 20), d, y))
judged("weights without replacement", dump_ranger(rg(y ~ ., d, case.weights = w, replace = FALSE), d, y))
judged("fractions by class", dump_ranger(rg(Species ~ ., sorted, sample.fraction = c(0.11, 0.2, 0.125)), sorted, sorted$Species))
judged("extratrees", dump_ranger(rg(y ~ ., d, splitrule = "extratrees", importance = "impurity"), d, y))
judged("no OOB figures", dump_ranger(rg(y ~ ., d, oob.error = FALSE), d, y))
judged("lost dots", dump_ranger(through_ranger(y ~ ., d, max.depth = 2, case.weights = w, sample.fraction = 0.5), d, y))
judged("lost leaf size", dump_ranger(through_ranger(y ~ ., d, min.bucket = 4), d, y))
judged("lost variable", dump_ranger((function(deep) rg(y ~ ., d, max.depth = deep))(2), d, y))
judged("lost random weights", dump_ranger(rg(y ~ ., d, case.weights = rexp(n)^4, num.trees = 20), d, y))
judged("passed depth", dump_ranger((function(deep) rg(y ~ ., d, max.depth = deep))(2), d, y, max.depth = 2))
if (newer) judged("gaps in x_test", dump_ranger(rg(y ~ ., d, respect.unordered.factors = "partition"), d, y, x_test = gaps))
if (newer) judged("ranger omits gaps", dump_ranger(rg(y ~ ., gaps, na.action = "na.omit"), gaps, y))

judged("reordered columns", dump_randomForest(rf(coded, y), coded, y, x_test = few))
judged("text columns", dump_randomForest(rf(x, k), x, as.character(k), x_test = few))
judged("an ordered factor", dump_randomForest(rf(y ~ ., o <- transform(d, f = ordered(f))), o, y, x_test = few))
judged("na.roughfix", dump_randomForest(rf(y ~ ., gaps, na.action = na.roughfix), gaps, y))
judged("na.omit", dump_randomForest(rf(y ~ ., gaps, na.action = na.omit), gaps, y))
judged("a subset", dump_randomForest(rf(y ~ ., d, subset = 50:11), d, y))
judged("sampled subsets", dump_randomForest(rf(many, k), many, k))
judged("an unnamed matrix", dump_randomForest(rf(m <- unname(as.matrix(x[1:2])), y), m, y, x_test = m[1:3, ]))
judged("a fractional sampsize", dump_randomForest(rf(coded, y, sampsize = .632 * n, nodesize = 2.5, maxnodes = 9), coded, y))
judged("a logarithm", dump_randomForest(rf(log(y + 9) ~ log(a) + a + b, d), d, log(y + 9), x_test = few))
judged("a logical response", dump_randomForest(rf(coded, y > 6), coded, y > 6))
judged("weights", dump_randomForest(rf(coded, y, weights = w, classwt = NULL, ntree = 20), coded, y))
judged("sampsize by class", dump_randomForest(rf(Species ~ ., sorted, sampsize = c(virginica = 4, setosa = 9, versicolor = 7)), sorted, sorted$Species))
judged("strata", dump_randomForest(rf(coded, k, strata = x$f, sampsize = rep(6, 4), replace = FALSE), coded, k))
judged("raw votes", dump_randomForest(rf(coded, k, norm.votes = FALSE, cutoff = rep(0.2, 3)), coded, k))
judged("dots", dump_randomForest(through_forest(y ~ ., d, nodesize = 9, maxnodes = 4), d, y))
judged("lost sampsize", dump_randomForest(through_forest(coded, y, sampsize = n / 2, maxnodes = n / 10), coded, y))
judged("passed nodesize", dump_randomForest(through_forest(coded, y, nodesize = 3 * 3), coded, y, nodesize = 9))

parsnip_fit <- function(engine) {
  size <- 7
  model <- parsnip::rand_forest("classification", trees = 4, min_n = size)
  parsnip::fit_xy(parsnip::set_engine(model, engine, keep.inbag = TRUE, replace = FALSE), coded, k)
}
if (newer) judged("parsnip's ranger", dump_ranger(parsnip_fit("ranger"), coded, k))
if (newer) judged("parsnip's randomForest", dump_randomForest(parsnip_fit("randomForest"), coded, k))

refused("keep.inbag", dump_randomForest(randomForest(y ~ ., d, ntree = 2), d, y))
refused("corr.bias", dump_randomForest(rf(y ~ ., d, corr.bias = TRUE), d, y))
refused("classwt", dump_randomForest(rf(coded, k, classwt = 1:3), coded, k))
refused("cutoff", dump_randomForest(rf(coded, k, cutoff = c(0.5, 0.3, 0.2)), coded, k))
refused("combine()", dump_randomForest(combine(rf(coded, k), rf(coded, k)), coded, k))
refused("floor(sampsize)", dump_randomForest(rf(coded, y, sampsize = .632 * n), coded, y))
refused("when sampsize is not", dump_randomForest(rf(coded, k, sampsize = .632 * n), coded, k))
refused("pass nodesize", dump_randomForest(through_forest(coded, y, nodesize = 3 * 3), coded, y))
refused("y is not the response", dump_randomForest(rf(log(y + 9) ~ ., d), d, y))
refused("missing values in x_test", dump_randomForest(rf(y ~ ., d), d, y, x_test = gaps))
refused("the fit had none", dump_randomForest(rf(coded, y), gaps, y))
refused("not a ranger fit", dump_ranger(rf(coded, y), coded, y))
refused("impurity_unbiased", dump_ranger(rg(y ~ ., d, importance = "impurity_unbiased"), d, y))
refused("maxstat", dump_ranger(rg(y ~ ., d, splitrule = "maxstat"), d, y))
refused("class.weights", dump_ranger(rg(x = x, y = k, class.weights = 1:3), x, k))
refused("always.split.variables", dump_ranger(rg(y ~ ., d, always.split.variables = "a"), d, y))
refused("no setting called 'depth'", dump_ranger(rg(y ~ ., d), d, y, depth = 2))
refused("x has no column 'f'", dump_ranger(rg(y ~ ., d), x[1:2], y))
refused("but the fit was on 60", dump_ranger(rg(y ~ ., d), d[-1, ], y[-1]))
refused("holds 'z'", dump_ranger(rg(y ~ ., d), d, y, x_test = transform(few, f = "z")))
if (newer) refused("missing values in training", dump_ranger(rg(y ~ ., gaps), gaps, y))
if (newer) refused("min.bucket by class", dump_ranger(rg(x = x, y = k, min.bucket = 1:3), x, k))
