#' Rerun the analysis on resampled units
#' @param plan A plan.
#' @param refit From `validate()`.
#' @param settings A list with `replicates`, and perhaps a `seed`.
#' @return A matrix, replicates by cells; not finite where a replicate failed.
#' @noRd
bootstrap <- function(plan, refit, settings) {
  sample <- plan$sample
  amount <- row_weights(sample)
  plain <- all(amount == 1)
  if (is.null(refit)) {
    return(resample(plan, settings, 64L, function(multipliers) {
      row_weights <- if (plain) multipliers else amount * multipliers
      reanalyse(plan, sample$rows$prediction, row_weights)
    }))
  }
  resample(plan, settings, 1L, function(multipliers) {
    reanalyse(plan, refit(sample, drop(multipliers)), amount * multipliers)
  })
}

reanalyse <- function(plan, prediction, row_weights) {
  pipeline_values(fit_nuisances(plan, prediction, row_weights))
}

#' @inheritParams bootstrap
#' @param width Integer: the most replicates to analyse at once.
#' @param analyse A function of the times that each row's unit is drawn (rows by
#'   replicates), giving a matrix, replicates by cells.
#' @noRd
resample <- function(plan, settings, width, analyse) {
  units <- sampling_units(plan$sample)
  sorted <- order(units$stratum)
  place <- order(sorted)[units$id %||% TRUE]
  sizes <- tabulate(units$stratum)
  counts <- units$count[sorted]
  in_place <- identical(place, seq_along(place))
  seed <- settings$seed %||% draw_seed()
  blocks <- by_blocks(
    settings$replicates,
    length(place),
    function(block) {
      multipliers <- cpp_resample(sizes, counts, seed, block, plan$threads)
      if (!in_place) {
        multipliers <- multipliers[place, , drop = FALSE]
      }
      tryCatch(
        analyse(multipliers),
        transportpred_error = function(problem) {
          matrix(NaN, length(block), nrow(estimate_cells(plan)))
        }
      )
    },
    "Bootstrapping",
    width
  )
  do.call(rbind, blocks)
}

#' Add to apparent estimates what a refitted model loses outside its resample
#' @param cells From `describe_cells()`.
#' @inheritParams bootstrap
#' @noRd
add_optimism <- function(cells, plan, refit, settings) {
  amount <- row_weights(plan$sample)
  draws <- resample(plan, settings, 1L, function(multipliers) {
    prediction <- refit(plan$sample, drop(multipliers))
    diff(reanalyse(plan, prediction, amount * cbind(multipliers, 1)))
  })
  draws[!is.finite(draws)] <- NA
  failed <- colMeans(is.na(draws)) > 0.2 & !is.na(cells$raw)
  cells$raw <- cells$raw + colMeans(draws, na.rm = TRUE)
  cells$raw[failed] <- NA
  cells$undefined[failed] <- paste(
    "over a fifth of the optimism's replicates failed, usually for want of a",
    "rare level; use validation = \"cv\""
  )
  cells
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
