# Estimating a diagnostic test's accuracy in one imputation.

#' @param diagnostic From `read_diagnostic()`.
#' @param metrics Character.
#' @param settings The checked arguments, with the estimators settled.
#' @return A list: the `weighting`, the `metrics` and the `plan`.
#' @noRd
plan_accuracy <- function(diagnostic, metrics, settings) {
  study <- diagnostic_study(diagnostic, settings)
  estimated <- is.null(diagnostic$prevalence) &&
    any(c("ppv", "npv") %in% metrics)
  if (estimated && settings$na_action == "omit") {
    check_prevalence_kept(diagnostic, study)
  }
  if (settings$inference != "none") {
    study <- check_clusters(study)
  }
  if (
    has_target(diagnostic$data) &&
      !diagnostic$knows &&
      !is.null(diagnostic$prevalence)
  ) {
    settings$tilted_to <- diagnostic$prevalence
  }
  adjust <- with_disease_interactions(diagnostic, study, settings)
  study <- add_subgroups(
    settle_terms(study, list(adjust$formula), settings),
    diagnostic$by
  )
  settings$subgroup_seed <- if (!is.null(diagnostic$by)) draw_seed()
  weighting <- weigh_subgroups(weigh_study(study, adjust, settings), settings)
  settings$metrics <- expand_metrics(
    accuracy_metrics(metrics, diagnostic),
    settings$threshold,
    names(weighting$subgroups)
  )
  list(
    weighting = weighting,
    metrics = settings$metrics,
    plan = new_plan(weighting, diagnostic$outcome_model, settings)
  )
}

#' @param formulas A named list, with a formula for each test.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_accuracy()`.
#' @return For each test, what `judge_model()` gives for a model.
#' @noRd
evaluate_tests <- function(formulas, data, settings) {
  judge <- without_repeats(function(formula) {
    evaluate_accuracy(read_diagnostic(formula, data, settings), settings)
  })
  if (length(formulas) == 1L) {
    return(lapply(formulas, judge))
  }
  # One seed pairs the tests' replicates.
  seed <- draw_seed()
  judged <- lapply(formulas, function(x) with_own_seed(seed, judge(x)))
  check_same_rows(field_of(judged, "result"), "test")
  if (length(unique(lapply(judged, \(x) names(x$metrics)))) > 1L) {
    refuse("argument", "The tests have different default metrics. Give {.arg metrics}.")
  }
  judged
}

evaluate_accuracy <- function(diagnostic, settings) {
  check_plain_design(diagnostic$data, settings)
  chosen <- accuracy_choices(diagnostic, settings)
  settings$estimator <- chosen$estimator
  planned <- plan_accuracy(diagnostic, chosen$metrics, settings)
  weighting <- planned$weighting
  inferred <- infer(fit_nuisances(planned$plan), list(), settings)
  inferred$notes <- c(inferred$notes, chosen$note)
  description <- list(
    title = paste("Accuracy in the", population_name(weighting$study)),
    fields = accuracy_fields(diagnostic, weighting, settings),
    marker = diagnostic$marker && is.null(diagnostic$standardize)
  )
  list(
    inferred = inferred,
    metrics = planned$metrics,
    result = new_performance(inferred, weighting$result, settings, description)
  )
}

accuracy_choices <- function(diagnostic, settings) {
  alone <- !has_target(diagnostic$data)
  if (alone) {
    sample_estimator(settings$estimator)
  }
  if ("model_based" %in% settings$estimator) {
    refuse("argument", "{.val model_based} needs a model's predicted risks.")
  }
  chosen <- list(
    metrics = settings$metrics %||% default_accuracy(diagnostic, settings),
    estimator = settings$estimator %||% c(if (!alone) "weighting", "naive")
  )
  check_accuracy_metrics(chosen, diagnostic, settings)
  if (
    !knows_prevalence(diagnostic, settings) &&
      any(c("ppv", "npv") %in% chosen$metrics)
  ) {
    chosen$note <- paste(
      "PPV and NPV need a `prevalence`; or `sampling = \"cohort\"`, if the",
      "sample's own is the population's."
    )
    if (!is.null(settings$metrics)) {
      refuse("argument", "{chosen$note}")
    }
    chosen$metrics <- setdiff(chosen$metrics, c("ppv", "npv"))
  }
  chosen
}

default_accuracy <- function(diagnostic, settings) {
  if (diagnostic$cases_only) {
    "sensitivity"
  } else if (diagnostic$marker && is.null(settings$threshold)) {
    "auc"
  } else {
    names(accuracy_formulas)
  }
}

check_accuracy_metrics <- function(chosen, diagnostic, settings) {
  metrics <- chosen$metrics
  broken <- c(
    "A target of cases alone gives only their crude sensitivity." = diagnostic$cases_only &&
      (any(metrics != "sensitivity") || !is.null(diagnostic$standardize)),
    "A measurement needs a `threshold` for any metric but the AUC." = diagnostic$marker &&
      is.null(settings$threshold) &&
      any(metrics != "auc"),
    "The AUC can have neither an outcome model nor `standardize`." = "auc" %in%
      metrics &&
      (any(estimator_models[chosen$estimator] != "none") ||
        !is.null(diagnostic$standardize)),
    "A given `prevalence` is not that of each subgroup, so cannot go with `by`." = !is.null(
      diagnostic$by
    ) &&
      !is.null(diagnostic$prevalence)
  )
  for (reason in names(which(broken))) {
    refuse("argument", "{reason}")
  }
}

accuracy_fields <- function(diagnostic, weighting, settings) {
  study <- weighting$study
  shares <- population_shares(study, weighting$result$weights)
  prevalence <- if (!is.null(diagnostic$prevalence)) {
    paste(percent_text(diagnostic$prevalence), "as given")
  } else if (diagnostic$knows) {
    paste(
      percent_text(sum(shares$target * study$frame[[diagnostic$disease]])),
      "in the target"
    )
  } else if (knows_prevalence(diagnostic, settings)) {
    paste(
      percent_text(sum(shares$weighted * study$rows$y)),
      "estimated from a cohort source"
    )
  }
  c(
    Test = paste0(
      diagnostic$test,
      sprintf(" (positive: %s)", diagnostic$positive)
    ),
    Disease = outcome_text(study$outcome),
    Prevalence = prevalence,
    `Outcome model` = outcome_learner_text(settings$outcome_learner),
    Subgroups = subgroups_text(diagnostic$by),
    Standardised = if (!is.null(diagnostic$standardize)) {
      paste("over", code_text(diagnostic$standardize[[2L]]))
    }
  )
}

check_plain_design <- function(data, settings) {
  if (
    !is.null(c(data$source$roles$site, data$target$labels)) ||
      "labelled" %in% settings$estimator
  ) {
    refuse("argument", c(
      "{.fn transport_accuracy} cannot use {.arg site} or {.arg target_outcome}.",
      i = "Give the test to {.fn transport_performance} as a column of 0 and 1,
           with {.code threshold = 0.5}."
    ))
  }
}
