#' Rerun the analysis on resampled units
#'
#' A replicate multiplies each row's weight by the times that its unit is drawn.
#' @param plan A plan.
#' @param refit From `validate()`.
#' @param replicates Integer.
#' @return A matrix, replicates by cells; not finite where a replicate failed.
#' @noRd
bootstrap <- function(plan, refit, replicates) {
  sample <- plan$sample
  units <- sampling_units(sample)
  sorted <- order(units$stratum)
  place <- order(sorted)[units$id %||% TRUE]
  amount <- row_weights(sample)
  seed <- sample.int(.Machine$integer.max, 1L)
  run <- function(prediction, multipliers) {
    pipeline_values(fit_nuisances(plan, prediction, amount * multipliers))
  }
  blocks <- by_blocks(
    replicates,
    length(amount),
    function(block) {
      multipliers <- cpp_resample(
        tabulate(units$stratum),
        units$count[sorted],
        seed,
        block
      )
      multipliers <- multipliers[place, , drop = FALSE]
      if (is.null(refit)) {
        return(run(sample$rows$prediction, multipliers))
      }
      tryCatch(
        run(refit(sample, drop(multipliers)), multipliers),
        transportpred_error = function(problem) {
          NaN * seq_len(nrow(estimate_cells(plan)))
        }
      )
    },
    "Bootstrapping",
    width = if (is.null(refit)) 64L else 1L
  )
  do.call(rbind, blocks)
}

#' @param draws From `bootstrap()`.
#' @return Their covariance matrix, over the replicates that succeeded. It is
#'   `NA` for a cell that failed in over a fifth, whose survivors are no longer
#'   a fair sample.
#' @noRd
bootstrap_vcov <- function(draws) {
  draws[!is.finite(draws)] <- NA
  draws[, colMeans(is.na(draws)) > 0.2] <- NA
  stats::cov(draws, use = "pairwise.complete.obs")
}
