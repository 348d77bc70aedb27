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

#' Bind a matrix of the whole's to one of each subgroup's
#' @param state From `fit_nuisances()`.
#' @param compute A function of a state, giving a matrix with a column a cell.
#' @param by_row Flag: whether its rows are the study's.
#' @noRd
across_subgroups <- function(state, compute, by_row = FALSE) {
  whole <- compute(state)
  if (length(state$populations) == 0L) {
    return(whole)
  }
  place <- order(cell_order(state))
  result <- matrix(0, nrow(whole), length(place))
  filled <- ncol(whole)
  result[, place[seq_len(filled)]] <- whole
  for (part in state$populations) {
    columns <- place[filled + seq_along(estimate_cells(part$plan)$id)]
    filled <- filled + length(columns)
    if (is.null(part$row_weights)) {
      result[, columns] <- NA
    } else {
      result[if (by_row) part$plan$rows else TRUE, columns] <- compute(part)
    }
  }
  result
}

#' @param state From `fit_nuisances()`.
#' @return The estimates: a matrix, analyses by cells.
#' @noRd
pipeline_values <- function(state) across_subgroups(state, population_values)

#' @param state From `fit_nuisances()`, for the point estimate.
#' @return A matrix, rows by cells.
#' @noRd
pipeline_influence <- function(state) {
  across_subgroups(state, population_influence, by_row = TRUE)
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
