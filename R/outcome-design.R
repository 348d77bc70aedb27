# The terms of the outcome model.

#' @param weighting From `weigh_sample()`.
#' @param formula The user's frozen `outcome_model`, or `NULL` for the default.
#' @param spec From `nuisance_learner()`, or `NULL`. A learner gets no splines.
#' @return A design.
#' @noRd
outcome_design <- function(weighting, formula, spec = NULL) {
  sample <- weighting$sample
  if (!is.null(formula)) {
    return(encode(learn_encoding(formula, source_frame(sample)), sample$frame))
  }
  design <- weighting$design
  model <- judged_predictions(sample)[1L][[1L]]
  if (!is.null(model)) {
    model <- score_prediction(model, design, sample)
  }
  linear <- if (isTRUE(model$beyond)) list(prediction = model$score())
  if (sample$outcome$binary || !is.null(spec)) {
    return(extend_design(design, linear))
  }
  in_source <- sample$rows$in_source
  covariates <- sample$frame[formula_columns(weighting$result$adjust$formula)]
  summary <- if (!is.null(model)) linear %||% list(model$index())
  curves <- Filter(\(x) is_continuous(x, in_source), c(covariates, summary))
  knots <- spline_knots(
    sum(in_source),
    varying_columns(design, sample) + 2L,
    length(curves)
  )
  bends <- lapply(curves, function(x) {
    spline_bends(as.double(x), in_source, knots)
  })
  extend_design(design, c(linear, bends))
}

varying_columns <- function(design, sample) {
  x <- design_matrix(design, spread_rows(source_size(sample), 5000L))
  sum(colSums(x != rep(x[1L, ], each = nrow(x))) > 0)
}

is_continuous <- function(x, in_source) {
  !is_category(x) && length(unique(x[in_source])) >= 10L
}

#' As many knots, up to 7, as leave 20 source rows a coefficient
#'
#' A loss has dips and steep ends that 4 knots follow poorly. About 24 added
#' columns in all keep a million rows within memory.
#' @param rows Number of source rows.
#' @param columns Number of linear terms.
#' @param curves Number of variables that get a spline.
#' @return The quantiles at which to put knots; none for straight lines.
#' @noRd
spline_knots <- function(rows, columns, curves) {
  curves <- max(curves, 1L)
  bends <- floor(min(5, (rows / 20 - columns) / curves, max(1, 24 / curves)))
  if (bends >= 1) {
    outer <- c(0.1, 0.05, 0.05, 0.025, 0.025)[bends]
    seq(outer, 1 - outer, length.out = bends + 2)
  }
}

#' The non-linear columns of a natural cubic spline
#'
#' `splines::ns()` mixes the linear term into every column, and the design has
#' that term already.
#' @param x Double, by row.
#' @param in_source Logical, by row.
#' @param quantiles Where in the source the knots lie.
#' @return A matrix with two columns fewer than there are distinct knots.
#' @noRd
spline_bends <- function(x, in_source, quantiles) {
  knots <- unique(stats::quantile(x[in_source], quantiles, names = FALSE))
  last <- length(knots)
  if (last < 3L) {
    return(NULL)
  }
  cube <- function(knot) {
    beyond <- pmax(x - knot, 0)
    beyond * beyond * beyond
  }
  top <- cube(knots[last])
  divided <- function(j) (cube(knots[j]) - top) / (knots[last] - knots[j])
  tail <- divided(last - 1L)
  vapply(seq_len(last - 2L), function(j) divided(j) - tail, x)
}
