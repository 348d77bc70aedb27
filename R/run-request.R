# A verb's arguments, checked singly and together. Tables and weighting methods
# state their own limits: see `new_table_kind()` and `new_weight_method()`.

# An argument has one meaning in every verb. Each check takes a value and a
# name.
argument_checks <- once(function() {
  optional <- function(check, ...) {
    function(x, name) if (!is.null(x)) check(x, ..., name = name)
  }
  needed <- function(check, ...) function(x, name) check(x, ..., name = name)
  alone <- function(check) function(x, name) check(x)
  list(
    method = alone(check_method),
    restrict = check_flag,
    trim = optional(check_number, 0.5, 1),
    na_action = needed(check_choice, c("fail", "omit", "indicator")),
    pool_levels = optional(check_whole, 1L, .Machine$integer.max),
    threads = needed(check_whole, 1L, limits$threads),
    estimator = optional(check_choices, names(estimators)),
    normalize = check_flag,
    outcome_model = \(x, name) if (!is_learner(x)) check_one_sided(x, name),
    inference = needed(check_choice, c("influence", "bootstrap", "none")),
    replicates = needed(check_whole, 2L, limits$replicates),
    level = check_level,
    adjust = check_one_sided,
    balance_prediction = check_flag,
    outcome = alone(check_outcome_argument),
    horizon = alone(check_horizon),
    censoring = check_one_sided,
    event = alone(check_event_argument),
    by = check_covariates,
    standardize = check_covariates,
    prevalence = optional(check_level, example = 0.02),
    sampling = optional(check_choice, c("cohort", "case_control")),
    validation = needed(check_choice, validation_schemes),
    folds = needed(check_whole, 2L, limits$folds)
  )
})

#' @param given The environment of a verb's call.
#' @param ... Arguments that the verb has checked itself.
#' @return The settings: a list of the checked arguments.
#' @noRd
check_request <- function(given, ...) {
  checks <- argument_checks()
  settings <- checks[among(names(checks), names(given))]
  for (name in names(settings)) {
    settings[name] <- list(checks[[name]](given[[name]], name))
  }
  if (is_learner(given[["outcome_model"]])) {
    settings$outcome_learner <- nuisance_learner(given$outcome_model)
  }
  if (identical(settings[["inference"]], "bootstrap")) {
    check_bootstrap(settings)
  }
  c(settings, list(...))
}

#' The settings of a verb that judges models
#' @inheritParams check_request
#' @param fits From `tailored_fits()`. The first gives the defaults.
#' @noRd
performance_settings <- function(given, fits) {
  own <- fit_defaults(fits)
  given$method <- given$method %||% own$method
  horizons <- check_horizons(given$horizon %||% own$horizon)
  given$horizon <- horizons[length(horizons)]
  given$pool_levels <- given$pool_levels %||% own$pool_levels
  if (isTRUE(own$indicates) && identical(given$na_action, "fail")) {
    given$na_action <- "indicator"
  }
  check_request(
    given,
    horizons = horizons,
    metrics = check_metrics(given$metrics),
    threshold = if (
      is.null(given$threshold) || is_threshold_rule(given$threshold)
    ) {
      given$threshold
    } else {
      if (is.list(given$threshold)) {
        refuse_argument("threshold", "numbers, or one rule")
      }
      check_thresholds(given$threshold, TRUE)
    }
  )
}

check_bootstrap <- function(settings) {
  reasons <- c(
    `these weights` = method_definition(settings$method)$no_bootstrap,
    `a learner as outcome model` = if (!is.null(settings$outcome_learner)) {
      learner_method()$no_bootstrap
    }
  )
  if (length(reasons) > 0L) {
    refuse("argument", c(
      "The bootstrap is not valid with {names(reasons)[1]}: {reasons[[1]]}.",
      i = "Use {.code inference = \"influence\"}."
    ))
  }
}

# These give reasons to withhold an interval, named by estimator.

learner_withheld <- function(outcome_learner) {
  if (!is.null(outcome_learner)) {
    list(
      outcome = "a learner's outcome model alone leaves a bias of unknown size"
    )
  }
}

own_fit_withheld <- function(scheme, inference) {
  if (scheme != "external" && inference == "influence") {
    list(
      model_based = paste(
        "its error is mostly that of the model's own fit, which only the",
        "bootstrap allows for"
      )
    )
  }
}
