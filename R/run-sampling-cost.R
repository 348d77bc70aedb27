# What sampling a lazy target costs in precision.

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
  study <- weighting$study
  if (is.null(study)) {
    return(0)
  }
  shares <- population_shares(study, weighting$weights)
  sampling_cost(cbind(shares$weighted + shares$target), study) %||% 0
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
