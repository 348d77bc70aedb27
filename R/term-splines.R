# Natural splines with knots at the source's quantiles.

is_continuous <- function(x, source) {
  varied <- \(rows) vctrs::vec_unique_count(.subset(x, rows)) >= 10L
  !is_category(x) && (varied(utils::head(source, 100L)) || varied(source))
}

#' As many knots, up to 7, as leave 20 source rows a coefficient
#'
#' A loss has dips and steep ends that 4 knots follow poorly. About 24 added
#' columns in all keep a million rows within memory.
#' @param rows Number of source rows.
#' @param columns Number of linear terms.
#' @param curves Number of variables that get a spline.
#' @return The quantiles at which to put knots; none for straight lines.
#' @noRd
spline_knots <- function(rows, columns, curves) {
  curves <- max(curves, 1L)
  bends <- floor(min(5, (rows / 20 - columns) / curves, max(1, 24 / curves)))
  if (bends >= 1) {
    outer <- c(0.1, 0.05, 0.05, 0.025, 0.025)[bends]
    seq(outer, 1 - outer, length.out = bends + 2)
  }
}

#' The non-linear columns of a natural cubic spline
#'
#' `splines::ns()` mixes the linear term into every column, and the design has
#' that term already.
#' @param x Double, by row.
#' @param source Integer: the source's rows.
#' @param quantiles Where in the source the knots lie.
#' @return A matrix with two columns fewer than there are distinct knots.
#' @noRd
spline_bends <- function(x, source, quantiles) {
  knots <- unique(stats::quantile(x[source], quantiles, names = FALSE))
  if (length(knots) >= 3L) cpp_spline_bends(x, knots)
}

# The same span, by columns that are uncorrelated in the first `rows`. A
# spline's own are so alike that a penalised fit would converge slowly.
uncorrelated <- function(columns, rows) {
  axes <- stats::prcomp(columns[seq_len(rows), , drop = FALSE], tol = 1e-7)
  columns %*% axes$rotation
}
