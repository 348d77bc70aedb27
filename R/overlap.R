#' How well the weighted source stands for the target
#' @param sample A sample.
#' @param weights Double, by row.
#' @param columns Character: the adjustment covariates.
#' @return A list of diagnostics.
#' @noRd
check_overlap <- function(sample, weights, columns) {
  amount <- row_weights(sample)
  list(
    ess = effective_size(amount * weights),
    weight_ratio = sum(amount * weights) / sum(amount[in_target(sample)])
  )
}

effective_size <- function(weights) sum(weights)^2 / sum(weights^2)
