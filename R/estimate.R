# The estimators differ only in which weights they give the source rows and in
# which model of the outcome they use; src/core/estimator.h has their one
# formula.
new_estimator <- function(label, weights, model = "none") {
  list(label = label, weights = weights, model = model)
}

estimators <- list(
  labelled = new_estimator("target labels", "transport", "fitted"),
  doubly_robust = new_estimator("doubly robust", "steady", "fitted"),
  weighting = new_estimator("weighting", "transport"),
  outcome = new_estimator("outcome model", "none", "fitted"),
  model_based = new_estimator("model-based", "none", "implied"),
  naive = new_estimator("naive (source)", "equal")
)

estimator_names <- function(names) vapply(estimators[names], `[[`, "", "label")

estimator_models <- vapply(estimators, `[[`, "", "model")

#' @param names Character: among `names(estimators)`.
#' @param scheme String: the judged model's validation.
#' @return Their definitions.
#' @noRd
chosen_estimators <- function(names, scheme) {
  chosen <- estimators[names]
  # The outcome model shares its noise with the folds' models, and would vouch
  # for them. Its residuals in the held-out rows take that back.
  if (scheme == "cv" && "outcome" %in% names) {
    chosen$outcome$weights <- "equal"
  }
  chosen
}

#' What the C++ estimator reads, for each response and each constant
#'
#' The mass `one` is that of the rows whose outcome is known, and `everyone`
#' that of all rows. They differ only under censoring.
#' @param estimator An element of `estimators`.
#' @param state From `fit_population()`.
#' @param weights A factor, from `source_weights()`; or `NULL`.
#' @return A named list of lists.
#' @noRd
estimator_inputs <- function(estimator, state, weights) {
  modelled <- estimator$model != "none"
  everyone <- (weights$everyone %||% weights)$values
  common <- list(
    row_weights = state$row_weights,
    in_target = state$plan$in_target,
    model_weights = if (modelled) everyone,
    normalize = state$plan$normalize || estimator$weights == "equal"
  )
  inputs <- function(response, fitted, values = weights$values) {
    fitted <- if (modelled) fitted
    c(common, list(weights = values, response = response, fitted = fitted))
  }
  responses <- state$responses
  for (name in names(responses)) {
    model <- state$models[[estimator$model]][[name]]
    responses[[name]] <- inputs(responses[[name]]$values, model$fitted)
  }
  ones <- state$plan$ones
  one <- inputs(ones, ones)
  c(
    list(one = one, everyone = inputs(ones, ones, everyone)),
    responses,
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
  target[c("weights", "model_weights", "fitted")] <-
    list(NULL, NULL, one$response)
  list(
    target = target,
    reference = if (estimator$weights == "equal") one else target
  )
}

#' @inheritParams estimator_inputs
#' @param weights A list of factors, from `source_weights()`.
#' @return A list: the `masses`; the `inputs` that they come from, with their
#'   factor as the attribute `weights`; and `alias()`, which gives masses that
#'   are the same one name.
#' @noRd
estimator_masses <- function(estimator, state, weights) {
  weights <- weights[[estimator$weights]]
  inputs <- estimator_inputs(estimator, state, weights)
  threads <- state$plan$threads
  alias <- function(names) {
    replace(names, names == "everyone" & is.null(weights$everyone), "one")
  }
  mass <- function(name) {
    if (alias(name) == name) cpp_estimator_mass(inputs[[name]]) else masses$one
  }
  # For one or two metrics, the masses are not worth storing.
  total <- if (length(state$statistics) > 2L) {
    function(name, k) cpp_column_dots(masses[[name]], k)
  } else {
    function(name, k) cpp_estimator_total(inputs[[name]], k, threads)
  }
  masses <- new_masses(names(inputs), mass, total)
  list(
    inputs = `attr<-`(inputs, "weights", weights),
    masses = masses,
    alias = alias
  )
}

#' The estimators, where the default must yield to what the target lacks
#' @param estimator The user's checked `estimator`, or `NULL`.
#' @param metrics A list of metrics.
#' @param study A study with predictions.
#' @return Character.
#' @noRd
settle_estimators <- function(estimator, metrics, study) {
  check_label_estimator(estimator, study)
  if (is_alone(study)) {
    return(sample_estimator(estimator))
  }
  predicts_target <- !anyNA(study$rows$prediction, recursive = TRUE)
  if (!predicts_target && (has_labels(study) || "model_based" %in% estimator)) {
    refuse("prediction", c(
      "Labels and the model-based estimator need predictions in the target.",
      i = "Give the target the model's columns."
    ))
  }
  needy <- names(metrics)[
    metric_flags(metrics, "by_prediction") & !predicts_target
  ]
  timed <- names(metrics)[metric_flags(metrics, "timed")]
  check_unmodelled(without(estimator, "labelled"), needy, timed)
  leading <- c(
    if (has_labels(study)) "labelled",
    if (length(c(needy, timed)) == 0L) "doubly_robust",
    "weighting"
  )
  estimator %||% c(utils::head(leading, 2L), "naive")
}

#' @param estimator Character.
#' @param needy,timed Character: metrics that lack the target's predictions, and
#'   those that read times.
#' @noRd
check_unmodelled <- function(estimator, needy, timed) {
  models <- estimator_models[estimator]
  if (length(needy) > 0L && "fitted" %in% models) {
    refuse("prediction", c(
      "With an outcome model, {.val {needy}} need{?s/} predictions in the
       target.",
      i = "Give the target the model's columns, or use
           {.code estimator = \"weighting\"}."
    ))
  }
  if (length(timed) > 0L && any(models != "none")) {
    refuse("argument", c(
      "{.val {timed}} read{?s/} the order of events, which no outcome model
       gives.",
      i = "Use {.code estimator = \"weighting\"}."
    ))
  }
}

check_label_estimator <- function(estimator, study) {
  if ("labelled" %in% estimator && !has_labels(study)) {
    refuse("argument", "The {.val labelled} estimator needs
                        {.arg target_outcome} in {.fn transport_data}.")
  }
}

# The first that rests on the source's outcomes.
transport_estimator <- function(estimator) {
  c(without(estimator, "labelled"), "doubly_robust")[1L]
}

sample_estimator <- function(estimator) {
  if (!all(estimator == "naive")) {
    refuse_argument("estimator", "left out when there is no target")
  }
  "naive"
}
