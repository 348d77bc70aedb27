# A prediction must depend on its own row alone. One that uses mean(x) or
# scale(x) afresh is a different model in every table.

#' Whether a few rows give other values alone than among the rest
#' @param compute A function of a data frame, giving a value a row.
#' @param frame A data frame.
#' @param values `compute(frame)`.
#' @param more A list of other sets of rows to try.
#' @return A flag. Code that fails on a few rows is given the benefit of the
#'   doubt.
#' @noRd
depends_on_other_rows <- function(
  compute,
  frame,
  values = compute(frame),
  more = NULL
) {
  first <- function(x) {
    if (is_text(x)) as.character(x) else as.double(first_column(unclass(x)))
  }
  values <- first(values)
  rank <- if (is.character(values)) match(values, values) else values
  probes <- list(
    rep(which.min(rank), 2L),
    rep(which.max(rank), 2L),
    seq_len(min(50L, nrow(frame) %/% 2L))
  )
  differs <- function(rows) {
    alone <- rlang::try_fetch(
      first(suppressWarnings(compute(vec_slice(frame, rows)))),
      error = function(problem) values[rows]
    )
    !isTRUE(all.equal(values[rows], alone, tolerance = 1e-5))
  }
  any(vapply(Filter(length, c(probes, more)), differs, TRUE))
}

first_column <- function(x) if (is.matrix(x)) x[, 1L] else x

#' @param encoding From `learn_encoding()`.
#' @param frame The data frame that it was learnt from.
#' @noRd
check_rowwise_terms <- function(encoding, frame) {
  terms <- encoding$terms
  parsed <- parse_formula(terms)
  env <- attr(terms, ".Environment")
  if (
    parsed$arithmetic &&
      identical(env, empty_scope) &&
      all(vapply(frame, is_bare_number, TRUE))
  ) {
    return(invisible())
  }
  frozen <- as.list(attr(terms, "predvars"))[-1L]
  for (j in seq_along(frozen)) {
    check_rowwise(frozen[[j]], names(parsed$variables)[j], frame, env)
  }
}

#' @inheritParams evaluate_term
#' @param name String: the term as the user wrote it.
#' @noRd
check_rowwise <- function(term, name, frame, env) {
  compute <- function(rows) eval(term, rows, env)
  if (is.call(term) && depends_on_other_rows(compute, frame)) {
    refuse("term", c(
      "{.code {name}} depends on other rows, so it would mean something else in
       another table.",
      i = "Write its constants as numbers. Among predictors, {.fn scale},
           {.fn poly} and splines remember theirs."
    ))
  }
}
