# The one outcome that several models must share to be judged together.

#' What the models say of the outcome, each account once
#'
#' Functions and columns take their outcome from models that know theirs.
#' @param predictors A list of predictors.
#' @return A list of parts of predictors.
#' @noRd
outcome_accounts <- function(predictors) {
  accounts <- unique.default(lapply(predictors, \(x) {
    c(x["response"], x$account)
  }))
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

add_shared_outcome <- function(study, response, accounts, settings) {
  studies <- lapply(accounts, function(x) {
    x$event <- settings$event %||% x$event
    add_outcome(study, response, x, settings[["horizon"]])
  })
  coding <- function(x) list(class(x$outcome), x$rows$y)
  if (length(studies) > 1L && length(unique(lapply(studies, coding))) > 1L) {
    refuse("outcome", c(
      "The models disagree on the event in {.field {code_text(response[[2]])}},
       or on whether it is binary.",
      i = "Pass one as a function that predicts what the others do."
    ))
  }
  studies[[1L]]
}

#' The outcome's expression, from the model or from `outcome`
#' @param predictor A predictor, or its account of the outcome.
#' @param outcome The user's.
#' @param data A `transport_data`.
#' @return A frozen one-sided formula.
#' @noRd
resolve_response <- function(predictor, outcome, data) {
  own <- predictor$response
  if (is.null(own) && is.null(outcome)) {
    refuse("outcome", c(
      "The model does not tell what its outcome is.",
      i = "Name the source's column with {.arg outcome}, on the scale that the
           model predicts."
    ))
  }
  if (inherits(outcome, "formula")) {
    return(freeze_expression(outcome, data))
  }
  transformed <- is.call(own[[2L]])
  if (is.null(outcome) || (transformed && outcome %in% all.vars(own))) {
    return(freeze_expression(own, data))
  }
  if (transformed && !isTRUE(predictor$binary)) {
    refuse("outcome", c(
      "The model predicts {.code {code_text(own[[2]])}}, and it is not clear
       that {.field {outcome}} is on that scale.",
      i = "Give the source the model's own outcome column and leave out
           {.arg outcome}; or, if it is on that scale, pass the model as a
           function."
    ))
  }
  freeze_formula(main_effects(outcome), data)
}
