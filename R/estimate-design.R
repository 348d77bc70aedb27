# The terms of the outcome model.

#' @param weighting From `weigh_study()`.
#' @param formula The user's frozen `outcome_model`, or `NULL` for the default.
#' @param spec From `nuisance_learner()`, or `NULL`. A learner that finds curves
#'   by itself is given none.
#' @param threads Integer.
#' @return A design. The default may be as `with_curves()` gives, and has a flag
#'   `steadies`: whether it is trusted where `steady_weights()` caps a weight.
#' @noRd
outcome_design <- function(weighting, formula, spec, threads) {
  study <- weighting$study
  if (!is.null(formula)) {
    return(encode(learn_encoding(formula, source_frame(study)), study$frame))
  }
  design <- weighting$design
  link <- outcome_kind(study$outcome)$link$name
  models <- lapply(judged_predictions(study), weighting$scorer, link)
  linear <- lapply(Filter(\(x) x$beyond, models), \(x) x$score())
  names(linear) <- rep("prediction", length(linear))
  design <- extend_design(design, linear)
  if (is.null(spec) || learner_kind(spec$learner)$linear) {
    design <- with_curves(design, weighting, models, threads, !is.null(spec))
  }
  design$steadies <- target_kind(study)$has_rows && is.null(study$strata)
  design
}

#' @param design The linear terms.
#' @inheritParams outcome_design
#' @param models From `score_prediction()`.
#' @param penalised Flag: whether a learner will fit it.
#' @return The design, with the names of any terms `added` for the shift. It is
#'   `curved` if it has those, or may have splines.
#' @noRd
with_curves <- function(design, weighting, models, threads, penalised) {
  levels <- weighting$result$adjust$encoding$levels
  fit <- weighting$weighted$fit
  added <- weighting$nuisances$shift_terms(design, levels, threads, fit)
  splines <- outcome_kind(weighting$study$outcome)$splines
  bends <- Filter(length, if (splines) default_splines(weighting, models))
  added <- added[!names(added) %in% curve_name(names(bends))]
  if (penalised) {
    bends <- lapply(bends, uncorrelated, source_size(weighting$study))
  }
  design <- extend_design(design, c(bends, added))
  design$added <- distinct(names(added))
  design$curved <- splines || length(added) > 0L
  design
}

#' @inheritParams with_curves
#' @return A list of blocks of columns, named by covariate.
#' @noRd
default_splines <- function(weighting, models) {
  study <- weighting$study
  source <- part_rows(study, "source")
  covariates <- study$frame[formula_columns(weighting$result$adjust$formula)]
  summary <- lapply(models, \(x) if (x$beyond) x$score() else x$index())
  names(summary) <- rep("prediction", length(summary))
  curves <- Filter(\(x) is_continuous(x, source), c(covariates, summary))
  knots <- spline_knots(
    length(source),
    varying_columns(weighting$design, study) + 2L,
    length(curves)
  )
  lapply(curves, \(x) spline_bends(as.double(x), source, knots))
}

varying_columns <- function(design, study) {
  x <- design_matrix(design, spread_rows(source_size(study), 5000L))
  sum(colSums(x != rep(x[1L, ], each = nrow(x))) > 0)
}
