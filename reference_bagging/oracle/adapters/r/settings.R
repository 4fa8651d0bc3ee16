# The settings of a fit, most of which it keeps only as expressions in its call.

refuse <- function(what) {
  if (length(what)) stop("cannot audit ", what[1], ": the audit does not model it", call. = FALSE)
}

# `fitter` is the function that was called, `given` holds the settings that were passed to the dump,
# and `where` is the frame that asked for it.
settings_of <- function(call, fitter, given, where, n_rows) {
  known <- c(names(formals(fitter)), "na.action")
  stray <- setdiff(if (is.null(names(given))) rep("", length(given)) else names(given), known)
  if (length(stray)) stop("the package has no setting called '", stray[1], "'", call. = FALSE)
  hidden <- vapply(as.list(call), identical, NA, quote(...))  # as in function(...) ranger(...)
  written <- as.list(match.call(fitter, call[!hidden]))
  unrecorded <- character()

  # parsnip writes a setting as ~value, or as min_rows(~value, x).
  scope <- list(`~` = function(value) eval(substitute(value), environment(sys.call())),
                min_rows = function(size, ...) min(size, n_rows))

  # The value in a list, or NULL if the expression cannot give what it gave at the time of the fit.
  recalled <- function(name) {
    generator <- get0(".Random.seed", globalenv())
    found <- tryCatch(list(eval(written[[name]], scope, where)), error = function(cause) NULL)
    at_random <- !identical(generator, get0(".Random.seed", globalenv()))
    if (!at_random && (name == "na.action" || !is.function(found[[1]]))) found
  }

  # `instead` stands in for a setting that is lost, if the fit can be judged without it.
  value <- function(name, default = NULL, instead) {
    found <- if (name %in% names(given)) {
      given[name]
    } else if (name %in% intersect(names(written), known)) {
      recalled(name)
    } else if (!any(hidden) || !name %in% known) {
      list(NULL)
    }
    if (length(found)) return(if (is.null(found[[1]])) default else found[[1]])
    unrecorded <<- union(unrecorded, name)
    if (!missing(instead)) return(instead)
    if (!name %in% names(written)) return(default)
    stop("the fit does not record ", name, " = ", deparse(written[[name]])[1], "; pass ", name,
         " to the dump as well", call. = FALSE)
  }

  remark <- function() {
    if (length(unrecorded)) {
      paste0("settings that the fit does not record, which were guessed; pass those that you ",
             "used to the dump: ", paste(unrecorded, collapse = ", "))
    }
  }
  list(value = value, remark = remark)
}
