# An analysis of the whole target and of its subgroups. Each has a plan and a
# state of its own, and these functions set their results side by side.

#' Fit the weights and the outcome models
#' @param plan A plan.
#' @param multipliers A matrix, rows by analyses, that multiplies the row
#'   weights; or `NULL` for the point estimate.
#' @return The whole's state (see `fit_population()`), with those of its
#'   other `populations`. One that cannot be analysed does not stop the rest.
#' @noRd
fit_nuisances <- function(plan, multipliers = NULL) {
  state <- fit_population(plan, multipliers)
  state$populations <- lapply(plan$populations, function(plan) {
    if (!is.null(plan$failure)) {
      return(failed_state(plan))
    }
    tryCatch(
      fit_population(plan, multipliers[plan$rows, , drop = FALSE]),
      transportpred_error = function(problem) {
        failed_state(plan, reason_text(problem))
      }
    )
  })
  state
}

#' @param state From `fit_nuisances()`.
#' @return Where each cell lies among the whole's, followed by each subgroup's.
#' @noRd
cell_order <- function(state) {
  plans <- c(list(state$plan), state$plan$populations)
  cells <- lapply(plans, estimate_cells)
  place <- function(name, order) match(unlist(field_of(cells, name)), order)
  order(place("id", state$plan$ids), place("estimator", state$plan$order))
}

#' @param state From `fit_nuisances()`.
#' @return For the whole and then each subgroup, where its cells lie among all.
#' @noRd
cell_places <- function(state) {
  plans <- c(list(state$plan), state$plan$populations)
  counts <- vapply(plans, \(x) length(x$metrics) * length(x$estimators), 0L)
  part <- factor(rep(seq_along(plans), counts), seq_along(plans))
  unname(split(order(cell_order(state)), part))
}

#' @param state From `fit_nuisances()`.
#' @return The estimates: a matrix, analyses by cells.
#' @noRd
pipeline_values <- function(state) {
  whole <- population_values(state)
  if (length(state$populations) == 0L) {
    return(whole)
  }
  parts <- lapply(state$populations, population_values, nrow(whole))
  do.call(cbind, c(list(whole), parts))[, cell_order(state), drop = FALSE]
}

#' @param state From `fit_nuisances()`, for the point estimate.
#' @param finish A function of each estimator's form. One that is read only once
#'   is not worth making compact.
#' @return A form, rows by cells. A subgroup's terms lie in its own rows.
#' @noRd
pipeline_influence <- function(state, finish = compact_form) {
  whole <- population_influence(state, finish)
  if (length(state$populations) == 0L) {
    return(whole)
  }
  places <- cell_places(state)
  own <- function(j) {
    part <- state$populations[[j]]
    if (is.null(part$row_weights)) {
      unknown_form(whole$height, length(places[[j + 1L]]))
    } else {
      population_influence(part, finish)
    }
  }
  rows <- lapply(state$populations, function(part) {
    rows <- if (!is.null(part$row_weights)) part$plan$rows
    if (!identical(rows, seq_len(whole$height))) rows
  })
  place_forms(
    c(list(whole), with_progress(seq_along(rows), own, "Subgroups' errors")),
    places,
    c(list(NULL), rows)
  )
}

#' @inheritParams pipeline_influence
#' @return As `population_cells()`.
#' @noRd
describe_cells <- function(state) {
  if (length(state$populations) == 0L) {
    return(population_cells(state))
  }
  cells <- lapply(c(list(state), state$populations), population_cells)
  vec_slice(bind_rows(cells), cell_order(state))
}
