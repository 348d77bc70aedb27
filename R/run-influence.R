# A row's influence is its weight times the derivative of the estimate in that
# weight, taken through the participation and outcome models too. An estimator's
# cells go back through them together, as the columns of one form.

#' @param state From `fit_population()`, with one column.
#' @return A form, rows by cells.
#' @noRd
population_influence <- function(state) {
  through_models <- lapply(state$models, lapply, function(x) x$pullback())
  height <- nrow(state$row_weights)
  forms <- columns <- list()
  for (group in cell_groups(state)) {
    models <- state$models[[group$estimator$model]]
    slopes <- lapply(group$statistics, \(x) x$slopes(group$masses))
    # A cell's residuals are those of the first model that it reads.
    stretched <- names(Filter(\(x) !is.null(x$overfit), models))
    first <- vapply(slopes, \(x) c(among(names(x), stretched), "")[1L], "")
    for (name in distinct(first)) {
      own <- first == name
      form <- mass_influence(
        slope_forms(slopes[own], height, state$plan$threads),
        group,
        through_models[[group$estimator$model]]
      )
      if (nzchar(name)) {
        form <- form * models[[name]]$overfit()
      }
      forms <- c(
        forms,
        list(compact_form(through_entry(state$plan$study, form)))
      )
      columns <- c(columns, list(group$cells[own]))
    }
  }
  undefined <- without(
    seq_along(estimate_cells(state$plan)$id),
    unlist(columns)
  )
  place_forms(
    c(forms, list(unknown_form(height, length(undefined)))),
    c(columns, list(undefined))
  )
}

unknown_form <- function(height, width) {
  vectors_form(rep(list(NaN), width), height, 1L)
}

#' @param slopes A list, by cell, of a statistic's slopes.
#' @return A list of forms, named by mass.
#' @noRd
slope_forms <- function(slopes, height, threads) {
  names <- distinct(unlist(lapply(slopes, names)))
  lapply(`names<-`(names, names), function(name) {
    vectors_form(field_of(slopes, name), height, threads)
  })
}

#' The influence of some masses times their slopes
#'
#' See src/core/estimator.h for the masses' formula.
#' @param slopes From `slope_forms()`.
#' @param group From `cell_groups()`.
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
      partials[[names(terms)[j]]] <- slope *
        x$values *
        amount *
        (x$sign / x$total) +
        if (inputs$normalize) outer_like(slope, amount, centre) else 0
    }
  }
  partials$fitted <- function() {
    share <- inputs$in_target / terms$target$total
    expected <- inputs$model_weights
    if (!is.null(expected)) {
      share <- share - expected / (terms$model_weights %||% terms$weights)$total
    }
    slope * share * amount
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
