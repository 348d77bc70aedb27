# Differences between estimates that come from the same rows.

#' @param inferred From `infer()`.
#' @param positions Integer: the cells to take.
#' @param cells Its cells.
#' @return A list of those `cells`, with their `error_sources()`.
#' @noRd
pick_cells <- function(inferred, positions, cells = inferred$cells) {
  pick <- function(x) if (!is.null(x)) x[, positions, drop = FALSE]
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
