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
        through_first(slope * second$values) +
          through_second(slope * first$values)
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
      change * factor$values + through_factor(change * row_weights)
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
#' @param row_weights A matrix, rows by analyses.
#' @return A function of the censoring factor. It gives factors, by the names
#'   that `estimators` use. Under censoring each has another, `everyone`, for
#'   what is known of lost rows too.
#' @noRd
source_weights <- function(plan, weighted, tilt, row_weights) {
  # Weights that leave out part of the target estimate something else.
  for (j in which(lengths(weighted$unsupported) > 0L)) {
    weighted$weights[, j] <- NaN
  }
  plain <- list(
    transport = list(values = weighted$weights, pullback = weighted$pullback),
    equal = fixed_factor(plan$in_source)
  )
  if (plan$steadies) {
    plain$steady <- steady_weights(plain$transport, row_weights, plan)
  }
  capped <- plain$steady$capped
  if (!is.null(plan$members)) {
    plain <- lapply(plain, multiply_factors, fixed_factor(plan$members))
  }
  tilts <- names(plain) != "equal" & !is.null(tilt)
  tilted <- replace(plain, tilts, lapply(plain[tilts], tilt_weights, tilt))
  function(seen) {
    weights <- if (is.null(seen)) {
      tilted
    } else {
      Map(censored_weights, plain, tilted, tilts, list(seen))
    }
    weights$steady <- weights$steady %||% weights$transport
    c(weights, list(capped = capped))
  }
}

censored_weights <- function(plain, tilted, tilts, seen) {
  # A tilt depends on the outcome, so the rows that were seen must carry it.
  if (tilts) {
    change <- add_factors(tilted, plain, -1)
    plain <- add_factors(plain, multiply_factors(change, seen))
  }
  c(multiply_factors(tilted, seen), list(everyone = plain))
}

tilt_weights <- function(weights, tilt) {
  if (!tilt$spares_own) {
    return(multiply_factors(weights, tilt))
  }
  own <- pmin(weights$values, 1)
  weights$values <- weights$values - own
  weights <- multiply_factors(weights, tilt)
  weights$values <- weights$values + own
  weights
}
