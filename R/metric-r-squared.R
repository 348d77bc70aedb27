# One less the ratio of the squared error to the outcome's variance, both in the
# target. For a binary outcome this is the scaled Brier score.
metric_r_squared <- function(name) {
  binary <- name == "scaled_brier"
  label <- if (binary) "Scaled Brier" else "R squared"
  new_metric(name, label, prepare_r_squared, c(-Inf, 1), binary)
}

prepare_r_squared <- function(cases) {
  y <- cases$y[cases$in_source]
  if (all(y == y[1L])) {
    return("the outcome does not vary in the source")
  }
  error <- loss_moment(squared_error, "squared error", cases)
  if (is.character(error)) {
    return(error)
  }
  moments <- list(error = error, total = new_moment(list(one = 1)))
  combine_statistics(
    c(moments, outcome_moments(cases)),
    value = function(error, total, first, second) {
      spread <- second - first^2 / total
      # Less than this is the rounding error of a variance of 0.
      ifelse(spread > 1e-9 * (abs(second) + error), 1 - error / spread, NaN)
    },
    partials = function(error, total, first, second) {
      spread <- second - first^2 / total
      scale <- error / spread^2
      list(
        error = -1 / spread,
        total = scale * (first / total)^2,
        first = -2 * scale * first / total,
        second = scale
      )
    }
  )
}

#' The first two target moments of the outcome, about its source mean
#'
#' Writing the outcome as prediction plus residual leaves only the residual and
#' its square to be modelled, and the MSE has that square's model already.
#' @param cases From `evaluation_cases()`.
#' @return A list of moments, `first` and `second`.
#' @noRd
outcome_moments <- function(cases) {
  if (cases$binary) {
    share <- event_moment(1, 0, cases)
    return(list(first = share, second = share))
  }
  center <- mean(cases$y[cases$in_source])
  anchor <- if (cases$predicts_target) cases$prediction else center
  names <- if (cases$predicts_target) {
    c("residual", "squared error")
  } else {
    c("deviation", "squared deviation")
  }
  residual <- cases$y - anchor
  responses <- stats::setNames(
    list(
      new_response(residual, "signed", cases, of = `-`),
      new_response(residual^2, "positive", cases, of = squared_error)
    ),
    names
  )
  shift <- anchor - center
  second <- stats::setNames(
    list(shift^2, 2 * shift, 1),
    c("one", names(responses))
  )
  list(
    first = new_moment(
      stats::setNames(list(shift, 1), c("one", names[1L])),
      responses
    ),
    second = new_moment(second, responses)
  )
}
