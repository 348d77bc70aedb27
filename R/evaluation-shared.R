# What several models must have in common to be judged together.

#' What the models say of the outcome, each account once
#'
#' Functions and columns take their outcome from models that know theirs.
#' @param predictors A list of predictors.
#' @return A list of parts of predictors.
#' @noRd
outcome_accounts <- function(predictors) {
  fields <- c("response", "event", "binary", "classes")
  accounts <- unique.default(lapply(predictors, `[`, fields))
  telling <- vapply(accounts, function(x) !is.null(x$response), TRUE)
  accounts[if (any(telling)) telling else 1L]
}

#' @param accounts From `outcome_accounts()`.
#' @param outcome The user's.
#' @param data A `transport_data`.
#' @return A frozen one-sided formula.
#' @noRd
shared_response <- function(accounts, outcome, data) {
  responses <- lapply(accounts, resolve_response, outcome, data)
  labels <- distinct(vapply(responses, function(x) code_text(x[[2L]]), ""))
  if (length(labels) > 1L) {
    refuse("outcome", c(
      "The models predict different outcomes: {.code {labels}}.",
      i = "Errors on different scales cannot be compared. Pass one as a function
           that predicts on the other's scale."
    ))
  }
  responses[[1L]]
}

add_shared_outcome <- function(sample, response, accounts, settings) {
  samples <- lapply(accounts, function(x) {
    add_outcome(
      sample,
      response,
      settings$event %||% x$event,
      x$binary,
      x$classes,
      settings$horizon
    )
  })
  coding <- function(x) list(x$outcome$binary, x$rows$y)
  if (length(samples) > 1L && length(unique(lapply(samples, coding))) > 1L) {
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
