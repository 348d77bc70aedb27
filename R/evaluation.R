#' Gather the rows, outcomes and predictions that judge a model
#' @param predictor A predictor.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_performance()`.
#' @return A list: the `sample`, the training row that is each row's `origin`,
#'   the `coder` that puts its frame in the model's coding,
#'   `adjust` (from `resolve_adjust()`) and the frozen `outcome_model`.
#' @noRd
prepare_evaluation <- function(predictor, data, settings) {
  response <- resolve_response(predictor, settings[["outcome"]], data)
  outcome <- formula_columns(response)
  not_covariates <- c(outcome, predictor$column)
  freeze <- function(formula) {
    if (!is.null(formula)) freeze_formula(formula, data, not_covariates)
  }
  inputs <- freeze(predictor$inputs)
  outcome_model <- freeze(settings$outcome_model)
  check_not_outcome(outcome_model, outcome, "outcome_model")
  adjust <- resolve_adjust(
    settings$adjust,
    data,
    predictor$terms,
    formula_columns(inputs),
    outcome,
    not_covariates
  )
  shared <- unique(c(
    formula_columns(adjust$formula),
    formula_columns(outcome_model),
    observed_columns(data$target, predictor$column)
  ))
  needed <- c(formula_columns(inputs), predictor$column)
  formulas <- c(adjust$formula, inputs, outcome_model, response_term(response))
  sample <- build_sample(data, shared, c(needed, outcome), formulas, settings)
  sample <- add_outcome(
    sample,
    response,
    settings$event %||% predictor$event,
    predictor$binary,
    predictor$classes
  )
  # The model is never shown an outcome, unless it is one of its own inputs.
  sample$hidden <- setdiff(outcome, c(shared, needed))
  sample <- add_predictions(
    sample,
    predictor,
    data,
    all(needed %in% shared),
    settings$na_action
  )
  list(
    sample = sample,
    origin = predictor$trained_on(
      sample,
      given_outcome(data, response, sample)
    ),
    coder = model_coder(predictor, data),
    adjust = adjust,
    outcome_model = outcome_model
  )
}

#' Validate, weight, estimate and check
#' @inheritParams prepare_evaluation
#' @param evaluation From `prepare_evaluation()`.
#' @return A `transport_performance`.
#' @noRd
evaluate <- function(predictor, evaluation, settings) {
  outcome <- evaluation$sample$outcome
  settings$metrics <- settle_metrics(settings$metrics, outcome)
  validated <- validate(evaluation, predictor, settings)
  sample <- validated$sample
  if (settings$inference != "none") {
    sample <- check_clusters(sample)
  }
  weighting <- weigh_sample(sample, evaluation$adjust, settings)
  plan <- new_plan(weighting, evaluation$outcome_model, settings)
  state <- fit_point_estimate(plan, weighting$weighted)
  weighting$result$overlap <- check_loss_overlap(weighting$result, state)
  description <- list(
    model = predictor$label,
    outcome = outcome,
    predicts_target = !anyNA(sample$rows$prediction),
    validation = list(scheme = validated$scheme, folds = validated$folds),
    weighting = weighting$result
  )
  fields <- c(
    infer(state, validated$refit, settings),
    settings[c("normalize", "inference", "level")],
    description
  )
  new_result(fields, "transport_performance")
}
