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
  raw <- drop(population_values(state))
  size <- length(raw)
  text <- rep.int(NA_character_, size)
  number <- rep.int(NA_real_, size)
  cells <- c(
    cells,
    list(
      metric = text,
      label = text,
      threshold = number,
      rule = text,
      subgroup = text,
      raw = raw,
      lowest = number,
      highest = number,
      trials = rep.int(0, size),
      proportion = logical(size),
      dimensions = integer(size),
      skew = rep.int(0, size),
      undefined = text,
      withheld = text,
      std_error = number,
      df = number,
      parts = vector("list", size)
    )
  )
  for (id in names(state$plan$metrics)) {
    cells <- describe_metric(cells, state, id)
  }
  if (identical(names(state$plan$estimators), "labelled")) {
    reasons <- c("undefined", "withheld")
    cells[reasons] <- lapply(cells[reasons], label_words)
  }
  new_frame(cells, size)
}

# Fills in one metric's cells.
describe_metric <- function(cells, state, id) {
  metric <- state$plan$metrics[[id]]
  statistic <- state$statistics[[id]]
  own <- cells$id == id
  range <- (if (is.list(statistic)) statistic$range) %||% metric$range
  cells$metric[own] <- metric$name
  cells$label[own] <- metric$label
  cells$threshold[own] <- metric$threshold
  cells$rule[own] <- metric$rule
  cells$subgroup[own] <- metric$subgroup
  cells$lowest[own] <- range[1L]
  cells$highest[own] <- range[2L]
  if (is.character(statistic)) {
    cells$undefined[own] <- statistic
    return(cells)
  }
  cells$proportion[own] <- statistic$proportion
  cells$dimensions[own] <- statistic$dimensions
  cells$skew[own] <- statistic$skew
  for (i in which(own)) {
    estimator <- cells$estimator[i]
    side <- if (estimator == "naive") "equal" else "transport"
    weights <- state$row_weights * state$weights[[side]]$values
    sizes <- vapply(statistic$trials, \(x) cpp_effective_size(weights[x]), 0)
    cells$trials[i] <- if (length(sizes) > 0L) min(sizes) else 0
    cells$withheld[i] <- state$plan$withheld[[estimator]] %||%
      too_little(state$plan, weights, statistic$proportion)
    cells$undefined[i] <- why_undefined(
      cells$raw[i],
      estimator,
      metric,
      statistic
    )
  }
  cells$raw[!is.na(cells$undefined)] <- NA
  cells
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
  y <- if (study$classed && !proportion) {
    source_outcomes(study$rows, plan$members)
  }
  fewer <- min(sum(y), length(y) - sum(y))
  if (fewer < min(5, length(y) / 5)) {
    sprintf(
      "it needs 5 %s in the source, which has %d",
      if (sum(y) == fewer) "events" else "non-events",
      fewer
    )
  } else if (cpp_effective_size(weights) < 3) {
    "the weighted source is worth fewer than 3 rows"
  } else {
    NA_character_
  }
}

is_headline <- function(x) x$cells$estimator == x$cells$estimator[1L]
