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
    refuse("argument", "The tests have different default metrics. Give {.arg
                        metrics}.")
  }
  judged
}

evaluate_accuracy <- function(diagnostic, settings) {
  check_plain_design(diagnostic$data, settings)
  chosen <- accuracy_choices(diagnostic, settings)
  settings$estimator <- chosen$estimator
  planned <- plan_accuracy(diagnostic, chosen$metrics, settings)
  weighting <- planned$weighting
  state <- fit_nuisances(planned$plan)
  inferred <- infer(state, list(), settings)
  inferred$notes <- c(inferred$notes, chosen$note)
  description <- list(
    title = paste("Accuracy in the", population_name(weighting$study)),
    fields = c(
      accuracy_fields(diagnostic, weighting, settings),
      outcome_model_fields(state)
    ),
    marker = diagnostic$marker && is.null(diagnostic$standardize)
  )
  list(
    inferred = inferred,
    metrics = planned$metrics,
    result = new_performance(inferred, weighting$result, settings, description)
  )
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
    Subgroups = subgroups_text(diagnostic$by),
    Standardised = if (!is.null(diagnostic$standardize)) {
      paste("over", code_text(diagnostic$standardize[[2L]]))
    }
  )
}
