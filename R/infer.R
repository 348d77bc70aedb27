# From a plan to estimates with their uncertainty.

#' @param state From `fit_nuisances()`, for the point estimate.
#' @param refit From `validate()`.
#' @param settings A list with `inference` and `replicates`.
#' @return A list: `cells` (a data frame of each estimate's `raw` value,
#'   `std_error`, `df` and range), `vcov`, the headline estimator's `influence`,
#'   the bootstrap's `draws`, and `notes` on whatever is withheld.
#' @noRd
infer <- function(state, refit, settings) {
  plan <- state$plan
  sample <- plan$sample
  cells <- describe_cells(state)
  result <- list(
    vcov = matrix(NA_real_, nrow(cells), nrow(cells)),
    df = NA_real_
  )
  rare <- rare_class_note(sample) %||% collapse_note(state)
  if (settings$inference != "none" && is.null(rare)) {
    influence <- pipeline_influence(state)
    result <- influence_variance(influence, sample)
    headline <- cells$estimator == cells$estimator[1L]
    result$influence <- influence[, headline, drop = FALSE]
    if (settings$inference == "bootstrap") {
      result$draws <- bootstrap(plan, refit, settings$replicates)
      result$vcov <- bootstrap_vcov(result$draws)
    }
  }
  cells$std_error <- ifelse(is.na(cells$raw), NA_real_, sqrt(diag(result$vcov)))
  cells$df <- ifelse(is.na(cells$std_error), NA_real_, result$df)
  result$df <- NULL
  notes <- c(undefined_notes(cells, state), range_notes(cells), rare)
  for (text in notes) {
    caution("estimate", text)
  }
  failures <- failure_note(result$draws, cells)
  for (text in failures) {
    caution("bootstrap", text)
  }
  c(result, list(cells = cells, notes = c(notes, failures)))
}

describe_cells <- function(state) {
  cells <- estimate_cells(state$plan)
  metrics <- state$plan$metrics[cells$metric]
  ranges <- mapply(
    function(metric, statistic) {
      (if (is.list(statistic)) statistic$range) %||% metric$range
    },
    metrics,
    state$statistics[cells$metric],
    USE.NAMES = FALSE
  )
  raw <- drop(pipeline_values(state))
  cells$label <- vapply(metrics, `[[`, "", "label", USE.NAMES = FALSE)
  cells$raw <- replace(raw, !is.finite(raw), NA)
  cells$lowest <- ranges[1L, ]
  cells$highest <- ranges[2L, ]
  cells
}

cell_names <- function(cells) {
  labels <- vapply(estimators[cells$estimator], `[[`, "", "label")
  sprintf("%s (%s)", cells$label, labels)
}

undefined_notes <- function(cells, state) {
  reasons <- unlist(Filter(is.character, state$statistics))
  labels <- cells$label[match(names(reasons), cells$metric)]
  unexplained <- is.na(cells$raw) & !cells$metric %in% names(reasons)
  c(
    sprintf("%s is not available: %s.", labels, reasons),
    sprintf(
      "%s is not available: it overflows, or its denominator is not positive.",
      cell_names(cells)[unexplained]
    )
  )
}

range_notes <- function(cells) {
  outside <- which(
    cells$raw < cells$lowest - 1e-9 | cells$raw > cells$highest + 1e-9
  )
  sprintf(
    "%s came to %s, outside its range, and is shown at the limit.",
    cell_names(cells)[outside],
    signif(cells$raw[outside], 3L)
  )
}

# A variance that rests on a handful of rare events is far too small.
rare_class_note <- function(sample) {
  y <- sample$rows$y[sample$rows$in_source]
  fewer <- min(sum(y == 1), sum(y == 0))
  if (sample$outcome$binary && fewer %in% 1:4 && fewer < length(y) / 5) {
    sprintf(
      "No interval is given: it needs 5 %s in the source, which has %d.",
      if (sum(y) == fewer) "events" else "non-events",
      fewer
    )
  }
}

# So is one whose weight has collapsed onto a row or two.
collapse_note <- function(state) {
  if (effective_size(state$row_weights * state$weighted$weights) < 3) {
    "No interval is given: the weighted source is worth fewer than 3 rows."
  }
}

failure_note <- function(draws, cells) {
  if (is.null(draws)) {
    return(NULL)
  }
  failed <- sum(
    rowSums(!is.finite(draws[, !is.na(cells$raw), drop = FALSE])) > 0
  )
  if (failed > 0L) {
    paste(
      failed,
      "of",
      nrow(draws),
      "bootstrap replicates failed and were left",
      "out; an estimate that lost over a fifth has no interval. The usual",
      "cause is a rare level missing from a resampled source."
    )
  }
}
