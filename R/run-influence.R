# A row's influence is its weight times the derivative of the estimate in that
# weight, taken through the participation and outcome models too. An estimator's
# cells go back through them together, as the columns of one form.

#' @param state From `fit_population()`, with one column.
#' @inheritParams pipeline_influence
#' @return A form, rows by cells.
#' @noRd
population_influence <- function(state, finish) {
  through_models <- lapply(state$models, lapply, function(x) x$pullback())
  parts <- lapply(
    cell_groups(state),
    group_influence,
    state,
    through_models,
    finish
  )
  parts <- unlist(parts, FALSE)
  cells <- field_of(parts, "cells")
  undefined <- without(seq_along(estimate_cells(state$plan)$id), unlist(cells))
  unknown <- unknown_form(nrow(state$row_weights), length(undefined))
  place_forms(
    c(field_of(parts, "form"), list(unknown)),
    c(cells, list(undefined))
  )
}

#' @param group From `cell_groups()`.
#' @inheritParams population_influence
#' @param through_models The pullbacks of the state's `models`.
#' @return A list of some `cells` and their `form`, for each outcome model whose
#'   overfit they allow for: the first that they read.
#' @noRd
group_influence <- function(group, state, through_models, finish) {
  models <- state$models[[group$estimator$model]]
  slopes <- lapply(group$statistics, \(x) x$slopes(group$masses))
  stretched <- names(Filter(\(x) !is.null(x$overfit), models))
  first <- character(length(slopes))
  if (length(stretched) > 0L) {
    first <- vapply(slopes, \(x) c(among(names(x), stretched), "")[1L], "")
  }
  lapply(distinct(first), function(name) {
    form <- mass_influence(
      slope_forms(slopes[first == name], group, state),
      group,
      through_models[[group$estimator$model]]
    )
    if (nzchar(name)) {
      form <- form * models[[name]]$overfit()
    }
    form <- through_entry(state$plan$study, form)
    list(cells = group$cells[first == name], form = finish(form))
  })
}

unknown_form <- function(height, width) {
  basis <- column_basis(NULL, height, TRUE)
  term <- form_term(basis, matrix(NaN, 1L, width), seq_len(width))
  new_form(if (width > 0L) list(term) else list(), height, width)
}

#' @param slopes A list, by cell, of a statistic's slopes.
#' @inheritParams group_influence
#' @return A list of forms, named by mass.
#' @noRd
slope_forms <- function(slopes, group, state) {
  vectors <- unlist(unname(slopes), FALSE)
  factors <- unlist(lapply(slopes, slope_factors), use.names = FALSE)
  cells <- rep.int(seq_along(slopes), lengths(slopes))
  mass <- group$alias(names(vectors))
  lapply(`names<-`(distinct(mass), distinct(mass)), function(name) {
    own <- mass == name
    sums_form(
      vectors[own],
      factors[own],
      cells[own],
      nrow(state$row_weights),
      length(slopes),
      state$plan$threads
    )
  })
}
