#' Add what the model's errors show to the overlap check
#'
#' A shift that is harmless for a flat loss misleads when the loss rises in the
#' same direction: the source then rarely samples the rows that matter most.
#' @param weighting From `weigh_study()`, with one model's study.
#' @param state From `fit_nuisances()`, for the point estimate.
#' @return Its result's `overlap`, with the `largest_row`'s share of the
#'   weighted squared error, and perhaps another alarm.
#' @noRd
check_loss_overlap <- function(weighting, state) {
  overlap <- weighting$result$overlap
  rows <- weighting$study$rows
  weights <- weighted_by(state$weights$transport$values, state$row_weights)
  error <- leading(
    weights * (rows$y - rows$prediction)^2,
    source_size(weighting$study)
  )
  total <- cpp_total(error)
  overlap$largest_row <- if (!is.na(total) && total > 0) max(error) / total
  if (is.null(state$models$fitted) || length(overlap$alarms) > 0L) {
    return(overlap)
  }

  is_loss <- function(name) state$responses[[name]]$kind == "positive"
  loss <- Find(is_loss, names(state$models$fitted))
  if (is.null(loss)) {
    return(overlap)
  }
  finding <- loss_finding(state$models$fitted[[loss]], weighting)
  if (!is.null(finding)) {
    overlap$alarms <- paste(finding, shift_advice(overlap$balance))
    warn_overlap(overlap$alarms)
  }
  overlap
}

#' @param model From `fit_outcome_model()`, for a loss.
#' @inheritParams check_loss_overlap
#' @return The start of an alarm, or `NULL`.
#' @noRd
loss_finding <- function(model, weighting) {
  target <- row_weights(weighting$study) * weighting$study$rows$target
  expected <- target * model$fitted
  thinness <- sum(expected * weighting$result$density_ratio) / sum(expected)
  if (isTRUE(thinness > overlap_rules$loss_thinness)) {
    return(paste(
      "The error is largest where the source is thin, so the interval may be",
      "too narrow;"
    ))
  }
  rise <- if (!is.null(model$unbounded)) {
    sum(target * model$unbounded(), na.rm = TRUE) / sum(expected) - 1
  }
  # The mean of squared normal errors has this relative standard error.
  noise <- sqrt(2 / weighting$result$overlap$ess)
  if (isTRUE(rise > max(noise, overlap_rules$least_rise))) {
    paste(
      "The error is still rising where the source ends, so the estimate may be",
      "too low;"
    )
  }
}
