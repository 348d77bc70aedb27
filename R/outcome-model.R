# Regressions of a response on the covariates, fitted in the source and used in
# the target.

response_families <- list(
  binary = list(distribution = "binomial", link = "logit"),
  positive = list(distribution = "poisson", link = "log"),
  signed = list(distribution = "gaussian", link = "identity")
)

#' @param response A response.
#' @param plan A plan.
#' @param row_weights A matrix, rows by analyses.
#' @return A list: its `fits`, `fitted` (rows by analyses), and `pullback()`,
#'   which for one analysis makes the function that turns derivatives in
#'   `fitted` into derivatives in the row weights.
#' @noRd
fit_outcome_model <- function(response, plan, row_weights) {
  seen <- cpp_extremes(response$values[seq_len(source_size(plan$study))])
  if (seen[1L] == seen[2L]) {
    return(list(fitted = seen[1L] + 0 * row_weights, pullback = held_fixed))
  }
  fit <- regress_response(response$values, response$kind, plan, row_weights)
  eta <- fit$eta
  capped <- cap <- integer()
  # A log-link model would grow without limit beyond the source.
  if (plan$default_outcome_model && response$kind == "positive") {
    for (j in seq_len(ncol(eta))) {
      fitted_to <- plan$study$rows$labelled & row_weights[, j] > 0
      cap <- which.max(replace(eta[, j], !fitted_to, NA))
      capped <- which(eta[, j] > eta[cap, j])
      eta[capped, j] <- eta[cap, j]
    }
  }
  fitted <- switch(
    response$kind,
    binary = 1 / (1 + exp(-eta)),
    positive = exp(eta),
    signed = eta
  )
  pullback <- function() {
    through_fit <- fit$pullback()
    mean_slope <- switch(
      response$kind,
      binary = fitted * (1 - fitted),
      positive = fitted,
      signed = 1
    )
    function(slope) through_fit(uncap_slope(slope * mean_slope, capped, cap))
  }
  list(fits = fit$fits, fitted = fitted, pullback = pullback)
}

regress_response <- function(values, kind, plan, row_weights) {
  plan$regress(
    plan$outcome_design,
    values,
    kind,
    row_weights,
    plan$outcome_learner,
    plan$threads
  )
}

#' The models that every metric, model and curve of one study share
#' @param study A study.
#' @return A list of functions: `censorer()`, as `new_censorer()`; and
#'   `regress()`, which does not fit again what it has just fitted.
#' @noRd
new_nuisances <- function(study) {
  force(study)
  fit <- function(design, y, kind, row_weights, spec, threads) {
    task <- new_task(study, design, y, response_families[[kind]], threads)
    regress(task, row_weights, spec)
  }
  list(censorer = once(\() new_censorer(study)), regress = remember_last(fit))
}

#' Regress in the source, by a GLM or by a cross-fitted learner
#' @param task A task, with a family from `response_families`.
#' @param row_weights A matrix, rows by analyses.
#' @param spec From `nuisance_learner()`, or `NULL` for the GLM.
#' @return A list: the linear predictor `eta` (rows by analyses), its
#'   `pullback()`, and any GLM `fits`.
#' @noRd
regress <- function(task, row_weights, spec = NULL) {
  weights <- row_weights * task$study$rows$labelled
  if (is.null(spec)) {
    fit <- fit_glm(task$design, task$y, weights, task$family, task$threads)
    pullback <- function() glm_pullback(fit)
    return(list(eta = fit$eta, pullback = pullback, fits = list(fit)))
  }
  means <- apply(weights, 2L, cross_fit, spec = spec, task = task)
  # A learner's own overfit must not carry a loss past any that was seen.
  eta <- switch(
    task$family$link,
    logit = bounded_logit(means),
    log = log(project(means, c(0, max(task$y)))),
    identity = means
  )
  list(eta = eta, pullback = held_fixed)
}

outcome_learner_text <- function(spec) {
  if (!is.null(spec)) paste("cross-fitted", learner_text(spec$learner))
}
