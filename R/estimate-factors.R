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

add_factors <- function(first, second, sign = 1) {
  list(
    values = first$values + sign * second$values,
    pullback = function() {
      through_first <- first$pullback()
      through_second <- second$pullback()
      function(slope) through_first(slope) + sign * through_second(slope)
    }
  )
}

fixed_factor <- function(values) {
  list(values = as.double(values), pullback = held_fixed)
}

#' The weights that estimators give source rows
#' @param plan A plan.
#' @param weighted What the weighter gave.
#' @param tilt The tilting factor. Its flag `spares_own` keeps the part of a
#'   weight by which a row stands for itself.
#' @return A function of the censoring factor. It gives factors, by the names
#'   that `estimators` use. Under censoring each has another, `everyone`, for
#'   what is known of lost rows too.
#' @noRd
source_weights <- function(plan, weighted, tilt) {
  # Weights that leave out part of the target estimate something else.
  for (j in which(lengths(weighted$unsupported) > 0L)) {
    weighted$weights[, j] <- NaN
  }
  plain <- list(
    transport = list(
      values = weighted$weights,
      pullback = once(weighted$pullback)
    ),
    equal = fixed_factor(plan$study$rows$labelled)
  )
  if (!is.null(plan$members)) {
    plain <- lapply(plain, multiply_factors, fixed_factor(plan$members))
  }
  tilted <- plain
  if (!is.null(tilt)) {
    tilted$transport <- tilt_weights(plain$transport, tilt)
  }
  function(seen) {
    if (is.null(seen)) {
      return(tilted)
    }
    weights <- lapply(tilted, multiply_factors, seen)
    # A tilt depends on the outcome, so the rows that were seen must carry it.
    if (!is.null(tilt)) {
      change <- add_factors(tilted$transport, plain$transport, -1)
      plain$transport <- add_factors(
        plain$transport,
        multiply_factors(change, seen)
      )
    }
    Map(function(x, everyone) c(x, list(everyone = everyone)), weights, plain)
  }
}

tilt_weights <- function(weights, tilt) {
  own <- tilt$spares_own * pmin(weights$values, 1)
  weights$values <- weights$values - own
  weights <- multiply_factors(weights, tilt)
  weights$values <- weights$values + own
  weights
}
