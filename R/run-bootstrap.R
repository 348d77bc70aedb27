#' Rerun the analysis on resampled units
#' @param plan A plan.
#' @param refit From `validate()`.
#' @param settings A list with `replicates`, and perhaps a `seed`.
#' @return A matrix, replicates by cells; not finite where a replicate failed.
#' @noRd
bootstrap <- function(plan, refit, settings) {
  if (is.null(refit)) {
    return(resample(plan, settings, \(x) reanalyse(plan, x)))
  }
  resample_refits(plan, refit, settings, \(plan, x) reanalyse(plan, cbind(x)))
}

#' @inheritParams bootstrap
#' @param analyse A function of one replicate's plan and multipliers,
#'   giving a value for each cell.
#' @noRd
resample_refits <- function(plan, refit, settings, analyse) {
  resample(plan, settings, function(multipliers) {
    each <- function(judged, multipliers) {
      unless_failed(
        plan,
        1L,
        if (!is.null(judged)) {
          analyse(with_predictions(plan, judged), multipliers)
        }
      )
    }
    predictions <- refit(plan$study, multipliers)
    do.call(rbind, Map(each, predictions, matrix_columns(multipliers)))
  })
}

#' @param plan A plan.
#' @param count Number of replicates.
#' @param code Their values, replicates by cells; or `NULL`.
#' @noRd
unless_failed <- function(plan, count, code) {
  tryCatch(code, transportpred_error = function(problem) NULL) %||%
    matrix(NaN, count, length(plan$ids) * length(plan$order))
}

reanalyse <- function(plan, multipliers) {
  pipeline_values(fit_nuisances(plan, multipliers))
}

#' @inheritParams bootstrap
#' @param analyse A function of the times that each row's unit is drawn (rows by
#'   replicates), giving a matrix, replicates by cells.
#' @noRd
resample <- function(plan, settings, analyse) {
  units <- sampling_units(plan$study)
  stratum <- unit_strata(units, plan$study)
  sorted <- order(stratum)
  place <- order(sorted)[units$id %||% TRUE]
  sizes <- tabulate(stratum)
  counts <- units$count[sorted]
  in_place <- identical(place, seq_along(place))
  seed <- settings$seed %||% draw_seed()
  # A few estimates need fewer columns of workings than many do.
  load <- min(length(plan$ids) * length(plan$order) / 4, 1)
  blocks <- by_blocks(
    settings$replicates,
    length(place) * load,
    function(block) {
      multipliers <- cpp_resample(sizes, counts, seed, block, plan$threads)
      if (!in_place) {
        multipliers <- multipliers[place, , drop = FALSE]
      }
      unless_failed(plan, length(block), analyse(multipliers))
    },
    "Bootstrapping"
  )
  do.call(rbind, blocks)
}

#' Add to apparent estimates what a refitted model loses outside its resample
#' @param cells From `describe_cells()`.
#' @inheritParams bootstrap
#' @noRd
add_optimism <- function(cells, plan, refit, settings) {
  draws <- resample_refits(plan, refit, settings, function(plan, multipliers) {
    diff(reanalyse(plan, cbind(multipliers, 1)))
  })
  draws[!is.finite(draws)] <- NA
  failed <- colMeans(is.na(draws)) > 0.2 & !is.na(cells$raw)
  cells$raw <- cells$raw + colMeans(draws, na.rm = TRUE)
  # NA plus NaN is either, by platform.
  cells$raw[failed | is.na(cells$raw)] <- NA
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
