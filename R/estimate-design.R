# The terms of the outcome model.

#' @param weighting From `weigh_study()`.
#' @param formula The user's frozen `outcome_model`, or `NULL` for the default.
#' @param spec From `nuisance_learner()`, or `NULL`. A learner gets no splines.
#' @return A design.
#' @noRd
outcome_design <- function(weighting, formula, spec = NULL) {
  study <- weighting$study
  if (!is.null(formula)) {
    return(encode(learn_encoding(formula, source_frame(study)), study$frame))
  }
  design <- weighting$design
  models <- lapply(judged_predictions(study), score_prediction, design, study)
  linear <- lapply(Filter(\(x) x$beyond, models), \(x) x$score())
  names(linear) <- rep("prediction", length(linear))
  if (!outcome_kind(study$outcome)$splines || !is.null(spec)) {
    return(extend_design(design, linear))
  }
  labelled <- study$rows$labelled
  covariates <- study$frame[formula_columns(weighting$result$adjust$formula)]
  summary <- lapply(models, \(x) if (x$beyond) x$score() else x$index())
  curves <- Filter(\(x) is_continuous(x, labelled), c(covariates, summary))
  knots <- spline_knots(
    sum(labelled),
    varying_columns(design, study) + 2L,
    length(curves)
  )
  bends <- lapply(curves, function(x) {
    spline_bends(as.double(x), labelled, knots)
  })
  extend_design(design, c(linear, bends))
}

varying_columns <- function(design, study) {
  x <- design_matrix(design, spread_rows(source_size(study), 5000L))
  sum(colSums(x != rep(x[1L, ], each = nrow(x))) > 0)
}
