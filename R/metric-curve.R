# Each point of a curve is a metric whose threshold is its position.

#' @param cases From `evaluation_cases()`.
#' @param at Double: false positive rates, or `NULL`.
#' @return A list: the `metrics`, and the positions `at` which to take them.
#' @noRd
roc_points <- function(cases, at) {
  group <- match(cases$rank, sort(unique(cases$rank), decreasing = TRUE))
  steps <- remember_last(function(one, event) {
    running <- function(mass) c(0, cumsum(rowsum(mass, group))) / sum(mass)
    list(false = running(one - event), true = running(event))
  })
  prepare <- function(cases) {
    roc_statistic(cases$threshold, group, steps, cases)
  }
  list(
    metrics = list(new_metric(
      "sensitivity",
      "Sensitivity",
      prepare,
      c(0, 1),
      thresholded = TRUE,
      contrasts = TRUE
    )),
    at = at %||% c(0.005, 0.01, seq(0.02, 0.98, by = 0.02), 0.99)
  )
}

# Where the false positive rate first reaches `rate`, breaking ties at random.
roc_crossing <- function(steps, rate) {
  last <- match(TRUE, steps$false[-1L] >= rate)
  along <- function(x) x[last + 1L] - x[last]
  part <- (rate - steps$false[last]) / along(steps$false)
  list(
    last = last,
    part = part,
    true = steps$true[last] + part * along(steps$true)
  )
}

#' Sensitivity at a fixed false positive rate
#'
#' The threshold is then estimated too. Its error counts in proportion to the
#' curve's slope, taken over a window because the curve is a staircase.
#' @param rate Number.
#' @param group Integer, by row: the rank of its prediction, highest first.
#' @param steps A function of the masses, giving the running rates by group.
#' @param cases From `evaluation_cases()`.
#' @noRd
roc_statistic <- function(rate, group, steps, cases) {
  crossing <- function(masses, rate) {
    roc_crossing(steps(masses$one, masses$event), rate)
  }
  slopes <- function(masses) {
    here <- crossing(masses, rate)
    window <- min(0.05, 0.8 * rate, 0.8 * (1 - rate))
    rise <- crossing(masses, rate + window)$true -
      crossing(masses, rate - window)$true
    positive <- (group < here$last) + here$part * (group == here$last)
    if_event <- (positive - here$true) / sum(masses$event)
    otherwise <- rise /
      (2 * window) *
      (rate - positive) /
      sum(masses$one - masses$event)
    list(one = otherwise, event = if_event - otherwise)
  }
  new_statistic(
    event_responses(cases),
    function(masses) crossing(masses, rate)$true,
    slopes,
    trials = list(cases$y == 1)
  )
}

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
  seen <- cases$kind$inner(cases$prediction)[cases$labelled]
  ends <- stats::quantile(seen, c(0.01, 0.99), names = FALSE)
  at <- at %||% unique(seq(ends[1L], ends[2L], length.out = 40L))
  grid <- link$linkfun(at)
  both <- c(score, grid)
  rows <- seq_along(score)
  knots <- if (length(unique(score)) >= 10L) c(0.05, 0.35, 0.65, 0.95)
  bends <- spline_bends(both, which(cases$labelled), knots)
  x <- regression_matrix(cbind(both, bends))
  regression <- calibration_regression(x[rows, , drop = FALSE], score, cases)
  prepare <- function(cases) {
    point <- match(cases$threshold, at)
    if (!any(at_least(seen, at[point])) || !any(at_most(seen, at[point]))) {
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
  top <- stats::quantile(cases$prediction[cases$labelled], 0.99, names = FALSE)
  list(
    metrics = list(metric_net_benefit(), metric_net_benefit("treat_all", TRUE)),
    at = at %||% (seq_len(40L) / 40 * project(top, c(1e-4, 0.95)))
  )
}
