# From a state to estimates with their uncertainty.

#' @param state From `fit_nuisances()`, for the point estimate.
#' @param refit From `validate()`.
#' @param settings A list with `inference` and `replicates`.
#' @return A list: `cells` (see `describe_cells()`) with `std_error` and `df`;
#'   the `differences` of the headline from the naive estimates, in that form;
#'   `vcov`; the headline's `influence`; the bootstrap's `draws`; and `notes`
#'   on whatever is withheld.
#' @noRd
infer <- function(state, refit, settings) {
  cells <- describe_cells(state)
  headline <- cells$estimator == cells$estimator[1L]
  naive <- cells$estimator == "naive" & !headline
  result <- list(
    cells = cells,
    vcov = matrix(NA_real_, nrow(cells), nrow(cells))
  )
  subtract <- function(x) x[, headline, drop = FALSE] - x[, naive, drop = FALSE]
  if (any(naive)) {
    result$differences <- difference_cells(cells, headline, naive)
  }
  if (settings$inference != "none") {
    influence <- pipeline_influence(state)
    draws <- if (settings$inference == "bootstrap") {
      bootstrap(state$plan, refit, settings$replicates)
    }
    sample <- state$plan$sample
    result[c("cells", "vcov")] <- add_errors(cells, influence, draws, sample)
    if (any(naive)) {
      result$differences <- add_errors(
        result$differences,
        subtract(influence),
        if (!is.null(draws)) subtract(draws),
        sample
      )$cells
    }
    if (is.null(draws)) {
      result$cells <- add_parts(result$cells, state)
    }
    result$influence <- influence[, headline, drop = FALSE]
    result$draws <- draws
  }
  c(result, list(notes = report_cells(result, settings$inference)))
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
  rows <- lapply(seq_len(nrow(cells)), function(i) {
    describe_cell(state, cells$id[i], cells$estimator[i], raw[i])
  })
  parts <- list(parts = vector("list", nrow(cells)))
  new_frame(c(cells, do.call(Map, c(list(c), rows)), parts))
}

describe_cell <- function(state, id, estimator, raw) {
  metric <- state$plan$metrics[[id]]
  statistic <- state$statistics[[id]]
  if (is.character(statistic)) {
    statistic <- list(failure = statistic)
  }
  sample <- state$plan$sample
  weights <- drop(state$row_weights) *
    if (estimator == "naive") {
      sample$rows$in_source
    } else {
      drop(state$weighted$weights)
    }
  range <- statistic$range %||% metric$range
  failure <- statistic$failure %||% "its denominator is not positive"
  list(
    metric = metric$name,
    label = metric$label,
    threshold = metric$threshold,
    subgroup = metric$subgroup,
    raw = if (is.finite(raw)) raw else NA_real_,
    lowest = range[1L],
    highest = range[2L],
    trials = effective_size(weights[statistic$trials]),
    undefined = if (is.finite(raw)) NA_character_ else failure,
    withheld = too_little(sample, weights, metric$members %||% TRUE),
    std_error = NA_real_,
    df = NA_real_
  )
}

# A variance that rests on a few rare events, or whose weight has collapsed onto
# a row or two, is far too small.
too_little <- function(sample, weights, members) {
  y <- sample$rows$y[sample$rows$in_source & members]
  fewer <- min(sum(y == 1), sum(y == 0))
  if (sample$outcome$binary && fewer < min(5, length(y) / 5)) {
    sprintf(
      "it needs 5 %s in the source, which has %d",
      if (sum(y) == fewer) "events" else "non-events",
      fewer
    )
  } else if (effective_size(weights[members]) < 3) {
    "the weighted source is worth fewer than 3 rows"
  } else {
    NA_character_
  }
}

difference_cells <- function(cells, headline, naive) {
  shown <- mapply(project, cells$raw, Map(c, cells$lowest, cells$highest))
  differences <- slice_frame(cells, which(headline))
  differences[c("estimator", "raw", "lowest", "highest", "trials")] <-
    list("difference", shown[headline] - shown[naive], -Inf, Inf, 0)
  differences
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
