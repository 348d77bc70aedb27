# What several models must have in common to be judged together.

# Functions and columns take their outcome from models that know theirs.
telling_predictors <- function(predictors) {
  telling <- Filter(function(x) !is.null(x$response), predictors)
  if (length(telling) > 0L) telling else predictors[1L]
}

#' @inheritParams prepare_evaluation
#' @param outcome The user's.
#' @return A frozen one-sided formula.
#' @noRd
shared_response <- function(predictors, outcome, data) {
  responses <- lapply(
    telling_predictors(predictors),
    resolve_response,
    outcome,
    data
  )
  labels <- unique(vapply(responses, function(x) code_text(x[[2L]]), ""))
  if (length(labels) > 1L) {
    refuse("outcome", c(
      "The models predict different outcomes: {.code {labels}}.",
      i = "Errors on different scales cannot be compared. Pass one as a function
           that predicts on the other's scale."
    ))
  }
  responses[[1L]]
}

add_shared_outcome <- function(sample, response, predictors, settings) {
  samples <- lapply(telling_predictors(predictors), function(x) {
    add_outcome(
      sample,
      response,
      settings$event %||% x$event,
      x$binary,
      x$classes,
      settings$horizon
    )
  })
  codings <- lapply(samples, function(x) list(x$outcome$binary, x$rows$y))
  if (length(unique(codings)) > 1L) {
    refuse("outcome", c(
      "The models disagree on the event in {.field {code_text(response[[2]])}},
       or on whether it is binary.",
      i = "Pass one as a function that predicts what the others do."
    ))
  }
  samples[[1L]]
}

#' @param predictors A list of predictors.
#' @param freeze From `formula_freezer()`.
#' @return The default `adjust`: all their terms, or `NULL` if any are unknown.
#' @noRd
shared_terms <- function(predictors, freeze) {
  terms <- lapply(predictors, function(x) freeze(x$terms))
  if (!any(vapply(terms, is.null, TRUE))) join_formulas(terms)
}
