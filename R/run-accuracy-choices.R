# Which metrics and estimators a diagnostic study can have.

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
  unless <- function(fine, reason) if (!fine) refuse("argument", "{reason}")
  metrics <- chosen$metrics
  crude <- is.null(diagnostic$standardize)
  unless(
    !diagnostic$cases_only || (all(metrics == "sensitivity") && crude),
    "A target of cases alone gives only their crude sensitivity."
  )
  unless(
    !diagnostic$marker || !is.null(settings$threshold) || all(metrics == "auc"),
    "A measurement needs a `threshold` for any metric but the AUC."
  )
  unless(
    !"auc" %in% metrics ||
      (all(estimator_models[chosen$estimator] == "none") && crude),
    "The AUC can have neither an outcome model nor `standardize`."
  )
  unless(
    is.null(diagnostic$by) || is.null(diagnostic$prevalence),
    "A given `prevalence` is not that of each subgroup, so cannot go with `by`."
  )
}

check_plain_design <- function(data, settings) {
  if (
    !is.null(c(data$source$roles$site, data$target$labels)) ||
      "labelled" %in% settings$estimator
  ) {
    refuse("argument", c(
      "{.fn transport_accuracy} cannot use {.arg site} or {.arg
       target_outcome}.",
      i = "Give the test to {.fn transport_performance} as a column of 0 and 1,
           with {.code threshold = 0.5}."
    ))
  }
}
