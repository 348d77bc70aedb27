# An outcome that is a measurement or a count.

read_continuous <- function(y, label, account) {
  if (is_text(y) || !is.null(account$event)) {
    refuse("outcome", c(
      "The model predicts a number, but {.field {label}} is given as
       categories or with an {.arg event}.",
      i = "Use a numeric outcome and no {.arg event}, or a binomial model."
    ))
  }
  list(
    outcome = new_outcome("outcome_continuous", label),
    columns = list(y = as.double(y))
  )
}

#' @export
outcome_kind.outcome_continuous <- function(outcome) continuous_kind()

continuous_kind <- once(function() new_outcome_kind())

# A kind may add `labels` for metrics, and a report's `assumption` and
# `package`.
measurement_words <- list(
  anchor = "mean",
  anchor_label = "Mean outcome",
  predicted = "mean",
  squared_error = "MSE",
  eta = "shift in the mean outcome at equal covariates, over its variance",
  eta_axis = "Eta"
)

#' What the outcome model regresses to find the outcome's mean
#' @param cases From `evaluation_cases()`.
#' @return A list. The response is `y` less the `anchor`; it has a `name`, a
#'   `kind` among `response_families`, and is `of(y, prediction)`.
#' @noRd
residual_response <- function(cases) {
  known <- cases$predicts_target
  list(
    name = if (known) "residual" else "deviation",
    anchor = if (known) cases$prediction else mean(cases$y[cases$source]),
    kind = "signed",
    of = `-`
  )
}

#' How to tilt an outcome
#'
#' Any function of the covariates can be taken from y without changing the tilt.
#' The prediction leaves the least to exponentiate.
#' @param rows A study's rows.
#' @return A list: `y`; a `unit` of eta; and `expect(regress, eta)`. That gives
#'   a `fit` from `regress(response, kind)`, the `log_mean` of `exp(eta * y)`,
#'   and its `log_slope` in the fit's linear predictor. All are by source row.
#' @noRd
residual_tilt <- function(rows) {
  source <- seq_len(cpp_leading(rows$labelled))
  y <- rows$y[source] -
    if (anyNA(rows$prediction)) 0 else rows$prediction[source]
  y <- y - mean(y)
  expect <- function(regress, eta) {
    response <- cpp_pad(exp(eta * y), length(y), length(rows$y))
    fit <- regress(response, "positive")
    list(fit = fit, log_mean = fit$eta[source], log_slope = 1)
  }
  list(y = y, unit = 0.5 / stats::sd(y), expect = expect)
}
