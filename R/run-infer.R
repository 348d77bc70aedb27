# From a state to estimates with their uncertainty.

#' @param state From `fit_nuisances()`, for the point estimate.
#' @param validation One model's, from `validate()`; empty for a fixed model.
#' @param settings A list with `inference`, `replicates`, and perhaps the
#'   bootstrap's `seed`.
#' @return A list: `cells` (see `population_cells()`) with `std_error` and `df`;
#'   the `differences` of the headline from the naive estimates, in that form;
#'   `vcov`; what `error_sources()` gives; and `notes` on whatever is withheld.
#' @noRd
infer <- function(state, validation, settings) {
  study <- state$plan$study
  cells <- describe_cells(state)
  if (identical(validation$scheme, "optimism")) {
    cells <- add_optimism(cells, state$plan, validation$refit, settings)
  }
  result <- list(cells = cells)
  if (settings$inference == "none") {
    result$vcov <- matrix(NA_real_, vec_size(cells), vec_size(cells))
  } else {
    result <- c(result, error_sources(state, validation, settings))
    states <- c(list(state), state$populations)
    derived <- lapply(states, \(x) names(Filter(has_parts, x$statistics)))
    exact <- among(unlist(derived), cells$id[snap_rate(cells$raw) %in% 0:1])
    aligned <- field_of(Filter(\(x) x$aligned, state$plan$metrics), "name")
    sources <- c(
      result,
      list(aligned = cells$metric %in% aligned & isTRUE(validation$smooth))
    )
    result[c("cells", "vcov")] <- add_errors(cells, sources, study, exact, TRUE)
    for (j in which(lengths(derived) > 0L)) {
      result$cells <- add_parts(result, states[[j]], derived[[j]], study)
    }
  }
  result$sampling_cost <- sampling_cost(
    result$influence %||% pipeline_influence(state),
    study
  )
  result$differences <- naive_differences(result, study, cells)
  notes <- report_cells(result, settings$inference, state$plan$withheld)
  c(result, list(notes = notes))
}

#' @inheritParams infer
#' @return A list with a column a cell: each row's `influence`, as a form; and
#'   the bootstrap's `draws`, or else cross-validation's `refits`.
#' @noRd
error_sources <- function(state, validation, settings) {
  sources <- list(influence = pipeline_influence(state))
  if (settings$inference == "bootstrap") {
    sources$draws <- bootstrap(state$plan, validation$refit, settings)
  } else if (!is.null(validation$pairs)) {
    sources$refits <- refit_terms(state$plan, validation$pairs)
  }
  sources
}

#' @param cells From `describe_cells()`.
#' @param sources As from `error_sources()`, and perhaps which cells are
#'   `aligned`.
#' @param study A study.
#' @param exact Character: ids that may rightly have no variance.
#' @param covary Flag: whether the covariances within each estimator are needed.
#' @return A list: the `cells` with `std_error` and `df`, and their `vcov`.
#' @noRd
add_errors <- function(cells, sources, study, exact = NULL, covary = FALSE) {
  spread <- estimator_variance(
    sources$influence,
    cells$estimator,
    study,
    covary
  )
  vcov <- if (is.null(sources$draws)) {
    add_refit_variance(spread$vcov, sources$refits, sources$aligned)
  } else {
    bootstrap_vcov(sources$draws)
  }
  # So that it is changed in place.
  spread$vcov <- NULL
  std_error <- sqrt(diag(vcov))
  # A perfect score in a finite sample is not a certain one.
  perfect <- at_bound(cells$raw, std_error, cells$lowest, cells$highest)
  flat <- perfect | (std_error <= 1e-12 * abs(cells$raw)) %in% TRUE
  counted <- perfect & cells$trials > 0
  vcov[perfect, ] <- vcov[, perfect] <- 0
  cells$withheld[
    flat & !counted & !cells$id %in% exact & is.na(cells$withheld)
  ] <-
    "the rows show no variance in it"
  unknown <- is.na(cells$raw) | !is.na(cells$withheld) | !is.finite(std_error)
  vcov[unknown, ] <- vcov[, unknown] <- NA
  cells$std_error <- sqrt(diag(vcov))
  cells$df <- replace(spread$df, unknown | is.na(spread$df), NA)
  binomial <- which(cells$trials > 0 & cells$proportion)
  cells$df[binomial] <- score_df(vec_slice(cells, binomial))
  list(cells = cells, vcov = vcov)
}

# Estimators are never compared by their covariance, so each goes alone.
estimator_variance <- function(influence, estimator, study, covary) {
  size <- length(estimator)
  vcov <- matrix(0, size, size)
  df <- numeric(size)
  for (name in distinct(estimator)) {
    own <- which(estimator == name)
    part <- influence_variance(pick_columns(influence, own), study, covary)
    vcov[own, own] <- part$vcov
    df[own] <- part$df
  }
  list(vcov = vcov, df = df)
}

#' Estimates with errors from influence values alone
#' @param plan A plan.
#' @return A list: the `cells` with their errors, and their `influence`.
#' @noRd
estimate_plan <- function(plan) {
  estimated <- estimate_state(fit_nuisances(plan))
  estimated$influence <- as.matrix(estimated$influence)
  estimated
}

estimate_state <- function(state) {
  sources <- list(influence = pipeline_influence(state, identity))
  errors <- add_errors(describe_cells(state), sources, state$plan$study)
  c(errors["cells"], sources)
}
