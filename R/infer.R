# From a state to estimates with their uncertainty.

#' @param state From `fit_nuisances()`, for the point estimate.
#' @param validation One model's, from `validate()`; empty for a fixed model.
#' @param settings A list with `inference`, `replicates`, and perhaps the
#'   bootstrap's `seed`.
#' @return A list: `cells` (see `describe_cells()`) with `std_error` and `df`;
#'   the `differences` of the headline from the naive estimates, in that form;
#'   `vcov`; each cell's `influence`; the bootstrap's `draws`; and `notes` on
#'   whatever is withheld.
#' @noRd
infer <- function(state, validation, settings) {
  state$plan$withheld <- c(
    state$plan$withheld,
    own_fit_withheld(validation, settings$inference)
  )
  cells <- describe_cells(state)
  if (identical(validation$scheme, "optimism")) {
    cells <- add_optimism(cells, state$plan, validation$refit, settings)
  }
  result <- list(
    cells = cells,
    vcov = matrix(NA_real_, height(cells), height(cells))
  )
  if (settings$inference != "none") {
    result$influence <- pipeline_influence(state)
    result$draws <- if (settings$inference == "bootstrap") {
      bootstrap(state$plan, validation$refit, settings)
    }
    result[c("cells", "vcov")] <- add_errors(
      cells,
      result$influence,
      result$draws,
      state$plan$sample
    )
    if (is.null(result$draws)) {
      result$cells <- add_parts(result$cells, state)
    }
  }
  result$sampling_cost <- sampling_cost(
    result$influence %||% pipeline_influence(state),
    state$plan$sample
  )
  chosen <- names(state$plan$estimators)
  if (any(chosen[-1L] == "naive")) {
    result$differences <- subtract_estimates(
      pick_cells(result, which(cells$estimator == chosen[1L]), cells),
      pick_cells(result, which(cells$estimator == "naive"), cells),
      state$plan$sample
    )
    result$differences$estimator <- "difference"
  }
  notes <- report_cells(result, settings$inference, state$plan$withheld)
  c(result, list(notes = notes))
}

#' @param state From `fit_nuisances()`, for the point estimate.
#' @return A data frame with a row for each estimate: what it is, its `raw`
#'   value, its range (`lowest`, `highest`), the effective `trials` behind a
#'   proportion, and the reasons for which it is `undefined` or its interval is
#'   `withheld`. `add_parts()` fills its `parts`.
#' @noRd
describe_cells <- function(state) {
  cells <- estimate_cells(state$plan)
  raw <- drop(pipeline_values(state))
  size <- length(raw)
  text <- rep.int(NA_character_, size)
  number <- rep.int(NA_real_, size)
  cells <- c(
    cells,
    list(
      metric = text,
      label = text,
      threshold = number,
      subgroup = text,
      raw = raw,
      lowest = number,
      highest = number,
      trials = rep.int(0, size),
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
  new_frame(cells, size)
}

# Fills in one metric's cells.
describe_metric <- function(cells, state, id) {
  metric <- state$plan$metrics[[id]]
  statistic <- state$statistics[[id]]
  if (is.character(statistic)) {
    statistic <- list(failure = statistic)
  }
  own <- cells$id == id
  range <- statistic$range %||% metric$range
  cells$metric[own] <- metric$name
  cells$label[own] <- metric$label
  cells$threshold[own] <- metric$threshold
  cells$subgroup[own] <- metric$subgroup
  cells$lowest[own] <- range[1L]
  cells$highest[own] <- range[2L]
  for (i in seq_along(own)[own]) {
    estimator <- cells$estimator[i]
    side <- if (estimator == "naive") "equal" else "transport"
    weights <- state$row_weights * state$weights[[side]]$values
    if (!is.null(statistic$trials)) {
      cells$trials[i] <- cpp_effective_size(weights[statistic$trials])
    }
    cells$withheld[i] <- state$plan$withheld[[estimator]] %||%
      too_little(state$plan$sample, weights, metric$members)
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
# a row or two, is far too small.
too_little <- function(sample, weights, members) {
  y <- if (sample$outcome$binary) source_outcomes(sample$rows, members)
  fewer <- min(sum(y), length(y) - sum(y))
  if (fewer < min(5, length(y) / 5)) {
    sprintf(
      "it needs 5 %s in the source, which has %d",
      if (sum(y) == fewer) "events" else "non-events",
      fewer
    )
  } else if (cpp_effective_size(within_members(weights, members)) < 3) {
    "the weighted source is worth fewer than 3 rows"
  } else {
    NA_character_
  }
}

#' @param cells From `describe_cells()`.
#' @param influence A matrix, rows by cells.
#' @param draws From `bootstrap()`, or `NULL`.
#' @param sample A sample.
#' @param exact Character: ids that may rightly have no variance.
#' @return A list: the `cells` with `std_error` and `df`, and their `vcov`.
#' @noRd
add_errors <- function(cells, influence, draws, sample, exact = NULL) {
  spread <- influence_variance(influence, sample)
  vcov <- if (is.null(draws)) spread$vcov else bootstrap_vcov(draws)
  # A perfect score in a finite sample is not a certain one.
  perfect <- at_bound(cells$raw, sqrt(diag(vcov)), cells$lowest, cells$highest)
  flat <- (sqrt(diag(vcov)) <= 1e-12 * abs(cells$raw)) %in% TRUE
  perfect <- perfect | (flat & !cells$id %in% exact)
  cells$withheld[perfect & cells$trials == 0 & is.na(cells$withheld)] <-
    "the rows show no variance in it"
  unknown <- is.na(cells$raw) | !is.na(cells$withheld) | !is.finite(diag(vcov))
  vcov[unknown, ] <- vcov[, unknown] <- NA
  cells$std_error <- sqrt(diag(vcov))
  cells$df <- replace(spread$df, unknown | is.na(spread$df), NA)
  list(cells = cells, vcov = vcov)
}
