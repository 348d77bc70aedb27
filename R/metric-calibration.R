# Calibration regresses the outcome on the prediction, with the prediction as an
# offset: by logistic regression on its logit for a binary outcome, and by least
# squares otherwise.

calibration_metrics <- function() {
  list(
    new_metric(
      "calibration_intercept",
      "Calibration intercept",
      prepare_intercept,
      by_prediction = TRUE,
      contrasts = TRUE,
      ideal = 0
    ),
    new_metric(
      "calibration_slope",
      "Calibration slope",
      prepare_slope,
      by_prediction = TRUE,
      contrasts = TRUE,
      aligned = TRUE,
      ideal = 1
    ),
    new_metric(
      "oe_ratio",
      "O:E ratio",
      prepare_oe_ratio,
      c(0, Inf),
      by_prediction = TRUE,
      ideal = 1
    )
  )
}

#' @param cases From `evaluation_cases()`.
#' @return The predictions on the scale of the regression, or the reason that
#'   they have none.
#' @noRd
calibration_score <- function(cases) {
  shared_by_metrics(cases, "score", link_score(cases))
}

link_score <- function(cases) {
  kind <- cases$kind
  prediction <- cases$prediction
  if (all(prediction == kind$range[1L] | prediction == kind$range[2L])) {
    return(paste(
      "every prediction is exactly",
      paste(kind$range, collapse = " or ")
    ))
  }
  kind$link$linkfun(kind$inner(prediction, prediction[cases$source]))
}

prepare_intercept <- function(cases) {
  score <- calibration_score(cases)
  if (is.character(score)) {
    return(score)
  }
  calibration_regression(new_design(list(), length(score)), score, cases)(1)
}

prepare_slope <- function(cases) {
  score <- calibration_score(cases)
  if (is.character(score)) {
    return(score)
  }
  emphasis <- NULL
  if (!is.null(cases$aligned)) {
    emphasis <- cases$aligned[, "emphasis"]
    score <- score - cases$aligned[, "level"]
  }
  source <- cpp_extremes(score[cases$source])
  if (diff(source) <= 1e-12 * max(abs(source))) {
    return("the predictions do not vary")
  }
  spread <- stats::sd(score)
  x <- new_design(list((score - mean(score)) / spread), length(score))
  regression <- calibration_regression(x, score, cases, emphasis)
  regression(c(0, 1 / spread), shift = 1)
}

#' @param x As in `mass_regression()`.
#' @param score From `calibration_score()`.
#' @param cases From `evaluation_cases()`.
#' @param emphasis Double, by row or scalar: a factor on the masses.
#' @return A list: the `responses`, the `anchor` that the fitted means lack, and
#'   whether they are `logistic`; `fits(masses)`; and `slopes(fit, gradient)`,
#'   which carries a gradient in the coefficients back to the masses.
#' @noRd
calibration_fit <- function(x, score, cases, emphasis = NULL) {
  outcome <- outcome_moment(cases)
  name <- names(outcome$responses)
  logistic <- cases$kind$link$name == "logit"
  x$offset <- less(score, outcome$anchor)
  regress <- mass_regression(x, logistic, cases$threads)
  emphasised <- function(mass) if (is.null(emphasis)) mass else mass * emphasis
  basis <- function(...) {
    column_basis(
      x$blocks,
      x$rows,
      x$intercept,
      scales = Filter(length, list(emphasis, ...))
    )
  }
  list(
    responses = outcome$responses,
    anchor = outcome$anchor,
    logistic = logistic,
    fits = \(masses) {
      regress(emphasised(masses$one), emphasised(masses[[name]]))
    },
    slopes = function(fit, gradient) {
      direction <- fit$direction(gradient)
      if (anyNA(direction)) {
        return(list(one = NaN))
      }
      slopes <- list(
        in_basis(-direction, basis(fit$mean())),
        in_basis(direction, basis())
      )
      stats::setNames(slopes, c("one", name))
    }
  )
}

#' @param ... Passed to `calibration_fit()`.
#' @return A function that gives the statistic `shift + sum(contrast * b)`, for
#'   the regression's coefficients `b`.
#' @noRd
calibration_regression <- function(...) {
  curve <- calibration_fit(...)
  function(contrast, shift = 0) {
    new_statistic(
      curve$responses,
      function(masses) {
        shift +
          vapply(curve$fits(masses), \(fit) sum(contrast * fit$coefficients), 0)
      },
      function(masses) curve$slopes(curve$fits(masses)[[1L]], contrast),
      failure = "its regression has no finite solution"
    )
  }
}

#' The smooth curve's columns: a natural spline with its knots in the source
#' @param score From `calibration_score()`, and then any other points.
#' @inheritParams calibration_fit
#' @noRd
calibration_basis <- function(score, cases) {
  source <- cases$source
  knots <- if (is_continuous(score, source)) c(0.05, 0.35, 0.65, 0.95)
  regression_matrix(cbind(score, spline_bends(score, source, knots)))
}

prepare_oe_ratio <- function(cases) {
  if (any(cases$y < 0 | cases$prediction < 0)) {
    return("some outcomes or predictions are negative")
  }
  ratio_statistic(outcome_moment(cases), target_mean_prediction(cases))
}

# The predictions of rows that were lost to follow-up are known, and count.
target_mean_prediction <- function(cases) {
  new_moment(list(everyone = cases$prediction))
}
