# What sampling a lazy target costs in precision.

#' The most that sampling the target adds to a standard error, as a share
#' @param influence A matrix, rows by estimates. It is evaluated only for a
#'   sampled target.
#' @param sample A sample.
#' @return A number; `NULL` if the target was not sampled.
#' @noRd
sampling_cost <- function(influence, sample) {
  if (!is_sampled(sample$parts$target)) {
    return(NULL)
  }
  whole <- diag(influence_variance(influence, sample)$vcov)
  added <- drop(crossprod(1 - 1 / sample_people(sample), influence^2))
  max(0, sqrt(whole / pmax(whole - added, 0)) - 1, na.rm = TRUE)
}

result_sampling_cost <- function(result) {
  costs <- c(
    result$sampling_cost,
    result$tailored$sampling_cost,
    unlist(lapply(result$models, `[[`, "sampling_cost"))
  )
  if (length(costs) > 0L) max(costs)
}

# For a result without standard errors: the cost to the mean of a quantity that
# varies as much with the covariates as it does given them.
typical_sampling_cost <- function(result) {
  weighting <- result$weighting %||% result
  sample <- weighting$sample
  shares <- population_shares(sample, weighting$weights)
  sampling_cost(cbind(shares$weighted + shares$target), sample) %||% 0
}

sampling_cost_text <- function(result) {
  cost <- result_sampling_cost(result)
  if (!is.null(cost)) {
    sprintf(
      "Sampling the target adds %s to the standard errors, which include it.",
      if (cost < 0.01) "under 1%" else paste("up to", percent_text(cost))
    )
  }
}
