# Analysing part of a study as if it were the whole: a subgroup, a site or a
# period.

#' @param study The part's.
#' @param formula The whole's frozen `adjust`.
#' @param settings As in `weigh_study()`, with `inference`.
#' @return As `weigh_study()`.
#' @noRd
weigh_part <- function(study, formula, settings) {
  adjust <- list(formula = varying_terms(formula, study$frame))
  study <- settle_terms(study, list(adjust$formula), settings)
  study <- settle_target_weights(study, adjust$formula)
  study <- renew_censoring(study)
  clustered <- if (settings$inference != "none") {
    tryCatch(check_clusters(study), transportpred_error = reason_text)
  }
  weighting <- weigh_study(
    if (is.list(clustered)) clustered else study,
    adjust,
    settings
  )
  if (is.character(clustered)) {
    weighting$result$withheld <- lapply(estimators, function(x) clustered)
  }
  weighting
}

#' @param study The part's. An error in making it is the part's failure.
#' @param evaluation From `prepare_evaluation()`.
#' @param settings As in `weigh_part()` and `new_plan()`.
#' @return As `estimate_plan()`, with its `weighting`. If it cannot be analysed,
#'   it has only `cells`, which give the reason.
#' @noRd
analyse_part <- function(study, evaluation, settings) {
  analyse <- function() {
    weighting <- weigh_part(study, evaluation$adjust$formula, settings)
    terms <- varying_terms(evaluation$outcome_model, weighting$study$frame)
    plan <- new_plan(weighting, terms, settings)
    c(estimate_plan(plan), list(weighting = weighting))
  }
  tryCatch(without_remarks(analyse()), transportpred_error = function(problem) {
    failed_part(settings, reason_text(problem))
  })
}

failed_part <- function(settings, reason) {
  list(cells = population_cells(failed_state(failed_plan(settings, reason))))
}
