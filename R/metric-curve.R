# Each point of a curve is a metric whose threshold is its position.

#' The mean outcome at each prediction, by a natural spline
#' @inheritParams roc_points
#' @noRd
calibration_points <- function(cases, at) {
  score <- calibration_score(cases)
  if (is.character(score) || length(unique(score)) < 3L) {
    refuse("prediction", c(
      "A calibration curve needs three or more different predictions.",
      i = "Use {.fn transport_performance} with {.arg by} for each risk group."
    ))
  }
  link <- cases$kind$link
  seen <- cases$kind$inner(cases$prediction)[cases$source]
  range <- cpp_extremes(seen)
  ends <- stats::quantile(seen, c(0.01, 0.99), names = FALSE)
  at <- at %||% unique(seq(ends[1L], ends[2L], length.out = 40L))
  grid <- link$linkfun(at)
  rows <- seq_along(score)
  x <- calibration_basis(c(score, grid), cases)
  regression <- calibration_regression(
    columns_design(x[rows, , drop = FALSE]),
    score,
    cases
  )
  prepare <- function(cases) {
    point <- match(cases$threshold, at)
    if (!any(at_least(range, at[point])) || !any(at_most(range, at[point]))) {
      return("it lies beyond the source's predictions")
    }
    statistic <- regression(x[length(rows) + point, ], grid[point])

    combine_statistics(
      list(x = statistic),
      function(x) link$linkinv(x),
      function(x) list(x = link$mu.eta(x)),
      range = cases$kind$range,
      failure = statistic$failure
    )
  }
  list(
    metrics = list(new_metric(
      "observed",
      "Observed",
      prepare,
      thresholded = TRUE,
      contrasts = TRUE
    )),
    at = at
  )
}

#' Net benefit of the model, and of treating everyone
#' @inheritParams roc_points
#' @noRd
decision_points <- function(cases, at) {
  top <- stats::quantile(cases$prediction[cases$source], 0.99, names = FALSE)
  list(
    metrics = list(metric_net_benefit(), metric_net_benefit("treat_all", TRUE)),
    at = at %||% (seq_len(40L) / 40 * project(top, c(1e-4, 0.95)))
  )
}

#' The mean outcome in a group of predictions, whose number is its threshold
#' @param edges Double: the groups' upper ends, but for the last.
#' @noRd
metric_group_mean <- function(edges) {
  prepare <- function(cases) {
    group <- shared_by_metrics(cases, "groups", {
      bin <- findInterval(cases$prediction, edges, left.open = TRUE) + 1L
      bin_basis(bin, length(edges) + 1L)
    })
    inside <- in_basis(
      as.double(seq_len(group$width) == cases$threshold),
      group
    )
    outcome <- outcome_moment(cases)
    coefficients <- lapply(outcome$slopes(NULL), \(k) {
      if (length(k) == 1L) k * inside else k * by_row(inside)
    })
    ratio_statistic(
      new_moment(coefficients, outcome$responses),
      new_moment(list(one = inside)),
      range = cases$kind$range,
      trials = if (cases$kind$events) list(binned_rows(inside, inside, cases))
    )
  }
  new_metric("observed", "Observed", prepare, thresholded = TRUE)
}
