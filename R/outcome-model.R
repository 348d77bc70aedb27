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
#'   `fitted` into derivatives in the row weights. It may have `overfit()`,
#'   which gives `residual_stretch()`; and `unbounded()`, a loss's fitted values
#'   before `within_source()`.
#' @noRd
fit_outcome_model <- function(response, plan, row_weights) {
  seen <- cpp_extremes(leading(response$values, source_size(plan$study)))
  if (seen[1L] == seen[2L]) {
    return(list(fitted = seen[1L] + 0 * row_weights, pullback = held_fixed))
  }
  fit <- regress_response(response$values, response$kind, plan, row_weights)
  bounded <- list(eta = fit$eta)
  if (plan$default_outcome_model && response$kind == "positive") {
    bounded <- within_source(fit$eta, plan$study, row_weights)
  }
  eta <- bounded$eta
  fitted <- switch(
    response$kind,
    binary = cpp_risks(eta),
    positive = exp(eta),
    signed = eta
  )
  mean_slope <- function() {
    switch(
      response$kind,
      binary = fitted * (1 - fitted),
      positive = fitted,
      signed = 1
    )
  }
  pullback <- function() {
    through_fit <- fit$pullback()
    in_link <- mean_slope()
    function(slope) {
      through_fit(uncap_slope(slope * in_link, bounded$capped, bounded$cap))
    }
  }
  list(
    fits = fit$fits,
    fitted = fitted,
    pullback = pullback,
    unbounded = function() exp(fit$eta),
    overfit = if (plan$allows_for_overfit) {
      once(\() residual_stretch(fit$fits[[1L]], mean_slope(), plan$study))
    }
  )
}

#' Bound a log-link model, which would grow without limit beyond the source
#' @param eta,row_weights Matrices, rows by analyses.
#' @param study A study.
#' @return A list: `eta`, and in its last column the rows that were `capped` and
#'   the row that gave the `cap`.
#' @noRd
within_source <- function(eta, study, row_weights) {
  source <- part_rows(study, "source")
  for (j in seq_len(ncol(eta))) {
    cap <- which.max(replace(eta[source, j], row_weights[source, j] == 0, NA))
    capped <- which(eta[, j] > eta[cap, j])
    if (length(capped) > 0L) {
      eta[capped, j] <- eta[cap, j]
    }
  }
  list(eta = eta, capped = capped, cap = cap)
}

#' How much smaller than its error each row's residual is
#'
#' A model with many curves follows its rows, most closely where they are few,
#' and that is where the weights are greatest. This is the HC2 correction.
#' @param fit From `fit_glm()`, with one column.
#' @param mean_slope Double, by row: the mean's slope in the linear predictor.
#' @param study A study.
#' @return Double, by row.
#' @noRd
residual_stretch <- function(fit, mean_slope, study) {
  source <- part_rows(study, "source")
  term <- form_term(glm_basis(fit), NULL, NULL)
  root <- fit$columns[[1L]]$root
  variance <- cpp_form_row_squares(list(term), length(source), root, 1L)
  slope <- if (length(mean_slope) > 1L) mean_slope[source] else mean_slope
  leverage <- fit$weights[source] * slope * variance / study$rows$count[source]
  stretch <- rep.int(1, study_height(study))
  stretch[source] <- 1 / sqrt(1 - pmin(leverage, 0.75))
  stretch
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
#'   `regress()` and `shift_terms()`, which do not repeat what they last did.
#' @noRd
new_nuisances <- function(study) {
  force(study)
  fit <- function(design, y, kind, row_weights, spec, threads) {
    task <- new_task(study, design, y, response_families[[kind]], threads)
    regress(task, row_weights, spec)
  }
  list(
    censorer = once(\() new_censorer(study)),
    regress = remember_last(fit),
    shift_terms = remember_last(\(design, levels, ...) {
      shift_terms(design, levels, study, ...)
    })
  )
}

#' Regress in the source, by a GLM or by a cross-fitted learner
#' @param task A task, with a family from `response_families`.
#' @param row_weights A matrix, rows by analyses.
#' @param spec From `nuisance_learner()`, or `NULL` for the GLM.
#' @return A list: the linear predictor `eta` (rows by analyses), its
#'   `pullback()`, and any GLM `fits`.
#' @noRd
regress <- function(task, row_weights, spec = NULL) {
  weights <- cpp_zero_after(row_weights, source_size(task$study))
  if (is.null(spec)) {
    fit <- fit_glm(task$design, task$y, weights, task$family, task$threads)
    pullback <- once(\() glm_pullback(fit))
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
