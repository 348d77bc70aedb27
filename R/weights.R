# Weighting a study by any method.

#' @param study A study.
#' @param design The design of the adjustment terms.
#' @param settings A list with `method` (its options settled), `trim`,
#'   `threads`, and perhaps a prevalence that the source is `tilted_to`.
#' @return A weighter: see `new_weight_method()`.
#' @noRd
new_weighter <- function(study, design, settings) {
  if (is_alone(study)) {
    return(function(row_weights) {
      new_weighted(study, 0 * row_weights, held_fixed)
    })
  }
  weighter <- method_definition(settings$method)$weighter(
    study,
    design,
    settings$method$options,
    settings$threads
  )
  if (!is.null(settings$tilted_to)) {
    weighter <- prevalence_tilt(settings$tilted_to)(
      weighter,
      study,
      design,
      settings$threads
    )
  }
  if (is.null(settings$trim)) {
    return(weighter)
  }
  function(row_weights) {
    trim_weights(weighter(row_weights), row_weights, settings$trim)
  }
}

#' Cap each column of weights at its quantile among the rows that have weight
#' @param weighted What a weighter returned.
#' @param row_weights The matrix that it was given.
#' @param trim Number: the quantile.
#' @return `weighted`, with the rows that were `capped` in its last column.
#' @noRd
trim_weights <- function(weighted, row_weights, trim) {
  for (j in seq_len(ncol(row_weights))) {
    w <- weighted$weights[, j]
    rows <- which(w * row_weights[, j] > 0)
    rows <- rows[order(w[rows])]
    share <- cumsum(row_weights[rows, j]) / sum(row_weights[rows, j])
    cap <- rows[which(share >= trim - 1e-12)[1L]]
    weighted$capped <- which(w > w[cap])
    weighted$weights[weighted$capped, j] <- w[cap]
  }
  untrimmed <- weighted$pullback
  weighted$pullback <- function() {
    pullback <- untrimmed()
    function(slope) pullback(uncap_slope(slope, weighted$capped, cap))
  }
  weighted
}

#' Weight a study, and settle any target rows that turn out to lack support
#' @param study A study.
#' @param adjust From `resolve_adjust()`.
#' @param settings From `check_request()`.
#' @return A list: the final `study`, its adjustment `design`, the `weighter`,
#'   what that gave (`weighted`), and the `transport_weights` `result`.
#' @noRd
weigh_study <- function(study, adjust, settings) {
  weighting <- fit_weights(study, adjust$formula, settings)
  checked <- check_support(weighting, adjust, settings$restrict)
  if (length(checked$gaps) > 0L) {
    study <- settle_support(study, checked$gaps, settings$restrict)
    return(weigh_study(study, adjust, settings))
  }
  warn_overlap(checked$overlap$alarms)
  weighted <- weighting$weighted
  weighting$result <- new_result(
    list(
      study = storable(study),
      size = study_size(study),
      notes = study$notes,
      titles = study$parts$source$titles,
      censoring = censoring_text(study),
      adjust = c(adjust, list(encoding = weighting$encoding)),
      scores = weighting$scores,
      balanced = names(weighting$scores),
      method = weighting$method$name,
      options = settings$method$options,
      settled = weighting$method$options,
      trim = settings$trim,
      tilted_to = settings$tilted_to,
      capped = length(weighted$capped),
      weights = drop(weighted$weights),
      density_ratio = checked$density_ratio,
      overlap = checked$overlap,
      withheld = weighted$withheld()
    ),
    "transport_weights"
  )
  weighting
}

#' @param formula The frozen `adjust`.
#' @inheritParams weigh_study
#' @return As `weigh_study()`, unchecked and so with no `result`; with the
#'   `predictions` from `prediction_covariates()`, the `scores` of those that
#'   were balanced, and the names of any models that need weights `apart`.
#' @noRd
fit_weights <- function(study, formula, settings) {
  encoding <- learn_counted_encoding(formula, study)
  design <- encode(encoding, study$frame)
  if (is_alone(study)) {
    settings$method <- weights_logistic()
  }
  definition <- method_definition(settings$method)
  scorer <- prediction_scorer(study, design)
  predictions <- prediction_covariates(study, scorer)
  balances <- definition$balances && !is_alone(study)
  scored <- if (isTRUE(settings$balance_prediction) && balances) {
    Filter(is_beyond_terms, predictions)
  }
  # Several models share weights that balance none of them.
  apart <- if (length(study$models) > 1L) scored
  predictions[names(apart)] <- scored[names(apart)] <- NULL
  scores <- lapply(scored, function(x) x$score())
  fitted <- solve_weights(study, design, scores, settings)
  # Predictions that cannot be balanced are left for the overlap check to name.
  if (length(scores) > 0L && !is_supported(fitted$weighted)) {
    fitted <- solve_weights(study, design, NULL, settings)
  }
  if (anyNA(fitted$weighted$weights)) {
    definition$refuse(study, design)
  }
  c(
    list(
      study = study,
      nuisances = new_nuisances(study),
      scorer = scorer,
      encoding = encoding,
      design = design,
      predictions = predictions,
      apart = unlist(field_of(apart, "name"))
    ),
    fitted
  )
}

solve_weights <- function(study, design, scores, settings) {
  design <- extend_design(design, scores)
  settings$method$options <- method_definition(settings$method)$settle(
    settings$method$options,
    study,
    design
  )
  weighter <- new_weighter(study, design, settings)
  list(
    scores = if (length(scores) > 0L) scores,
    method = settings$method,
    weighter = weighter,
    weighted = weighter(cbind(row_weights(study)))
  )
}

is_supported <- function(weighted) {
  !anyNA(weighted$weights) && length(weighted$unsupported[[1L]]) == 0L
}

#' @param weighting From `fit_weights()`.
#' @inheritParams weigh_study
#' @param restrict Flag.
#' @return A list: the `gaps` to settle, or else the `overlap` and the
#'   `density_ratio`.
#' @noRd
check_support <- function(weighting, adjust, restrict) {
  study <- weighting$study
  weighted <- weighting$weighted
  columns <- formula_columns(adjust$formula)
  gaps <- separation_gaps(
    study,
    weighted$unsupported[[1L]],
    columns,
    method_definition(weighting$method)$remedy
  )
  if (length(gaps) > 0L) {
    return(list(gaps = gaps))
  }
  weighted$anywhere <- drop(weighted$anywhere())
  weighted$density_ratio <- density_ratio(study, weighted)
  overlap <- if (is.null(study$strata)) {
    check_overlap(study, weighted, columns, weighting$predictions)
  } else {
    check_overlap_by_disease(study, weighted, columns)
  }
  overlap$alarms <- c(overlap$alarms, adjust$alarms)
  list(
    gaps = if (restrict) overlap$gaps,
    overlap = overlap[names(overlap) != "gaps"],
    density_ratio = weighted$density_ratio
  )
}

#' The makings of `weigh_study()`'s weights, from the result that it stored
#' @param weighting A `transport_weights`.
#' @param threads Integer.
#' @noRd
restore_weighting <- function(weighting, threads) {
  study <- stored_study(weighting)
  design <- encode(weighting$adjust$encoding, study$frame)
  settings <- list(
    method = new_method(weighting$method, weighting$settled),
    trim = weighting$trim,
    tilted_to = weighting$tilted_to,
    threads = threads
  )
  weighter <- new_weighter(
    study,
    extend_design(design, weighting$scores),
    settings
  )
  list(
    study = study,
    nuisances = new_nuisances(study),
    scorer = prediction_scorer(study, design),
    design = design,
    weighter = weighter,
    result = weighting
  )
}

weighting_notes <- function(x) c(x$overlap$alarms, x$notes)
