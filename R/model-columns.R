# Which columns a model reads, if it has no formula to say so.

#' Find them in three ways, since each alone can miss one
#'
#' Hiding a column shows nothing of a rule that fires only in the target, as
#' `risk[x$sbp > 180] <- 0.9` may. Watching the table misses what is read from
#' a copy of it, and a function's text misses what its helpers read.
#' @param predictor A predictor.
#' @param source A data frame.
#' @param candidates Character.
#' @return Those of the `candidates`.
#' @noRd
columns_read <- function(predictor, source, candidates) {
  predict <- quiet_predict(predictor)
  read <- c(
    if (!is.null(predictor$code)) words_in(body(predictor$code)),
    columns_asked_for(predict, source),
    columns_missed(predict, source, intersect(candidates, names(source)))
  )
  intersect(candidates, read)
}

quiet_predict <- function(predictor) {
  function(table) {
    rlang::try_fetch(
      suppressMessages(suppressWarnings(predictor$predict(table))),
      error = function(problem) NULL
    )
  }
}

# The names and strings in some code.
words_in <- function(code) {
  if (is.call(code) || is.pairlist(code)) {
    return(unlist(lapply(as.list(code), words_in)))
  }
  if (is.name(code) || is.character(code)) as.character(code)
}

columns_missed <- function(predict, source, candidates) {
  whole <- predict(source)
  unread <- \(hidden) identical(predict(drop_columns(source, hidden)), whole)
  # A model that fails here, or is random, is refused once it is judged.
  if (is.null(whole) || !unread(NULL)) {
    return(NULL)
  }
  spare_among <- function(hidden) {
    if (length(hidden) == 0L || unread(hidden)) {
      return(hidden)
    }
    if (length(hidden) > 1L) {
      unlist(lapply(
        split(hidden, seq_along(hidden) > length(hidden) / 2),
        spare_among
      ))
    }
  }
  spare <- spare_among(candidates)
  # One column may stand in for another.
  if (unread(spare)) setdiff(candidates, spare) else candidates
}

# `$` and `[[` give NULL for an absent column, where other ways are errors.
columns_asked_for <- function(predict, source) {
  asked <- character()
  note <- function(name) if (is.character(name)) asked <<- c(asked, name)
  class(source) <- c("transport_watched", "data.frame")
  predict(structure(source, note = note))
  c(asked, names(source)[pmatch(asked, names(source), duplicates.ok = TRUE)])
}

#' @export
`$.transport_watched` <- function(x, name) {
  (attr(x, "note") %||% identity)(name)
  NextMethod()
}

#' @export
`[[.transport_watched` <- function(x, ...) {
  (attr(x, "note") %||% identity)(...elt(...length()))
  NextMethod()
}
