# One less the ratio of the squared error to the outcome's variance, both in the
# target. For a events outcome this is the scaled Brier score.
metric_r_squared <- function(name) {
  events <- name == "scaled_brier"
  label <- if (events) "Scaled Brier" else "R squared"
  new_metric(name, label, prepare_r_squared, c(-Inf, 1), events)
}

prepare_r_squared <- function(cases) {
  y <- cases$y[cases$source]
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
  first <- outcome_moment(cases)
  if (cases$kind$events) {
    return(list(first = first, second = first))
  }
  square <- if (cases$predicts_target) "squared error" else "squared deviation"
  responses <- first$responses
  residual <- cases$y - first$anchor
  responses[[square]] <- new_response(
    residual^2,
    "positive",
    cases,
    of = squared_error
  )
  shift <- first$anchor - mean(cases$y[cases$source])
  moment <- function(...) {
    new_moment(
      stats::setNames(
        list(...),
        c("one", names(responses))[seq_len(...length())]
      ),
      responses
    )
  }
  list(first = moment(shift, 1), second = moment(shift^2, 2 * shift, 1))
}
