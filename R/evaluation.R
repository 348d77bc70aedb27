# Judging one model or several, on the same rows with the same weights.

#' Gather the rows, outcomes and predictions that judge some models
#' @param predictors A list of predictors.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_performance()`.
#' @return A list: the `predictors`, each with its `coder` and a flag `in_both`,
#'   whether the target has what it needs; the `sample`, whose `rows$prediction`
#'   and `rows$origin` (the training row that each row is) have a column for
#'   each; `adjust` (from `resolve_adjust()`); and the frozen `by`, `censoring`
#'   and `outcome_model`.
#' @noRd
prepare_evaluation <- function(predictors, data, settings) {
  data <- unclass(data)
  accounts <- outcome_accounts(predictors)
  response <- shared_response(accounts, settings[["outcome"]], data)
  check_survival_arguments(check_survival(response, data), settings)
  if (is_survival(response) && is.null(settings$horizon)) {
    refuse_without_horizon()
  }
  outcome <- formula_columns(response)
  columns <- unlist(lapply(predictors, `[[`, "column"))
  freeze <- formula_freezer(data, c(outcome, columns))
  inputs <- lapply(predictors, function(x) freeze(x$inputs))
  outcome_model <- freeze(settings$outcome_model)
  check_not_outcome(outcome_model, outcome, "outcome_model")
  by <- freeze(settings$by)
  check_not_outcome(by, outcome, "by")
  censoring <- freeze(settings$censoring)
  read <- lapply(inputs, formula_columns)
  adjust_for <- function(read) {
    default <- if (is.null(settings$adjust)) shared_terms(predictors, freeze)
    resolve_adjust(settings$adjust, data, default, read, outcome, columns)
  }
  adjust <- adjust_for(
    distinct(c(unlist(read), without(formula_columns(by), columns)))
  )
  check_survival_unused(
    response,
    list(
      by = by,
      adjust = adjust$formula,
      censoring = censoring,
      outcome_model = outcome_model
    )
  )
  shared <- distinct(c(
    formula_columns(adjust$formula),
    formula_columns(outcome_model),
    formula_columns(by),
    observed_columns(data$target, columns)
  ))
  needed <- c(unlist(read), columns)
  formulas <- c(
    list(adjust$formula),
    unlist(inputs),
    outcome_model,
    by,
    censoring
  )
  sample <- build_sample(
    data,
    shared,
    c(needed, outcome, formula_columns(censoring)),
    c(formulas, response_term(response)),
    settings
  )
  sample <- add_shared_outcome(sample, response, accounts, settings)
  # A model is never shown an outcome, unless it is one of its own inputs.
  sample$hidden <- without(outcome, c(shared, needed))
  for (j in seq_along(predictors)) {
    predictors[[j]]$coder <- model_coder(predictors[[j]], data)
    predictors[[j]]$in_both <- is.null(data$target$summary) &&
      !anyNA(match(c(predictors[[j]]$column, read[[j]]), shared))
  }
  setting <- function(terms) {
    check_survival_unused(response, list(formula = terms))
    own <- adjust_for(formula_columns(terms))
    list(adjust = own$formula, censoring = censoring %||% censoring_terms(own))
  }
  predictors <- fit_recipes(predictors, sample, setting, settings)
  sample <- add_predictions(sample, predictors, data, settings$na_action)
  list(
    predictors = predictors,
    sample = add_origins(sample, predictors, data, response),
    adjust = adjust,
    by = by,
    censoring = censoring %||% censoring_terms(adjust),
    outcome_model = outcome_model
  )
}

#' @param sample A sample with a column of predictions for each model.
#' @param j Integer.
#' @return The sample of one model.
#' @noRd
model_sample <- function(sample, j) {
  for (name in among(
    c("prediction", "origin", "full_fit"),
    names(sample$rows)
  )) {
    sample$rows[[name]] <- sample$rows[[name]][, j]
  }
  sample
}

#' Validate, weight, estimate and check
#' @param evaluation From `prepare_evaluation()`.
#' @inheritParams prepare_evaluation
#' @return For each model, what `judge_model()` gives.
#' @noRd
evaluate <- function(evaluation, settings) {
  metrics <- settle_metrics(
    settings$metrics,
    evaluation$sample$outcome,
    settings$threshold
  )
  settings$estimator <- settle_estimators(
    settings$estimator,
    metrics,
    !anyNA(evaluation$sample$rows$prediction)
  )
  validated <- validate(evaluation, settings)
  sample <- add_censoring(validated$sample, evaluation$censoring)
  if (settings$inference != "none") {
    sample <- check_clusters(sample)
  }
  weighting <- weigh_sample(sample, evaluation$adjust, settings)
  subgroups <- subgroup_members(evaluation$by, weighting$sample)
  settings$metrics <- expand_metrics(metrics, settings$threshold, subgroups)
  # One seed pairs the models' replicates.
  if (settings$inference == "bootstrap" || settings$validation == "optimism") {
    settings$seed <- draw_seed()
  }
  lapply(seq_along(evaluation$predictors), function(j) {
    weighting$sample <- model_sample(weighting$sample, j)
    weighting$result$sample <- storable(weighting$sample)
    judge_model(evaluation, j, validated$models[[j]], weighting, settings)
  })
}

#' @inheritParams evaluate
#' @param j Integer: which model.
#' @param validation That model's, from `validate()`.
#' @param weighting From `weigh_sample()`, with that model's sample.
#' @return A list: what `infer()` gave (`inferred`), the `metrics`, and the
#'   `transport_performance` `result`.
#' @noRd
judge_model <- function(evaluation, j, validation, weighting, settings) {
  predictor <- evaluation$predictors[[j]]
  sample <- weighting$sample
  settings$spread <- predictor$spread
  plan <- new_plan(weighting, evaluation$outcome_model, settings)
  state <- fit_point_estimate(plan, weighting$weighted)
  weighting$result$overlap <- check_loss_overlap(weighting, state)
  inferred <- infer(state, validation, settings)
  inferred$notes <- c(
    inferred$notes,
    doubtful_risks(sample, predictor$follow_up)
  )
  description <- list(
    title = "Performance in the target",
    fields = c(
      Model = predictor$label,
      Outcome = outcome_text(sample$outcome),
      Validation = validation_text(validation) %||% predictor$caveat,
      `Outcome model` = outcome_learner_text(settings$outcome_learner),
      Subgroups = if (!is.null(evaluation$by)) {
        paste("by", code_text(evaluation$by[[2L]]))
      }
    ),
    predicts_target = !anyNA(sample$rows$prediction),
    validation = list(scheme = validation$scheme, folds = validation$folds),
    outcome_model = evaluation$outcome_model,
    outcome_learner = settings$outcome_learner,
    spread = predictor$spread,
    threshold = settings$threshold,
    by = evaluation$by,
    equation = if (is.null(validation$fit)) {
      predictor$equation
    } else {
      predictor$equation_of(validation$fit)
    }
  )
  list(
    inferred = inferred,
    metrics = settings$metrics,
    result = new_performance(inferred, weighting$result, settings, description)
  )
}

#' The result of every performance verb
#' @param inferred From `infer()`. Only the headline's influence is kept.
#' @param weighting A `transport_weights`.
#' @param settings The verb's checked arguments.
#' @param description A list with the `title` and `fields` that head its print,
#'   and whatever else the verb keeps.
#' @noRd
new_performance <- function(inferred, weighting, settings, description) {
  headline <- if (!is.null(inferred$influence)) is_headline(inferred)
  if (!all(headline)) {
    inferred$influence <- inferred$influence[, headline, drop = FALSE]
  }
  fields <- c(
    inferred,
    settings[c("normalize", "inference", "level")],
    description,
    list(outcome = weighting$sample$outcome, weighting = weighting)
  )
  new_result(fields, "transport_performance")
}
