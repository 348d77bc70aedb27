# Judging one model or several, on the same rows with the same weights.

#' Validate, weight, estimate and check
#' @param evaluation From `prepare_evaluation()`.
#' @inheritParams prepare_evaluation
#' @return For each model, what `judge_model()` gives.
#' @noRd
evaluate <- function(evaluation, settings) {
  metrics <- settle_metrics(
    settings$metrics,
    evaluation$study$outcome,
    settings$threshold
  )
  settings$estimator <- settle_estimators(
    settings$estimator,
    metrics,
    evaluation$study
  )
  validated <- validate(evaluation, settings)
  study <- add_censoring(validated$study, evaluation$censoring)
  models <- describe_models(evaluation$predictors, validated$models)
  study <- with_facts(study, models = models)
  if (settings$inference != "none") {
    study <- check_clusters(study)
  }
  settings$subgroup_seed <- if (!is.null(evaluation$by)) draw_seed()
  weighting_of <- model_weightings(study, evaluation$adjust, settings)
  # One seed pairs the models' replicates.
  if (settings$inference == "bootstrap" || settings$validation == "optimism") {
    settings$seed <- draw_seed()
  }
  with_progress(
    seq_along(evaluation$predictors),
    label = "Judging models",
    \(j) {
      weighting <- weighting_of(j)
      settings$earlier <- settings$first[[j]]
      settings$threshold <- settings$earlier$threshold %||%
        settle_threshold(weighting, evaluation$outcome_model, settings)
      subgroups <- names(weighting$subgroups)
      settings$metrics <- expand_metrics(metrics, settings$threshold, subgroups)
      weighting$result$study <- storable(weighting$study)
      judge_model(evaluation, j, validated$models[[j]], weighting, settings)
    }
  )
}

# A study's `models`.
describe_models <- function(predictors, validations) {
  lapply(seq_along(predictors), function(j) {
    list(name = names(predictors)[j], scheme = validations[[j]]$scheme)
  })
}

#' Weight a study and its subgroups for each model
#'
#' The models share their rows. They share their weights too, but for one whose
#' predictions must be balanced, which gets those that it would get alone.
#' @param study A study with its `models`.
#' @param adjust From `resolve_adjust()`.
#' @inheritParams evaluate
#' @return A function of a model's number, giving what `weigh_subgroups()` does.
#' @noRd
model_weightings <- function(study, adjust, settings) {
  once_each <- without_repeats(function(step, ...) step(...))
  shared <- once_each(weigh_study, study, adjust, settings)
  with_subgroups <- once(function() weigh_subgroups(shared, settings))
  function(j) {
    if (!any(study$models[[j]]$name %in% shared$apart)) {
      return(model_weighting(with_subgroups(), j))
    }
    own <- model_study(shared$study, j)
    fixed <- replace(settings, "restrict", FALSE)
    weigh_subgroups(once_each(weigh_study, own, adjust, fixed), settings)
  }
}

#' @inheritParams evaluate
#' @param j Integer: which model.
#' @param validation That model's, from `validate()`.
#' @param weighting From `weigh_study()`, with that model's study.
#' @return A list: what `infer()` gave (`inferred`), the `metrics`, and the
#'   `transport_performance` `result`.
#' @noRd
judge_model <- function(evaluation, j, validation, weighting, settings) {
  predictor <- evaluation$predictors[[j]]
  study <- weighting$study
  settings$spread <- predictor$spread
  plan <- new_plan(weighting, evaluation$outcome_model, settings)
  check_whole_labels(plan, weighting)
  state <- fit_nuisances(plan)
  weighting$result$overlap <- check_loss_overlap(weighting, state)
  inferred <- infer(state, validation, settings)
  sites <- back_test(evaluation, j, settings)
  inferred$notes <- c(
    inferred$notes,
    site_notes(sites),
    model_doubts(study, predictor, validation)
  )
  description <- list(
    title = paste("Performance in the", population_name(study)),
    fields = c(
      judged_fields(predictor, validation, study, settings),
      outcome_model_fields(state),
      Subgroups = subgroups_text(evaluation$by)
    ),
    predicts_target = !anyNA(study$rows$prediction),
    validation = list(scheme = validation$scheme, folds = validation$folds),
    outcome_model = evaluation$outcome_model,
    outcome_learner = settings$outcome_learner,
    spread = predictor$spread,
    threshold = settings$threshold,
    by = evaluation$by,
    by_settings = if (!is.null(evaluation$by)) {
      settings[c("restrict", "balance_prediction", "subgroup_seed")]
    },
    sites = sites,
    labels = label_count_text(study),
    shift = test_outcome_shift(weighting, evaluation$outcome_model, settings),
    equation = judged_equation(predictor, validation$fit)
  )
  list(
    inferred = inferred,
    metrics = settings$metrics,
    result = new_performance(inferred, weighting$result, settings, description)
  )
}

judged_fields <- function(predictor, validation, study, settings) {
  c(
    Model = predictor$label,
    Outcome = outcome_text(study$outcome),
    Threshold = threshold_text(settings$threshold),
    Validation = validation_text(validation) %||% predictor$caveat
  )
}

model_doubts <- function(study, predictor, validation) {
  c(
    doubtful_risks(study, predictor$follow_up),
    if (validation$scheme == "external") implausible_fit(study, predictor)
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
  inferred$influence <- kept_influence(inferred, weighting$study)
  inferred$refits <- NULL
  fields <- c(
    inferred,
    settings[c("normalize", "inference", "level")],
    description,
    list(outcome = weighting$study$outcome, weighting = weighting)
  )
  new_result(fields, "transport_performance")
}

population_name <- function(study) if (is_alone(study)) "sample" else "target"

# What augment() shows: the headline's influence values in the source.
kept_influence <- function(inferred, study) {
  if (!is.null(inferred$influence)) {
    headline <- form_columns(inferred$influence, which(is_headline(inferred)))
    slice_form(headline, part_rows(study, "source"))
  }
}
