# The terms that the populations are matched on.

#' The participation model's formula
#' @param adjust The user's one-sided formula, or `NULL`.
#' @param default The model's own terms, or `NULL` where they are unknown.
#' @param predictors Character: the model's columns, where known.
#' @param data A `transport_data`.
#' @param outcome Character: the columns that make the outcome.
#' @param not_covariates Character: other columns that `.` does not stand for.
#' @return A list: `formula` (frozen, with an intercept and no offset), the
#'   predictors `added` to it, and those `unseen` in the target.
#' @noRd
resolve_adjust <- function(
  adjust,
  data,
  default = NULL,
  predictors = NULL,
  outcome = NULL,
  not_covariates = NULL
) {
  adjust <- table_kind(data$target)$adjust(data$target, adjust)
  if (!has_target(data)) {
    default <- default %||% new_formula(1)
  }
  if (is.null(adjust %||% default)) {
    refuse_without_adjust()
  }
  formula <- freeze_formula(
    adjust %||% default,
    data,
    c(outcome, not_covariates)
  )
  parsed <- parse_formula(formula)
  formula <- new_formula(parsed$sum, attr(formula, ".Environment"))
  check_not_outcome(formula, outcome, "adjust")
  left_out <- without(predictors, formula_columns(formula))
  added <- observed_columns(data$target, left_out)
  if (length(added) > 0L) {
    formula[[2L]] <- sum_of(c(parsed$labels, lapply(added, as.name)))
  }
  list(formula = formula, added = added, unseen = without(left_out, added))
}

refuse_without_adjust <- function() {
  refuse("argument", c(
    "{.arg adjust} is needed, as in {.code adjust = ~ age + sex}.",
    i = "List the covariates that differ between the populations and bear on
         the outcome or the prediction."
  ))
}

check_not_outcome <- function(formula, outcome, argument) {
  if (
    length(outcome) > 0L && !anyNA(match(outcome, formula_columns(formula)))
  ) {
    refuse("argument", c(
      "{.arg {argument}} uses the outcome, {.field {outcome}}.",
      i = "It may hold covariates only: the target's outcomes are never read."
    ))
  }
}
