# The estimators differ only in which weights they give the source rows and in
# whether they use an outcome model; src/core/estimator.h has their one formula.
estimators <- list(
  doubly_robust = list(
    label = "doubly robust",
    weights = "transport",
    model = TRUE
  ),
  weighting = list(label = "weighting", weights = "transport", model = FALSE),
  outcome = list(label = "outcome model", weights = "none", model = TRUE),
  naive = list(label = "naive (source)", weights = "equal", model = FALSE)
)

#' What the C++ estimator reads, for each response and for the constant `one`
#' @param estimator An element of `estimators`.
#' @param state From `fit_nuisances()`.
#' @return A named list of lists.
#' @noRd
estimator_inputs <- function(estimator, state) {
  sample <- state$plan$sample
  common <- list(
    row_weights = state$row_weights,
    in_target = as.double(in_target(sample)),
    weights = switch(
      estimator$weights,
      transport = state$weighted$weights,
      equal = as.double(sample$rows$in_source)
    ),
    normalize = state$plan$normalize || estimator$weights == "equal"
  )
  inputs <- function(response, fitted) {
    c(common, list(response = response, fitted = if (estimator$model) fitted))
  }
  ones <- rep(1, nrow(sample$rows))
  modelled <- lapply(
    stats::setNames(nm = names(state$responses)),
    function(name) {
      inputs(state$responses[[name]]$values, state$models[[name]]$fitted)
    }
  )
  c(list(one = inputs(ones, ones)), modelled)
}
