# Asking more of a stored result, with its own predictions, folds and weights.

#' @param x The user's result or model.
#' @param threads Integer.
#' @return A `transport_performance` whose predictions are the ones it judged.
#' @noRd
as_performance <- function(x, threads) {
  if (inherits(x, "transport_model")) {
    x <- transport_mse(x, inference = "none", threads = threads)
  }
  if (
    !inherits(x, "transport_performance") ||
      is.null(check_format(x)$predicts_target)
  ) {
    refuse_argument(
      "x",
      "from transport_performance(), transport_mse() or transport_model()"
    )
  }
  if (x$validation$scheme == "optimism") {
    refuse("validation", c(
      "A correction for optimism holds only for the metrics asked for.",
      i = "Start from a result with {.code validation = \"cv\"}."
    ))
  }
  x
}

#' @param x From `as_performance()`.
#' @param metrics From `expand_metrics()`.
#' @param estimator Character.
#' @param threads Integer.
#' @return A list: the `plan`, its `weighting`, and what that gives
#'   (`weighted`).
#' @noRd
restore_plan <- function(x, metrics, estimator, threads) {
  weighting <- restore_weighting(x$weighting, threads)
  settings <- list(
    metrics = metrics,
    estimator = estimator,
    normalize = x$normalize,
    outcome_learner = x$outcome_learner,
    spread = x$spread,
    threads = threads
  )
  plan <- new_plan(weighting, x$outcome_model, settings)
  plan$withheld <- c(plan$withheld, own_fit_withheld(x$validation, "influence"))
  amount <- cbind(row_weights(weighting$sample))
  list(
    plan = plan,
    weighting = weighting,
    weighted = weighting$weighter(amount)
  )
}

#' @inheritParams restore_plan
#' @param headline String: the estimator, which the naive one follows.
#' @return The state of the point estimate.
#' @noRd
restore_analysis <- function(x, metrics, headline, threads) {
  stored <- restore_plan(x, metrics, unique(c(headline, "naive")), threads)
  fit_point_estimate(stored$plan, stored$weighted)
}
