# Differences between estimates that come from the same rows.

#' @param inferred From `infer()`.
#' @param positions Integer: the cells to take.
#' @param cells Its cells.
#' @return A list of those `cells`, with their `influence` and `draws`.
#' @noRd
pick_cells <- function(inferred, positions, cells = inferred$cells) {
  pick <- function(x) if (!is.null(x)) x[, positions, drop = FALSE]
  list(
    cells = slice_frame(cells, positions),
    influence = pick(inferred$influence),
    draws = pick(inferred$draws)
  )
}

#' @param first,second From `pick_cells()`.
#' @param sample A sample.
#' @return The cells of the first less the second, with their errors.
#' @noRd
subtract_estimates <- function(first, second, sample) {
  cells <- unclass(first$cells)
  cells$raw <- shown_estimates(cells) - shown_estimates(second$cells)
  cells$lowest[] <- -Inf
  cells$highest[] <- Inf
  cells$trials[] <- 0
  class(cells) <- "data.frame"
  if (is.null(first$influence)) {
    return(cells)
  }
  add_errors(
    cells,
    first$influence - second$influence,
    if (!is.null(first$draws)) first$draws - second$draws,
    sample
  )$cells
}
