# Cells: the estimates, and what is known of each before its error is.

#' @param state From `fit_population()`, for the point estimate.
#' @return A data frame with a row for each estimate: what it is, its `raw`
#'   value, its range (`lowest`, `highest`), its effective `trials` and whether
#'   it is a `proportion` (see `new_statistic()`), and the reasons for which it
#'   is `undefined` or its interval is `withheld`. `add_parts()` fills its
#'   `parts`.
#' @noRd
population_cells <- function(state) {
  cells <- estimate_cells(state$plan)
  metrics <- state$plan$metrics
  statistics <- state$statistics[names(metrics)]
  defined <- vapply(statistics, is.list, TRUE, USE.NAMES = FALSE)
  known <- replace(statistics, !defined, list(new_statistic(NULL, NULL, NULL)))
  each <- rep(seq_along(metrics), each = length(state$plan$estimators))
  field <- function(from, name, type) {
    vapply(from, .subset2, type, name, USE.NAMES = FALSE)[each]
  }
  ranges <- Map(\(own, metric) own$range %||% metric$range, known, metrics)
  size <- length(each)
  cells <- c(
    cells,
    list(
      metric = field(metrics, "name", ""),
      label = field(metrics, "label", ""),
      threshold = field(metrics, "threshold", 0),
      rule = field(metrics, "rule", ""),
      subgroup = field(metrics, "subgroup", ""),
      raw = drop(population_values(state)),
      lowest = field(ranges, 1L, 0),
      highest = field(ranges, 2L, 0),
      trials = rep.int(0, size),
      proportion = field(known, "proportion", TRUE),
      dimensions = field(known, "dimensions", 0L),
      skew = field(known, "skew", 0),
      undefined = field(replace(statistics, defined, NA_character_), 1L, ""),
      withheld = rep.int(NA_character_, size),
      std_error = rep.int(NA_real_, size),
      df = rep.int(NA_real_, size),
      parts = vector("list", size)
    )
  )
  for (name in distinct(cells$estimator[defined[each]])) {
    own <- cells$estimator == name & defined[each]
    found <- describe_estimator(name, state, metrics[defined], cells$raw[own])
    for (column in names(found)) {
      cells[[column]][own] <- found[[column]]
    }
  }
  cells$raw[!is.na(cells$undefined)] <- NA
  if (identical(names(state$plan$estimators), "labelled")) {
    reasons <- c("undefined", "withheld")
    cells[reasons] <- lapply(cells[reasons], label_words)
  }
  new_frame(cells, size)
}

#' @param name String: an estimator.
#' @inheritParams population_cells
#' @param metrics,raw The metrics that have a statistic, and their values.
#' @return A list of their cells' `trials`, `withheld` and `undefined`.
#' @noRd
describe_estimator <- function(name, state, metrics, raw) {
  side <- if (name == "naive") "equal" else "transport"
  weights <- weighted_by(state$weights[[side]]$values, state$row_weights)
  statistics <- state$statistics[names(metrics)]
  totals <- bin_totals(\(...) cpp_weight_sums(weights, ...))
  worth <- function(rows) {
    if (is.logical(rows)) {
      return(cpp_effective_size(if (isTRUE(rows)) weights else weights[rows]))
    }
    sums <- totals(rows)
    if (isTRUE(sums[2L] == 0)) 0 else sums[1L]^2 / sums[2L]
  }
  trials <- function(x) {
    if (is.null(x$trials)) 0 else min(vapply(x$trials, worth, 0))
  }
  scarce <- remember_last(\(x) too_little(state$plan, weights, x), 2L)
  list(
    trials = vapply(statistics, trials, 0),
    withheld = state$plan$withheld[[name]] %||%
      vapply(statistics, \(x) scarce(x$proportion), ""),
    undefined = unlist(Map(why_undefined, raw, name, metrics, statistics))
  )
}

why_undefined <- function(raw, estimator, metric, statistic) {
  if (estimator == "model_based" && is.finite(metric$ideal)) {
    "that estimator assumes perfect calibration"
  } else if (is.finite(raw)) {
    NA_character_
  } else {
    statistic$failure %||% "its denominator is not positive"
  }
}

# A variance that rests on a few rare events, or whose weight has collapsed onto
# a row or two, is far too small. A proportion's interval allows for the first.
too_little <- function(plan, weights, proportion) {
  study <- plan$study
  counts <- if (study$classed && !proportion) {
    outcome_counts(study$rows, plan$members)
  } else {
    0
  }
  fewer <- min(counts)
  if (fewer < min(5, sum(counts) / 5)) {
    sprintf(
      "it needs 5 %s in the source, which has %d",
      if (counts[1L] == fewer) "events" else "non-events",
      fewer
    )
  } else if (cpp_effective_size(weights) < 3) {
    "the weighted source is worth fewer than 3 rows"
  } else {
    NA_character_
  }
}

is_headline <- function(x) x$cells$estimator == x$cells$estimator[1L]
