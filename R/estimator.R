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
  one <- inputs(ones, ones)
  c(
    list(one = one),
    modelled,
    if (!is.null(sample$strata)) observed_inputs(one, estimator)
  )
}

#' Masses for what the target itself shows, where it has the outcome
#' @param one The estimator's inputs for the constant.
#' @inheritParams estimator_inputs
#' @return Inputs for the `target`'s own rows, and for the `reference`: the
#'   population that the estimator describes, which is the source if naive.
#' @noRd
observed_inputs <- function(one, estimator) {
  target <- one
  target[c("weights", "fitted")] <- list(NULL, one$response)
  list(
    target = target,
    reference = if (estimator$weights == "equal") one else target
  )
}
