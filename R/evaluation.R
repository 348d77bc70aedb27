#' Gather the rows, outcomes and predictions that judge a model
#' @param predictor A predictor.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_performance()`.
#' @return A list: the `sample`, the training row that is each row's `origin`,
#'   the `coder` that puts its frame in the model's coding,
#'   `adjust` (from `resolve_adjust()`) and the frozen `by` and
#'   `outcome_model`.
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
  by <- freeze(settings$by)
  check_not_outcome(by, outcome, "by")
  adjust <- resolve_adjust(
    settings$adjust,
    data,
    predictor$terms,
    c(formula_columns(inputs), setdiff(formula_columns(by), predictor$column)),
    outcome,
    not_covariates
  )
  shared <- unique(c(
    formula_columns(adjust$formula),
    formula_columns(outcome_model),
    formula_columns(by),
    observed_columns(data$target, predictor$column)
  ))
  needed <- c(formula_columns(inputs), predictor$column)
  formulas <- c(
    adjust$formula,
    inputs,
    outcome_model,
    by,
    response_term(response)
  )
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
    by = by,
    outcome_model = outcome_model
  )
}

#' Validate, weight, estimate and check
#' @inheritParams prepare_evaluation
#' @param evaluation From `prepare_evaluation()`.
#' @return A `transport_performance`.
#' @noRd
evaluate <- function(predictor, evaluation, settings) {
  metrics <- settle_metrics(
    settings$metrics,
    evaluation$sample$outcome,
    settings$threshold
  )
  predicts_target <- !anyNA(evaluation$sample$rows$prediction)
  settings$estimator <- settle_estimators(
    settings$estimator,
    metrics,
    predicts_target
  )
  validated <- validate(evaluation, predictor, settings)
  sample <- validated$sample
  if (settings$inference != "none") {
    sample <- check_clusters(sample)
  }
  weighting <- weigh_sample(sample, evaluation$adjust, settings)
  subgroups <- subgroup_members(evaluation$by, weighting$sample)
  settings$metrics <- expand_metrics(metrics, settings$threshold, subgroups)
  plan <- new_plan(weighting, evaluation$outcome_model, settings)
  state <- fit_point_estimate(plan, weighting$weighted)
  weighting$result$overlap <- check_loss_overlap(weighting$result, state)
  new_performance(
    state,
    validated$refit,
    weighting$result,
    settings,
    list(
      title = "Performance in the target",
      fields = c(
        Model = predictor$label,
        Outcome = outcome_text(sample$outcome),
        Validation = validation_text(validated),
        Subgroups = if (!is.null(subgroups)) {
          paste("by", code_text(evaluation$by[[2L]]))
        }
      ),
      predicts_target = predicts_target,
      validation = list(scheme = validated$scheme, folds = validated$folds),
      outcome_model = evaluation$outcome_model
    )
  )
}

#' The result of every performance verb
#' @inheritParams infer
#' @param weighting A `transport_weights`.
#' @param description A list with the `title` and `fields` that head its print,
#'   and whatever else the verb keeps.
#' @noRd
new_performance <- function(state, refit, weighting, settings, description) {
  fields <- c(
    infer(state, refit, settings),
    settings[c("normalize", "inference", "level")],
    description,
    list(outcome = state$plan$sample$outcome, weighting = weighting)
  )
  new_result(fields, "transport_performance")
}
