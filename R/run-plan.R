# The plan of an analysis: the whole's, with those of its other populations.

#' Everything about an analysis that row weights do not change
#' @param weighting From `weigh_subgroups()`.
#' @param outcome_model A frozen formula, or `NULL`.
#' @param settings A list with `metrics` (from `expand_metrics()`), `estimator`,
#'   `normalize`, `threads`, and perhaps `outcome_learner` and the model's
#'   `spread`.
#' @return The whole's plan (see `population_plan()`), with the plans of its
#'   other `populations`: its subgroups, then the labelled rows of each. It has
#'   the `ids` of all their metrics and the names of their estimators, in
#'   `order`.
#' @noRd
new_plan <- function(weighting, outcome_model, settings) {
  metrics <- settings$metrics
  order <- settings$estimator
  check_estimate_count(length(metrics) * length(order))
  if (any(vapply(weighting$study$parts, \(x) table_kind(x)$own_design, TRUE))) {
    check_influence_count(length(metrics), study_height(weighting$study))
  }
  group <- vapply(metrics, `[[`, 0L, "group")
  plan_of <- function(j, make, estimator) {
    settings[c("metrics", "estimator")] <- list(metrics[group == j], estimator)
    part_plan(
      make,
      c(list(weighting), weighting$subgroups)[[j + 1L]],
      outcome_model,
      settings
    )
  }
  subgroups <- seq_along(weighting$subgroups)
  settings$metrics <- metrics[group == 0L]
  settings$estimator <- without(order, "labelled")
  plan <- population_plan(weighting, outcome_model, settings)
  plan$ids <- names(metrics)
  plan$order <- order
  plan$populations <- c(
    lapply(subgroups, plan_of, subgroup_plan, settings$estimator),
    if ("labelled" %in% order) {
      lapply(c(0L, subgroups), plan_of, label_plan, "labelled")
    }
  )
  plan
}

subgroup_plan <- function(weighting, outcome_model, settings) {
  plan <- population_plan(weighting, outcome_model, settings)
  c(plan, list(rows = weighting$rows))
}

#' @param make A function like `population_plan()`.
#' @inheritParams new_plan
#' @return Its plan; or else a `failure`, with any `problem` that was raised.
#' @noRd
part_plan <- function(make, weighting, outcome_model, settings) {
  if (!is.null(weighting$failure)) {
    return(failed_plan(settings, weighting$failure))
  }
  tryCatch(
    make(
      weighting,
      varying_terms(outcome_model, weighting$study$frame),
      settings
    ),
    transportpred_error = function(problem) {
      c(failed_plan(settings, reason_text(problem)), list(problem = problem))
    }
  )
}

failed_plan <- function(settings, reason) {
  chosen <- estimators[settings$estimator]
  list(metrics = settings$metrics, estimators = chosen, failure = reason)
}

failed_state <- function(plan, reason = plan$failure) {
  list(plan = plan, statistics = lapply(plan$metrics, function(x) reason))
}

#' Change the whole's plan and those of its other populations
#' @param plan A plan.
#' @param change A function of a plan. The others have their `rows`.
#' @noRd
map_plans <- function(plan, change) {
  plan$populations <- lapply(plan$populations, function(x) {
    if (is.null(x$failure)) change(x) else x
  })
  change(plan)
}

#' @param plan A plan.
#' @param judged From `pool_folds()`.
#' @return The plan, with those predictions.
#' @noRd
with_predictions <- function(plan, judged) {
  map_plans(plan, function(plan) {
    own <- judged
    if (!is.null(plan$rows)) {
      own <- slice_columns(judged, plan$rows)
      own$aligned <- own[[
        if (isTRUE(plan$of_whole)) "aligned" else "aligned_within"
      ]]
    }
    plan$study <- with_columns(plan$study, columns = own)
    plan
  })
}
