# A row's influence is its weight times the derivative of the estimate in that
# weight, taken through the participation and outcome models too. An estimator's
# cells go back through them together, as the columns of one form.

#' @param state From `fit_population()`, with one column.
#' @return A form, rows by cells.
#' @noRd
population_influence <- function(state) {
  through_models <- lapply(state$models, lapply, function(x) x$pullback())
  parts <- lapply(cell_groups(state), group_influence, state, through_models)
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
group_influence <- function(group, state, through_models) {
  models <- state$models[[group$estimator$model]]
  slopes <- lapply(group$statistics, \(x) x$slopes(group$masses))
  stretched <- names(Filter(\(x) !is.null(x$overfit), models))
  first <- vapply(slopes, \(x) c(among(names(x), stretched), "")[1L], "")
  lapply(distinct(first), function(name) {
    form <- mass_influence(
      slope_forms(slopes[first == name], state),
      group,
      through_models[[group$estimator$model]]
    )
    if (nzchar(name)) {
      form <- form * models[[name]]$overfit()
    }
    form <- compact_form(through_entry(state$plan$study, form))
    list(cells = group$cells[first == name], form = form)
  })
}

unknown_form <- function(height, width) {
  vectors_form(rep(list(NaN), width), height, 1L)
}

#' @param slopes A list, by cell, of a statistic's slopes.
#' @inheritParams population_influence
#' @return A list of forms, named by mass.
#' @noRd
slope_forms <- function(slopes, state) {
  names <- distinct(unlist(lapply(slopes, names)))
  lapply(`names<-`(names, names), function(name) {
    vectors_form(
      field_of(slopes, name),
      nrow(state$row_weights),
      state$plan$threads
    )
  })
}
