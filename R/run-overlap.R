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
  amount <- row_weights(weighting$study)
  error <- (rows$y - rows$prediction)^2 *
    amount *
    state$weights$transport$values
  error <- error[seq_len(source_size(weighting$study))]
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
  expected <- amount *
    weighting$study$rows$target *
    state$models$fitted[[loss]]$fitted
  thinness <- sum(expected * weighting$result$density_ratio) / sum(expected)
  if (isTRUE(thinness > overlap_rules$loss_thinness)) {
    overlap$alarms <- paste(
      "The error is largest where the source is thin, so the interval may be",
      "too narrow;",
      shift_advice(overlap$balance)
    )
    warn_overlap(overlap$alarms)
  }
  overlap
}
