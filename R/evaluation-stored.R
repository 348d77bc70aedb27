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
#' @param threads Integer.
#' @param subgroups Flag: whether to weight its subgroups too.
#' @return As `weigh_subgroups()`.
#' @noRd
stored_weighting <- function(x, threads, subgroups = FALSE) {
  weighting <- restore_weighting(x$weighting, threads)
  sample <- weighting$sample
  weighting$weighted <- weighting$weighter(cbind(row_weights(sample)))
  weighting$sample$models <- sample$models %||%
    describe_models(list(NULL), list(x$validation))
  if (!subgroups) {
    return(weighting)
  }
  weighting$sample <- add_subgroups(weighting$sample, x[["by"]])
  settings <- list(
    method = new_method(x$weighting$method, x$weighting$options),
    trim = x$weighting$trim,
    na_action = "fail",
    inference = "influence",
    threads = threads
  )
  own <- x$by_settings %||% list(restrict = FALSE, subgroup_seed = 1L)
  without_remarks(weigh_subgroups(weighting, c(settings, own)))
}

#' @inheritParams stored_weighting
#' @param weighting From `stored_weighting()`.
#' @param metrics From `expand_metrics()`.
#' @param estimator Character.
#' @return A plan.
#' @noRd
restore_plan <- function(x, weighting, metrics, estimator, threads) {
  settings <- list(
    metrics = metrics,
    estimator = estimator,
    normalize = x$normalize,
    outcome_learner = x$outcome_learner,
    spread = x$spread,
    threads = threads
  )
  new_plan(weighting, x$outcome_model, settings)
}

#' @inheritParams restore_plan
#' @param headline String: the estimator, which the naive one follows.
#' @return The state of the point estimate.
#' @noRd
restore_analysis <- function(x, metrics, headline, threads) {
  weighting <- stored_weighting(x, threads)
  estimator <- unique(c(headline, "naive"))
  fit_nuisances(restore_plan(x, weighting, metrics, estimator, threads))
}
