# Comparing one covariate between the source, the weighted source and the
# target.

#' Each row's share of the three populations
#' @param sample A sample.
#' @param weights Double, by row.
#' @return A list of `source`, `weighted` and `target`, each summing to 1.
#' @noRd
population_shares <- function(sample, weights) {
  amount <- row_weights(sample)
  shares <- list(
    source = amount * sample$rows$in_source,
    weighted = amount * weights,
    target = amount * in_target(sample)
  )
  lapply(shares, function(share) share / sum(share))
}

is_indicator <- function(x) {
  is.numeric(x) && x[1L] %in% 0:1 && all(x == 0 | x == 1)
}

#' @param x A covariate, by row.
#' @param name String.
#' @param shares From `population_shares()`.
#' @return A list of columns: one row for a number, or one for each level.
#' @noRd
balance_rows <- function(x, name, shares) {
  is_date <- column_kind(x) == "date"
  if (is_category(x) || is_indicator(x)) {
    x <- factor(x)
    level <- levels(x)
    means <- lapply(shares, function(share) as.vector(rowsum(share, x)))
    spreads <- lapply(means, function(p) sqrt(pmax(p * (1 - p), 0)))
  } else {
    x <- if (inherits(x, "POSIXct")) as.double(x) / 86400 else as.double(x)
    level <- NA_character_
    moments <- lapply(shares, cpp_moments, x = x)
    means <- lapply(moments, `[`, 1L)
    spreads <- lapply(moments, `[`, 2L)
  }
  # One scale for both differences, so that only the means can change them.
  scale <- sqrt((spreads$source^2 + spreads$target^2) / 2)
  standardize <- function(mean) {
    ifelse(scale > 1e-7 * abs(mean), (mean - means$target) / scale, 0)
  }
  c(
    list(variable = rep(name, length(level)), level = level),
    list(is_date = rep(is_date, length(level))),
    means,
    stats::setNames(spreads, paste0(names(spreads), "_sd")),
    list(
      difference_before = standardize(means$source),
      difference_after = standardize(means$weighted)
    )
  )
}

#' @param frame The covariates.
#' @inheritParams balance_rows
#' @return A data frame. Dates are in days.
#' @noRd
balance_table <- function(frame, shares) {
  rows <- Map(balance_rows, frame, names(frame), list(shares))
  no_rows <- lapply(balance_rows(shares$source, "", shares), `[`, 0L)
  new_frame(do.call(Map, c(list(c, no_rows), unname(rows))))
}

#' @param balance From `balance_table()`.
#' @param column String: which difference.
#' @return Its row with the largest difference.
#' @noRd
worst_balance <- function(balance, column) {
  slice_frame(balance, which.max(abs(balance[[column]])))
}

#' A numeric covariate's distinct values, with running totals at each
#' @param x Double, by row.
#' @param totals A named list of doubles, by row.
#' @return A list of `value` (increasing) and the cumulative totals.
#' @noRd
cumulate <- function(x, totals) {
  order <- order(x)
  x <- x[order]
  last <- which(c(x[-1L] != x[-length(x)], TRUE))
  running <- lapply(totals, function(total) cumsum(total[order])[last])
  c(list(value = x[last]), running)
}

#' The Kolmogorov-Smirnov distance of the weighted source from the target
#'
#' It is taken midway between the values of whichever is rounded more coarsely,
#' so that rounding alone makes no difference.
#' @param running From `cumulate()`, with `weighted` and `target` shares.
#' @noRd
largest_distance <- function(running) {
  grids <- lapply(running[c("weighted", "target")], function(total) {
    running$value[diff(c(0, total)) > 0]
  })
  grid <- grids[[which.min(lengths(grids))]]
  steps <- diff(grid)
  half <- max(utils::head(steps, 1L) / 2, 1e-6 * abs(grid[1L]), 1e-60)
  cuts <- c(grid[1L] - half, grid + c(steps / 2, half))
  difference <- c(0, running$weighted - running$target)
  max(abs(difference[findInterval(cuts, running$value) + 1L]))
}
