# Stretches of a numeric covariate where the target has rows and the source has
# none: beyond either end of the source, or in a hole between its values.

#' The stretches that chance does not explain
#'
#' If the weights were right, the target rows between two neighbouring source
#' values would number about as many as a geometric variable whose mean is set
#' by the weights nearby. A stretch is reported when its count is too improbable
#' for the number of stretches searched.
#' @param running From `cumulate()`, with `weighted` and `target` shares and
#'   counts of `sources` and `targets`.
#' @param sizes From `information_sizes()`.
#' @param covariates Number of covariates searched.
#' @return A data frame of `from`, `to` and the target's `share` between them.
#' @noRd
empty_stretches <- function(running, sizes, covariates) {
  at <- which(diff(c(0, running$sources)) > 0)
  between <- function(total) {
    c(c(0, total)[at], total[length(total)]) - c(0, total[at])
  }
  share <- between(running$target)
  count <- pmin(between(running$targets), share * sizes$target_rows)
  expected <- sizes$target_rows * nearby_weight(running, at)
  surprise <- count * log1p(1 / expected) * sizes$independence
  searched <- c(2, rep(length(at), length(at) - 1L), 2) * covariates
  edges <- c(-Inf, running$value[at], Inf)
  found <- which(
    surprise > log(searched / overlap_rules$gap_chance) &
      share > overlap_rules$gap_share &
      is_wide(running, at)
  )
  new_frame(list(
    from = edges[found],
    to = edges[found + 1L],
    share = share[found]
  ))
}

# A target that is rounded has heaps between neighbouring source values. A
# stretch counts only if it is wider than that rounding, and not trivial.
is_wide <- function(running, at) {
  source <- running$value[at]
  target <- running$value[diff(c(0, running$targets)) > 0]
  rounding <- if (length(target) > 1L) stats::median(diff(target)) else 0
  widths <- c(
    2 * (source[1L] - target[1L]),
    diff(source),
    2 * (target[length(target)] - source[length(source)])
  )
  widths > max(rounding * 1.001, diff(range(source)) / 200)
}

# For a tail, the mean weight of about the five outermost source rows. For a
# hole, the mean weight of the source's values, three on each side, so that a
# source rounded more coarsely than the target shows no holes.
nearby_weight <- function(running, at) {
  weight <- c(0, running$weighted[at])
  rows <- c(0, running$sources[at])
  last <- length(weight)
  inner <- seq_len(last - 2L) + 1L
  low <- pmax(inner - 3L, 1L)
  high <- pmin(inner + 3L, last)
  first <- min(which(rows >= 5), last)
  final <- max(which(rows[last] - rows >= 5), 1L)
  local <- c(
    weight[first] / rows[first],
    (weight[high] - weight[low]) / (high - low),
    (weight[last] - weight[final]) / (rows[last] - rows[final])
  )
  # A few small weights side by side are common by chance.
  pmax(local, 1 / rows[last])
}

#' Where the target lies so far outside the source that one row is enough
#' @inheritParams empty_stretches
#' @noRd
remote_stretches <- function(running) {
  ends <- range(running$value[diff(c(0, running$sources)) > 0])
  reach <- ends + c(-1, 1) * overlap_rules$remote * diff(ends)
  remote <- range(running$value) * c(-1, 1) > reach * c(-1, 1)
  mass <- diff(c(0, running$target))
  share <- c(
    sum(mass[running$value < ends[1L]]),
    sum(mass[running$value > ends[2L]])
  )
  stretches <- list(
    from = c(-Inf, ends[2L]),
    to = c(ends[1L], Inf),
    share = share
  )
  slice_frame(stretches, which(remote))
}

#' @param x The covariate, by row.
#' @param name String.
#' @param stretch One row from `empty_stretches()`.
#' @return A gap, as in `settle_support()`, with the target's `share` in it.
#' @noRd
stretch_gap <- function(x, name, stretch) {
  shown <- function(value) {
    if (inherits(x, c("Date", "POSIXct"))) {
      format(x[1L] + (value - as.double(x[1L])))
    } else {
      as.character(signif(value, 4L))
    }
  }
  where <- if (is.infinite(stretch$from)) {
    paste("below", shown(stretch$to))
  } else if (is.infinite(stretch$to)) {
    paste("above", shown(stretch$from))
  } else {
    paste("between", shown(stretch$from), "and", shown(stretch$to))
  }
  values <- as.double(x)
  list(
    rows = which(values > stretch$from & values < stretch$to),
    cause = paste("no source row has", name, where),
    share = stretch$share
  )
}
