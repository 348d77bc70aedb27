# The derivatives of an estimator's masses, in the row weights.

#' The influence of some masses times their slopes
#'
#' See src/core/estimator.h for the masses' formula.
#' @param slopes A list of forms, named by mass.
#' @param group From `estimator_masses()`.
#' @param through_models A named list of the outcome models' pullbacks.
#' @return A form.
#' @noRd
mass_influence <- function(slopes, group, through_models) {
  weights <- attr(group$inputs, "weights")
  direct <- change <- in_seen <- in_everyone <- 0
  for (name in names(slopes)) {
    partials <- mass_partials(slopes[[name]], group$inputs[[name]])
    direct <- direct + slopes[[name]] * group$masses[[name]]
    change <- change + partials$row_weights
    in_everyone <- in_everyone + partials$model_weights
    if (name == "everyone" || is.null(weights$everyone)) {
      in_everyone <- in_everyone + partials$weights
    } else {
      in_seen <- in_seen + partials$weights
    }
    if (!is.null(through_models[[name]])) {
      change <- change + through_models[[name]](partials$fitted())
    }
  }
  through <- \(factor, slope) {
    if (is_form(slope)) factor$pullback()(slope) else 0
  }
  change <- change +
    through(weights, in_seen) +
    through(weights$everyone %||% weights, in_everyone)
  direct + change * group$inputs$one$row_weights
}

#' The derivatives of `colSums(slope * mass)`, for one mass
#' @param slope A form.
#' @param inputs That mass's, from `estimator_inputs()`.
#' @return A list of forms, or of 0s: those in the `weights` and the
#'   `model_weights`; that in the `row_weights`, through the totals alone; and a
#'   function giving that in the `fitted` values.
#' @noRd
mass_partials <- function(slope, inputs) {
  amount <- inputs$row_weights
  terms <- mass_terms(inputs)
  constant <- column_basis(NULL, slope$height, TRUE)
  shares <- lapply(terms, function(x) {
    form_term(constant, NULL, NULL, list(x$weights, x$values, amount))
  })
  totals <- form_crossprod(unname(shares), slope)
  partials <- list(row_weights = 0, weights = 0, model_weights = 0)
  for (j in seq_along(terms)) {
    x <- terms[[j]]
    centre <- -x$sign * totals[j, ] / x$total^2
    partials$row_weights <- partials$row_weights +
      outer_like(slope, x$over, centre)
    if (names(terms)[j] != "target") {
      in_total <- if (inputs$normalize) outer_like(slope, amount, centre) else 0
      in_sum <- slope * x$values * amount * (x$sign / x$total)
      partials[[names(terms)[j]]] <- in_sum + in_total
    }
  }
  partials$fitted <- function() {
    in_target <- slope * inputs$in_target * (1 / terms$target$total)
    if (is.null(inputs$model_weights)) {
      return(in_target * amount)
    }
    total <- (terms$model_weights %||% terms$weights)$total
    (in_target - slope * inputs$model_weights * (1 / total)) * amount
  }
  partials
}

#' A mass's terms. Each is a `sign`, times `weights`, times `values`, over the
#' `total` of `over`.
#' @inheritParams mass_partials
#' @noRd
mass_terms <- function(inputs) {
  term <- function(weights, values, sign = 1) {
    if (!is.null(weights) && !is.null(values)) {
      over <- if (inputs$normalize) weights else inputs$in_target
      total <- cpp_dot(inputs$row_weights, over)
      list(
        weights = weights,
        values = values,
        sign = sign,
        over = over,
        total = total
      )
    }
  }
  terms <- list(target = term(inputs$in_target, inputs$fitted))
  # Without censoring, the source's two terms are one of residuals.
  if (
    !is.null(inputs$fitted) && identical(inputs$weights, inputs$model_weights)
  ) {
    if (!identical(inputs$response, inputs$fitted)) {
      terms$weights <- term(inputs$weights, inputs$response - inputs$fitted)
    }
  } else {
    terms$weights <- term(inputs$weights, inputs$response)
    terms$model_weights <- term(inputs$model_weights, inputs$fitted, -1)
  }
  terms[lengths(terms) > 0L]
}
