#' A t interval, on the scale on which the estimate has no bounds
#'
#' That is the log of the distance from a single bound, or the logit between
#' two. An estimate at or past a bound uses its own scale, cut to the range.
#' @param estimate,std_error,df Numbers.
#' @param range Double: the lowest and highest possible value.
#' @param level Number.
#' @return Double: the two limits.
#' @noRd
t_interval <- function(estimate, std_error, df, level, range = c(-Inf, Inf)) {
  reach <- c(-1, 1) * stats::qt((1 + level) / 2, df) * std_error
  if (anyNA(c(estimate, reach))) {
    return(c(NA_real_, NA_real_))
  }
  if (estimate <= range[1L] || estimate >= range[2L]) {
    return(project(project(estimate, range) + reach, range))
  }
  scale <- range_scale(range)
  scale$inverse(scale$link(estimate) + reach * scale$slope(estimate))
}

#' The scale on which a range has no bounds
#' @inheritParams t_interval
#' @return A list of rising functions: the `link`, its `slope` and `inverse`.
#' @noRd
range_scale <- function(range) {
  low <- range[1L]
  high <- range[2L]
  if (all(is.infinite(range))) {
    return(list(link = identity, slope = function(x) 1, inverse = identity))
  }
  distance <- function(x) if (is.finite(x)) log(max(x, 0)) else 0
  list(
    link = function(x) distance(x - low) - distance(high - x),
    slope = function(x) 1 / (x - low) + 1 / (high - x),
    inverse = if (is.infinite(high)) {
      function(x) low + exp(x)
    } else if (is.infinite(low)) {
      function(x) high - exp(-x)
    } else {
      function(x) low + (high - low) * stats::plogis(x)
    }
  )
}

#' @param cells Cells.
#' @return A list: each one's `value` on that scale, and the `slope` there.
#' @noRd
unbounded <- function(cells) {
  each <- function(raw, lowest, highest) {
    scale <- range_scale(c(lowest, highest))
    if (is.na(raw)) c(NA, NA) else c(scale$link(raw), scale$slope(raw))
  }
  both <- mapply(each, cells$raw, cells$lowest, cells$highest)
  list(value = both[1L, ], slope = both[2L, ])
}

shown_estimates <- function(cells) {
  cells <- unclass(cells)
  pmin.int(pmax.int(cells$raw, cells$lowest), cells$highest)
}

limit_names <- function(level) {
  paste(
    format(
      100 * c(1 - level, 1 + level) / 2,
      trim = TRUE,
      digits = 3L,
      scientific = FALSE,
      decimal.mark = "."
    ),
    "%"
  )
}

at_bound <- function(estimate, std_error, lowest, highest) {
  distance <- pmin.int(abs(estimate - lowest), abs(estimate - highest))
  (distance < 1e-9 & std_error < 1e-9 & is.finite(highest)) %in% TRUE
}

#' Estimates and intervals within their ranges
#' @param cells From `describe_cells()`, with `std_error` and `df`.
#' @param level Number.
#' @return A data frame of `estimate`, `std.error`, `conf.low` and `conf.high`.
#' @noRd
cell_estimates <- function(cells, level) {
  frame <- cells
  cells <- unclass(cells)
  limits <- matrix(NA_real_, 2L, length(cells$raw))
  for (i in seq_along(cells$raw)[!is.na(cells$std_error)]) {
    limits[, i] <- cell_interval(unclass(vec_slice(frame, i)), level)
  }
  for (i in seq_along(cells$parts)[lengths(cells$parts) > 0L]) {
    limits[, i] <- interval_from_parts(vec_slice(frame, i), level) %||%
      limits[, i]
  }
  new_frame(list(
    estimate = shown_estimates(cells),
    std.error = cells$std_error,
    conf.low = limits[1L, ],
    conf.high = limits[2L, ]
  ))
}

cell_interval <- function(cell, level) {
  if (isTRUE(cell$dimensions > 0L)) {
    return(distance_interval(cell, level))
  }
  range <- c(cell$lowest, cell$highest)
  limits <- t_interval(cell$raw, cell$std_error, cell$df, level, range)
  limits[2L] <- skewed_limit(cell$raw, limits[2L], cell$skew)
  if (cell$trials == 0 || !identical(range, c(0, 1))) {
    return(limits)
  }
  perfect <- at_bound(cell$raw, cell$std_error, 0, 1)
  if (is.null(cell$proportion)) {
    return(if (perfect) saved_edge_interval(cell, level) else limits)
  }
  if (cell$proportion) {
    return(score_interval(cell, cell$df, level))
  }
  # Near a bound the t interval can span the range. Nothing from 0 to 1 varies
  # more than a proportion does, so that interval sets a limit.
  widest <- widest_interval(cell, level)
  if (perfect) widest else project(limits, widest)
}

#' Move a loss's upper limit out, to allow for the errors that were not seen
#'
#' A sample that missed the rare large errors has too low an estimate, and too
#' low a standard error by more still. The term added, on the log scale, is the
#' one that the skewness of such a mean calls for, and it fades with the size.
#' @param estimate,limit Numbers.
#' @param skew As in `new_statistic()`; `NULL` in a result that predates it.
#' @noRd
skewed_limit <- function(estimate, limit, skew) {
  if (!isTRUE(skew > 0 && estimate > 0)) {
    return(limit)
  }
  reach <- log(limit / estimate)
  limit * exp(reach * min(skew * reach, 0.5))
}

# A saved result that has no `proportion` keeps the Clopper-Pearson interval
# that it showed.
saved_edge_interval <- function(cell, level) {
  reach <- ((1 - level) / 2)^(1 / cell$trials)
  if (cell$raw > 0.5) c(reach, 1) else c(0, 1 - reach)
}

# For cells that are differences.
two_sided_p <- function(cells) {
  2 * stats::pt(-abs(cells$raw / cells$std_error), cells$df)
}

#' The interval of a distance, which noise alone keeps above 0
#'
#' In standard errors, its square is about a non-central chi-squared. The lower
#' limit comes from that, so it is 0 where noise explains the distance.
#' @param cell A list with `raw`, `std_error`, `df` and `dimensions`.
#' @param level Number.
#' @noRd
distance_interval <- function(cell, level) {
  limits <- t_interval(cell$raw, cell$std_error, cell$df, level)
  size <- cell$raw / cell$std_error
  excess <- function(truth) {
    stats::pchisq(size^2, cell$dimensions, truth^2) - (1 + level) / 2
  }
  if (size < 30) {
    lowest <- if (excess(0) > 0) {
      stats::uniroot(excess, c(0, size), tol = 1e-9)$root
    } else {
      0
    }
    limits[1L] <- min(limits[1L], lowest * cell$std_error)
  }
  pmax(limits, 0)
}
