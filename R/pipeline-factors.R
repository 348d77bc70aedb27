# Censoring and tilting both multiply a source row's weight, in the estimator
# and in the outcome model. A factor is a list of such `values` (rows by
# analyses) and their `pullback()`; `NULL` stands for 1.

multiply_factors <- function(first, second) {
  if (is.null(first) || is.null(second)) {
    return(first %||% second)
  }
  list(
    values = first$values * second$values,
    pullback = function() {
      through_first <- first$pullback()
      through_second <- second$pullback()
      function(slope) {
        through_first(slope * drop(second$values)) +
          through_second(slope * drop(first$values))
      }
    }
  )
}

#' Fit a model with its row weights multiplied by a factor
#' @param fit A function of row weights that gives a list with a `pullback()`.
#' @param row_weights A matrix, rows by analyses.
#' @param factor A factor.
#' @return That list, its pullback leading to the plain row weights.
#' @noRd
fit_with_factor <- function(fit, row_weights, factor) {
  if (is.null(factor)) {
    return(fit(row_weights))
  }
  model <- fit(row_weights * factor$values)
  pullback <- function() {
    through_model <- model$pullback()
    through_factor <- factor$pullback()
    function(slope) {
      change <- through_model(slope)
      change * drop(factor$values) + through_factor(change * drop(row_weights))
    }
  }
  utils::modifyList(model, list(pullback = pullback))
}

#' The weights that estimators give source rows
#' @param sample A sample.
#' @param weighted What the weighter gave.
#' @param seen The censoring factor.
#' @param tilt The tilting factor. Its flag `spares_own` keeps the part of a
#'   weight by which a row stands for itself.
#' @return Factors, by the names that `estimators` use.
#' @noRd
source_weights <- function(sample, weighted, seen, tilt) {
  transport <- list(values = weighted$weights, pullback = weighted$pullback)
  if (!is.null(tilt)) {
    own <- tilt$spares_own * pmin(transport$values, 1)
    transport$values <- transport$values - own
    transport <- multiply_factors(transport, tilt)
    transport$values <- transport$values + own
  }
  equal <- list(
    values = as.double(sample$rows$in_source),
    pullback = held_fixed
  )
  weights <- list(transport = transport, equal = equal)
  if (is.null(seen)) weights else lapply(weights, multiply_factors, seen)
}
