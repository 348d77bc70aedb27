# Differences between the subgroups of one result.

#' @param x A `transport_performance` with subgroups.
#' @param reference String: the subgroup that is subtracted from the others.
#' @param level Number.
#' @return A list: the other subgroups' `cells`, and a `table` of their gaps as
#'   from `cell_estimates()`.
#' @noRd
subgroup_gaps <- function(x, reference, level) {
  cells <- x$cells
  key <- paste(
    cells$metric,
    cells$threshold,
    threshold_labels(cells),
    cells$estimator
  )
  base <- which(cells$subgroup == reference)
  others <- which(!cells$subgroup %in% c("overall", reference))
  base <- base[match(key[others], key[base])]
  table <- cell_estimates(cells, level)
  gaps <- subtract_intervals(
    vec_slice(table, others),
    vec_slice(table, base),
    x$vcov[cbind(others, base)]
  )
  cells <- vec_slice(cells, others)
  cells$subgroup <- paste(cells$subgroup, "-", reference)
  list(cells = cells, table = gaps)
}

#' A difference's interval from those of its two sides
#'
#' Each side keeps its own skew, as a rate near 1 needs to. For two proportions
#' with equal weights this is Newcombe's interval.
#' @param first,second From `cell_estimates()`.
#' @param covariance Double, by row of those.
#' @noRd
subtract_intervals <- function(first, second, covariance) {
  correlation <- covariance / pmax(first$std.error * second$std.error, 1e-300)
  join <- function(x, y) sqrt(pmax(x^2 + y^2 - 2 * correlation * x * y, 0))
  below <- function(x) x$estimate - x$conf.low
  above <- function(x) x$conf.high - x$estimate
  gap <- first$estimate - second$estimate
  new_frame(list(
    estimate = gap,
    std.error = join(first$std.error, second$std.error),
    conf.low = gap - join(below(first), above(second)),
    conf.high = gap + join(above(first), below(second))
  ))
}

# Those that have estimates come first.
subgroup_names <- function(x) {
  subgroup <- x$cells$subgroup
  without(
    distinct(c(subgroup[!is.na(x$cells$raw)], subgroup)),
    c("overall", NA)
  )
}
