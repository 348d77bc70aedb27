# Asking more of a stored result, with its own predictions, folds and weights.

#' @param x From `as_performance()`.
#' @param threads Integer.
#' @param subgroups Flag: whether to weight its subgroups too.
#' @return As `weigh_subgroups()`.
#' @noRd
stored_weighting <- function(x, threads, subgroups = FALSE) {
  weighting <- (x$restored %||% restorer(x, threads))()
  if (!subgroups) {
    return(weighting)
  }
  weighting$study <- add_subgroups(weighting$study, x[["by"]])
  settings <- list(
    method = new_method(x$weighting$method, x$weighting$options),
    trim = x$weighting$trim,
    na_action = "fail",
    inference = "influence",
    threads = threads
  )
  without_remarks(weigh_subgroups(weighting, c(settings, x$by_settings)))
}

restorer <- function(x, threads) {
  stored <- x$weighting
  once(function() {
    weighting <- restore_weighting(stored, threads)
    weighting$weighted <- weighting$weighter(cbind(row_weights(
      weighting$study
    )))
    weighting
  })
}

# A result whose nuisances are fitted once, however many verbs ask for them.
share_nuisances <- function(x, threads) {
  x$restored <- restorer(x, threads)
  if (!is.null(x$imputations)) {
    x$imputations <- lapply(x$imputations, share_nuisances, threads)
  }
  x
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
