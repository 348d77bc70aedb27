# Differences between estimates that come from the same rows.

#' @param inferred From `infer()`.
#' @param positions Integer: the cells to take.
#' @param cells Its cells.
#' @return A list of those `cells`, with their `error_sources()`.
#' @noRd
pick_cells <- function(inferred, positions, cells = inferred$cells) {
  pick <- function(x) pick_columns(x, positions)
  list(
    cells = vec_slice(cells, positions),
    influence = pick(inferred$influence),
    draws = pick(inferred$draws),
    refits = pick(inferred$refits)
  )
}

#' @param first,second From `pick_cells()`.
#' @param study A study.
#' @return The cells of the first less the second, with their errors.
#' @noRd
subtract_estimates <- function(first, second, study) {
  cells <- unclass(first$cells)
  cells$raw <- shown_estimates(cells) - shown_estimates(second$cells)
  cells$lowest[] <- -Inf
  cells$highest[] <- Inf
  cells$trials[] <- 0
  cells$dimensions <- if (!is.null(cells$dimensions)) 0L * cells$dimensions
  cells$skew <- if (!is.null(cells$skew)) 0 * cells$skew
  class(cells) <- "data.frame"
  if (is.null(first$influence)) {
    return(cells)
  }
  # A model that is not refitted has no `refits`.
  difference <- function(name) {
    if (!is.null(first[[name]] %||% second[[name]])) {
      (first[[name]] %||% 0) - (second[[name]] %||% 0)
    }
  }
  names <- stats::setNames(nm = c("influence", "draws", "refits"))
  add_errors(cells, lapply(names, difference), study)$cells
}

#' @inheritParams pick_cells
#' @param study A study.
#' @return The headline's cells less the naive ones, if it has both.
#' @noRd
naive_differences <- function(inferred, study, cells = inferred$cells) {
  naive <- which(cells$estimator == "naive")
  if (length(naive) == 0L || naive[1L] == 1L) {
    return(NULL)
  }
  differences <- subtract_estimates(
    pick_cells(inferred, which(cells$estimator == cells$estimator[1L]), cells),
    pick_cells(inferred, naive, cells),
    study
  )
  differences$estimator <- "difference"
  differences
}

check_same_rows <- function(results, what) {
  keys <- lapply(results, function(x) row_keys(x$weighting$study$rows))
  if (length(unique(keys)) > 1L) {
    refuse("rows", c(
      "Different rows were left out for each {what}.",
      i = "Leave them out of the tables first."
    ))
  }
}
