# The estimators differ only in which weights they give the source rows and in
# which model of the outcome they use; src/core/estimator.h has their one
# formula.
new_estimator <- function(label, weights, model = "none") {
  list(label = label, weights = weights, model = model)
}

estimators <- list(
  doubly_robust = new_estimator("doubly robust", "transport", "fitted"),
  weighting = new_estimator("weighting", "transport"),
  outcome = new_estimator("outcome model", "none", "fitted"),
  model_based = new_estimator("model-based", "none", "implied"),
  naive = new_estimator("naive (source)", "equal")
)

estimator_names <- function(names) vapply(estimators[names], `[[`, "", "label")

estimator_models <- vapply(estimators, `[[`, "", "model")

#' What the C++ estimator reads, for each response and for the constant `one`
#' @param estimator An element of `estimators`.
#' @param state From `fit_nuisances()`.
#' @return A named list of lists.
#' @noRd
estimator_inputs <- function(estimator, state) {
  common <- list(
    row_weights = state$row_weights,
    in_target = state$plan$in_target,
    weights = state$weights[[estimator$weights]]$values,
    normalize = state$plan$normalize || estimator$weights == "equal"
  )
  inputs <- function(response, fitted) {
    fitted <- if (estimator$model != "none") fitted
    c(common, list(response = response, fitted = fitted))
  }
  modelled <- state$responses
  for (name in names(modelled)) {
    model <- state$models[[estimator$model]][[name]]
    modelled[[name]] <- inputs(modelled[[name]]$values, model$fitted)
  }
  one <- inputs(state$plan$ones, state$plan$ones)
  c(
    list(one = one),
    modelled,
    if (state$plan$observes_target) observed_inputs(one, estimator)
  )
}

#' Masses for what the target itself shows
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

#' Each row's masses, made only for the metrics that read them
#' @param names Character: the responses, and `one`.
#' @param mass A function of a name, giving a matrix: rows by analyses.
#' @param total A `function(name, k)`, giving `colSums(k * mass(name))`.
#' @return An environment with those names.
#' @noRd
new_masses <- function(names, mass, total) {
  masses <- new.env(parent = emptyenv())
  promise <- function(name) {
    force(name)
    delayedAssign(name, mass(name), assign.env = masses)
  }
  for (name in names) {
    promise(name)
  }
  attr(masses, "total") <- total
  masses
}

mass_total <- function(masses, name, k = 1) attr(masses, "total")(name, k)

estimator_masses <- function(inputs, threads) {
  new_masses(
    names(inputs),
    function(name) cpp_estimator_mass(inputs[[name]]),
    function(name, k) cpp_estimator_total(inputs[[name]], k, threads)
  )
}
