# Estimating a diagnostic test's accuracy in one imputation.

#' @param diagnostic From `read_diagnostic()`.
#' @param metrics Character.
#' @param settings The checked arguments, with the estimators settled.
#' @return A list: the `weighting` and the `plan`.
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
    settings$reweight <- prevalence_tilt(diagnostic$prevalence)
  }
  weighting <- weigh_study(study, diagnostic$adjust, settings)
  metrics <- accuracy_metrics(metrics, diagnostic, weighting$study)
  settings$metrics <- expand_metrics(metrics, settings$threshold)
  list(
    weighting = weighting,
    plan = new_plan(weighting, diagnostic$outcome_model, settings)
  )
}

evaluate_accuracy <- function(diagnostic, settings) {
  check_plain_design(diagnostic$data, settings)
  chosen <- accuracy_choices(diagnostic, settings)
  settings$estimator <- chosen$estimator
  planned <- plan_accuracy(diagnostic, chosen$metrics, settings)
  weighting <- planned$weighting
  state <- fit_nuisances(planned$plan)
  result <- new_performance(
    infer(state, list(), settings),
    weighting$result,
    settings,
    list(
      title = paste(
        "Accuracy in the",
        if (weighting$result$size$alone) "sample" else "target"
      ),
      fields = accuracy_fields(diagnostic, weighting, settings)
    )
  )
  result$notes <- c(result$notes, chosen$note)
  result
}

accuracy_choices <- function(diagnostic, settings) {
  alone <- !has_target(diagnostic$data)
  if (alone && !all(settings$estimator %in% "naive")) {
    refuse_argument("estimator", "left out when there is no target")
  }
  if ("model_based" %in% settings$estimator) {
    refuse("argument", "{.val model_based} needs a model's predicted risks.")
  }
  chosen <- list(
    metrics = settings$metrics %||% names(accuracy_formulas),
    estimator = settings$estimator %||% c(if (!alone) "weighting", "naive")
  )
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
    Test = sprintf("%s (positive: %s)", diagnostic$test, diagnostic$positive),
    Disease = outcome_text(study$outcome),
    Prevalence = prevalence,
    `Outcome model` = outcome_learner_text(settings$outcome_learner),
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
