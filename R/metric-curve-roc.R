# The ROC curve, and the precision-recall curve that is read from it.

#' @param cases From `evaluation_cases()`.
#' @param at Double: false positive rates, or `NULL`.
#' @return A list: the `metrics`, and the positions `at` which to take them.
#' @noRd
roc_points <- function(cases, at) {
  group <- rank_groups(cases)
  steps <- roc_steps(group)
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

roc_steps <- function(group) {
  remember_last(function(one, event) {
    running <- function(mass) c(0, cumsum(rowsum(mass, group))) / sum(mass)
    list(false = running(one - event), true = running(event))
  })
}

#' The PPV at each sensitivity
#' @inheritParams roc_points
#' @noRd
precision_points <- function(cases, at) {
  group <- rank_groups(cases)
  steps <- roc_steps(group)
  prepare <- function(cases) {
    recall <- cases$threshold
    parts <- list(
      rate = with_classes_swapped(roc_statistic(recall, group, steps, cases)),
      odds = ratio_statistic(
        event_moment(0, 1 / recall, cases),
        event_moment(1, 0, cases)
      )
    )
    combine_statistics(
      parts,
      function(rate, odds) 1 / (1 + rate * odds),
      function(rate, odds) {
        lapply(list(rate = -odds, odds = -rate), `/`, (1 + rate * odds)^2)
      },
      # Its rows are the true alerts at least.
      trials = list(
        cases$y == 1 &
          group <= stats::quantile(group[cases$y == 1], recall, type = 1L)
      ),
      proportion = FALSE
    )
  }
  list(
    metrics = list(new_metric(
      "ppv",
      "PPV",
      prepare,
      c(0, 1),
      thresholded = TRUE,
      contrasts = TRUE
    )),
    at = at %||% seq(0.04, 0.98, by = 0.02)
  )
}

# The same statistic, with the non-events as its events.
with_classes_swapped <- function(statistic) {
  swap <- function(masses) {
    list(one = masses$one, event = masses$one - masses$event)
  }
  new_statistic(
    statistic$responses,
    function(masses) statistic$value(swap(masses)),
    function(masses) {
      slopes <- statistic$slopes(swap(masses))
      list(one = slopes$one + slopes$event, event = -slopes$event)
    }
  )
}
