# JSON in base R, with every double written exactly.

# A vector or an unnamed list becomes an array; wrap a single value in `one` to keep it bare.
one <- function(value) if (!is.null(value)) structure(unname(value), bare = TRUE)

as_json <- function(value) {
  if (is.null(value)) return("null")
  if (is.list(value)) {
    parts <- vapply(value, as_json, "")
    if (is.null(names(value))) return(paste0("[", paste(parts, collapse = ","), "]"))
    return(paste0("{", paste0('"', names(value), '":', parts, collapse = ","), "}"))
  }
  text <- if (is.character(value)) {
    vapply(enc2utf8(value), quoted, "")
  } else if (is.logical(value)) {
    tolower(value)
  } else {
    ifelse(is.infinite(value), sprintf('"%f"', value), sprintf("%.17g", as.double(value)))
  }
  text[is.na(value)] <- "null"
  if (is.null(attr(value, "bare"))) paste0("[", paste(text, collapse = ","), "]") else text
}

quoted <- function(text) {
  codes <- utf8ToInt(text)
  plain <- intToUtf8(codes, multiple = TRUE)
  escaped <- ifelse(codes < 32 | codes %in% c(34, 92), sprintf("\\u%04x", codes), plain)
  paste0('"', paste(escaped, collapse = ""), '"')
}

rows_of <- function(table) lapply(seq_len(nrow(table)), function(i) as.vector(table[i, ]))
