# From a rule for the threshold to its value in the target.

#' @param weighting From `weigh_study()`, with one model's study.
#' @param outcome_model A frozen formula, or `NULL`.
#' @param settings As in `new_plan()`, with the checked `threshold`.
#' @return Double or `NULL`. Those that a rule chose are named by their aims,
#'   and have the share that is reached where they `overshoot` those.
#' @noRd
settle_threshold <- function(weighting, outcome_model, settings) {
  rule <- settings$threshold
  if (!is_threshold_rule(rule)) {
    return(rule)
  }
  settings$metrics <- expand_metrics(
    lapply(c("cutoff", "share"), metric_cutoff, rule = rule),
    rule$aims
  )
  settings$estimator <- settings$estimator[1L]
  weighting$subgroups <- NULL
  plan <- new_plan(weighting, outcome_model, settings)
  check_whole_labels(plan, weighting)
  state <- fit_nuisances(plan)
  found <- matrix(pipeline_values(state), ncol = 2L)
  cutoffs <- found[, 1L]
  if (anyNA(cutoffs)) {
    refuse("outcome", c(
      "No threshold can be found for {names(rule$aims)[is.na(cutoffs)]}.",
      i = "A sensitivity needs events. Give {.arg threshold} as a risk."
    ))
  }
  overshoot <- replace(found[, 2L], found[, 2L] < rule$aims + 0.02, NA)
  structure(cutoffs, names = names(rule$aims), overshoot = overshoot)
}
