#' Add what the model's errors show to the overlap check
#'
#' A shift that is harmless for a flat loss misleads when the loss rises in the
#' same direction: the source then rarely samples the rows that matter most.
#' @param weighting A `transport_weights`, whose sample has predictions.
#' @param state From `fit_nuisances()`, for the point estimate.
#' @return Its `overlap`, with the `largest_row`'s share of the weighted squared
#'   error, and perhaps another alarm.
#' @noRd
check_loss_overlap <- function(weighting, state) {
  overlap <- weighting$overlap
  rows <- weighting$sample$rows
  amount <- row_weights(weighting$sample)
  error <- (rows$y - rows$prediction)^2 *
    amount *
    state$weights$transport$values
  error <- error[seq_len(source_size(weighting$sample))]
  overlap$largest_row <- if (isTRUE(sum(error) > 0)) max(error) / sum(error)

  is_loss <- function(name) state$responses[[name]]$kind == "positive"
  loss <- Find(is_loss, names(state$models$fitted))
  if (is.null(loss) || length(overlap$alarms) > 0L) {
    return(overlap)
  }
  expected <- amount *
    in_target(weighting$sample) *
    state$models$fitted[[loss]]$fitted
  thinness <- sum(expected * weighting$density_ratio) / sum(expected)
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
