# The ROC curve, and the precision-recall curve that is read from it.

roc_points <- function(cases, at) {
  at <- at %||% c(0.005, 0.01, seq(0.02, 0.98, by = 0.02), 0.99)
  point <- roc_statistics(at, rank_groups(cases), cases)
  prepare <- function(cases) point(cases$threshold)
  list(
    metrics = list(curve_metric("sensitivity", "Sensitivity", prepare)),
    at = at
  )
}

curve_metric <- function(name, label, prepare) {
  new_metric(
    name,
    label,
    prepare,
    c(0, 1),
    thresholded = TRUE,
    contrasts = TRUE
  )
}

#' Sensitivity at fixed false positive rates
#'
#' The threshold is then estimated too. Its error counts in proportion to the
#' curve's slope, taken over a window because the curve is a staircase.
#' @param rates Double.
#' @param group From `rank_groups()`.
#' @param cases From `evaluation_cases()`.
#' @param swapped Flag: whether to take the non-events as the events.
#' @return A function of one of those rates, giving a statistic.
#' @noRd
roc_statistics <- function(rates, group, cases, swapped = FALSE) {
  traced <- remember_last(count = 3L, function(one, event) {
    trace_roc(rates, group, one, if (swapped) one - event else event)
  })
  function(rate) {
    j <- match(rate, rates)
    slopes <- function(masses) {
      x <- traced(masses$one, masses$event)
      positive <- (x$edges < x$last[j]) + x$part[j] * (x$edges == x$last[j])
      sides <- list(
        in_basis((positive - x$true[j]) / x$events, x$basis),
        in_basis(x$slope[j] * (rate - positive) / x$others, x$basis)
      )[if (swapped) 2:1 else 1:2]
      list(one = sides[[2L]], event = sides[[1L]] - sides[[2L]])
    }
    new_statistic(
      event_responses(cases),
      function(masses) traced(masses$one, masses$event)$true[j],
      slopes,
      trials = list(binned_rows(1, 0, cases))
    )
  }
}

#' @inheritParams roc_statistics
#' @param one,event Masses.
#' @return As `roc_crossings()`, with the curve's `slope` at each rate; the
#'   total mass of `events` and `others`; and a `basis` of bins that start at
#'   `edges`.
#' @noRd
trace_roc <- function(rates, group, one, event) {
  running <- function(mass) c(0, cumsum(cpp_sum_by(mass, group, max(group))))
  totals <- list(events = sum(event), others = sum(one) - sum(event))
  window <- pmin(0.05, 0.8 * rates, 0.8 * (1 - rates))
  found <- roc_crossings(
    running(one - event) / totals$others,
    running(event) / totals$events,
    c(rates, rates + window, rates - window)
  )
  true <- matrix(found$true, ncol = 3L)
  last <- found$last[seq_along(rates)]
  edges <- sort(unique(c(1L, last, last + 1L)))
  c(
    found,
    totals,
    list(
      slope = (true[, 2L] - true[, 3L]) / (2 * window),
      edges = edges,
      basis = bin_basis(
        findInterval(seq_len(max(group)), edges)[group],
        length(edges)
      )
    )
  )
}

#' Where the false positive rate first reaches each rate
#' @param false,true Double: both rates, from 0 and then after each group.
#' @return A list of the `last` group that is positive, the `part` of it that
#'   is, with ties broken at random, and the `true` positive rate.
#' @noRd
roc_crossings <- function(false, true, rates) {
  last <- if (anyNA(false)) {
    rep(NA_integer_, length(rates))
  } else {
    findInterval(rates, cummax(false), left.open = TRUE)
  }
  along <- function(x) x[last + 1L] - x[last]
  part <- (rates - false[last]) / along(false)
  list(last = last, part = part, true = true[last] + part * along(true))
}

#' The PPV at each sensitivity
#' @inheritParams calibration_points
#' @noRd
precision_points <- function(cases, at) {
  at <- at %||% seq(0.04, 0.98, by = 0.02)
  group <- rank_groups(cases)
  rate <- roc_statistics(at, group, cases, swapped = TRUE)
  reached <- stats::quantile(group[cases$y == 1], at, names = FALSE, type = 1L)
  edges <- sort(unique(reached))
  basis <- bin_basis(
    findInterval(seq_len(max(group)), edges, left.open = TRUE)[group] + 1L,
    length(edges) + 1L
  )
  prepare <- function(cases) {
    recall <- cases$threshold
    odds <- ratio_statistic(
      event_moment(0, 1 / recall, cases),
      event_moment(1, 0, cases)
    )
    alert <- c(edges, Inf) <= reached[match(recall, at)]
    combine_statistics(
      list(rate = rate(recall), odds = odds),
      function(rate, odds) 1 / (1 + rate * odds),
      function(rate, odds) {
        lapply(list(rate = -odds, odds = -rate), `/`, (1 + rate * odds)^2)
      },
      # Its rows are the true alerts at least.
      trials = list(binned_rows(in_basis(as.double(alert), basis), 0, cases)),
      proportion = FALSE
    )
  }
  list(metrics = list(curve_metric("ppv", "PPV", prepare)), at = at)
}
