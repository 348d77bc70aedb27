# From each candidate's estimates to their ranks and differences.

#' @param judged For each imputation, a named list of what `judge_model()`
#'   gives.
#' @param reference String or `NULL`.
#' @return A `transport_comparison`.
#' @noRd
new_comparison <- function(judged, reference) {
  results <- judged[[1L]]
  for (name in names(results)) {
    results[[name]] <- pool_performances(lapply(judged, \(x) x[[name]]$result))
  }
  ranks <- model_ranks(results, judged[[1L]][[1L]]$metrics)
  ranked <- order(ranks[1L, ], method = "radix")
  results <- differences <- results[ranked]
  reference <- reference %||% names(results)[1L]
  for (name in names(results)) {
    tables <- lapply(judged, function(x) {
      study <- x[[name]]$result$weighting$study
      subtract_models(x[[name]]$inferred, x[[reference]]$inferred, study)
    })
    differences[[name]] <- pool_cells(tables)$cells
  }
  new_result(
    list(
      models = results,
      ranks = ranks[, ranked, drop = FALSE],
      reference = reference,
      differences = differences,
      coefficients = lapply(results, \(x) agreed_equation(x)$coefficients),
      weighting = common_weighting(results)
    ),
    "transport_comparison"
  )
}

# Between two refitted models the variance errs on the high side already, and a
# t quantile for its noisiest rows would widen the interval a second time.
subtract_models <- function(first, second, study) {
  cells <- subtract_estimates(first, second, study)
  if (!is.null(first$refits) && !is.null(second$refits)) {
    units <- sampling_units(study)$id[study$rows$labelled]
    cells$df <- pmax(cells$df, max(units %||% source_size(study)) - 1)
  }
  cells
}

# The predictions and the errors of each model may raise an alarm of their own.
common_weighting <- function(results) {
  weighting <- results[[1L]]$weighting
  overlap <- weighting$overlap
  overlap$largest_row <- NULL
  for (x in results) {
    overlap$alarms <- distinct(c(overlap$alarms, x$weighting$overlap$alarms))
  }
  weighting$overlap <- overlap
  weighting
}

#' @param results A named list of `transport_performance`.
#' @param metrics From `expand_metrics()`.
#' @return An integer matrix, cells by models; `NA` where there is no estimate.
#'   Ties share the better rank.
#' @noRd
model_ranks <- function(results, metrics) {
  ideal <- vapply(metrics[results[[1L]]$cells$id], `[[`, 0, "ideal")
  raw <- rbind(vapply(results, function(x) x$cells$raw, unname(ideal)))
  shortfall <- -sign(ideal) * raw
  near <- is.finite(ideal)
  shortfall[near, ] <- abs(raw[near, ] - ideal[near])
  shortfall <- signif(shortfall, 10L)
  ranks <- array(1L, dim(raw), dimnames(raw))
  for (j in seq_along(results)) {
    ranks <- ranks + (shortfall > shortfall[, j] & !is.na(shortfall[, j]))
  }
  ranks[is.na(shortfall)] <- NA
  ranks
}
