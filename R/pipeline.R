# An analysis is a function of the row weights. The estimate, every bootstrap
# replicate and every influence value come from the functions here.

#' Everything about an analysis that row weights do not change
#' @param weighting From `weigh_sample()`.
#' @param outcome_model A frozen formula, or `NULL`.
#' @param settings A list with `metrics` (from `expand_metrics()`), `estimator`,
#'   `normalize`, `threads`, and perhaps `outcome_learner` and the model's
#'   `spread`.
#' @return A plan. A `tilt` may be added to it: a function of the row weights
#'   and the censoring factor that gives another factor.
#' @noRd
new_plan <- function(weighting, outcome_model, settings) {
  chosen <- estimators[settings$estimator]
  check_estimate_count(
    length(settings$metrics) * length(chosen),
    sample_height(weighting$sample)
  )
  models <- estimator_models[settings$estimator]
  learner <- settings$outcome_learner
  list(
    sample = weighting$sample,
    ones = rep(1, sample_height(weighting$sample)),
    in_target = as.double(in_target(weighting$sample)),
    weighter = weighting$weighter,
    censorer = new_censorer(weighting$sample),
    observes_target = !is.null(weighting$sample$strata),
    outcome_design = if (any(models == "fitted")) {
      outcome_design(weighting, outcome_model, learner)
    },
    outcome_learner = learner,
    default_outcome_model = is.null(outcome_model),
    metrics = settings$metrics,
    estimators = chosen,
    implies = any(models == "implied"),
    withheld = c(weighting$result$withheld, learner_withheld(learner)),
    spread = settings$spread %||% 0,
    normalize = settings$normalize,
    threads = settings$threads
  )
}

#' Fit the weights and the outcome models
#' @param plan A plan.
#' @param prediction Double, by row.
#' @param row_weights A matrix, rows by analyses.
#' @param weighted What the weighter gives for them.
#' @return A state: the inputs, the source's `weights`, each metric's statistic
#'   (or the reason that it has none), their `responses`, and the `models` of
#'   those: `fitted` to the source, and `implied` by the predictions.
#' @noRd
fit_nuisances <- function(
  plan,
  prediction,
  row_weights,
  weighted = plan$weighter(row_weights)
) {
  # Weights that leave out part of the target estimate something else.
  for (j in seq_along(weighted$unsupported)) {
    if (length(weighted$unsupported[[j]]) > 0L) weighted$weights[, j] <- NaN
  }
  seen <- if (!is.null(plan$censorer)) plan$censorer(row_weights)
  tilt <- if (!is.null(plan$tilt)) plan$tilt(row_weights, seen)
  cases <- evaluation_cases(plan$sample, prediction)
  statistics <- lapply(plan$metrics, prepare_metric, cases)
  responses <- NULL
  for (statistic in statistics) {
    if (is.list(statistic)) responses <- c(responses, statistic$responses)
  }
  responses <- responses[distinct(names(responses))]
  fitted <- if (!is.null(plan$outcome_design)) {
    lapply(responses, function(response) {
      fit <- response$model %||% function(...) fit_outcome_model(response, ...)
      fit_with_factor(
        \(x) fit(plan, x),
        row_weights,
        multiply_factors(seen, tilt)
      )
    })
  }
  implied <- if (plan$implies) {
    lapply(responses, implied_model, cases, plan$spread, row_weights)
  }
  list(
    plan = plan,
    row_weights = row_weights,
    weights = source_weights(plan$sample, weighted, seen, tilt),
    statistics = statistics,
    responses = responses,
    models = list(fitted = fitted, implied = implied)
  )
}

#' The estimates, in the order of `estimate_cells()`
#' @param state From `fit_nuisances()`.
#' @return A matrix, analyses by cells.
#' @noRd
pipeline_values <- function(state) {
  analyses <- dim(state$row_weights)[2L]
  by_cell(state, analyses, function(statistic, masses, inputs, estimator) {
    statistic$value(masses)
  })
}

#' Compute something for each estimator and metric
#' @param state From `fit_nuisances()`.
#' @param size Integer: the length of that something.
#' @param compute A function of a statistic, and an estimator's masses, inputs
#'   and definition.
#' @return A matrix with `size` rows and a column a cell; `NA` where a metric is
#'   undefined.
#' @noRd
by_cell <- function(state, size, compute) {
  cells <- estimate_cells(state$plan)
  result <- matrix(NA_real_, size, length(cells$id))
  for (name in names(state$plan$estimators)) {
    estimator <- state$plan$estimators[[name]]
    inputs <- estimator_inputs(estimator, state)
    masses <- estimator_masses(inputs, state$plan$threads)
    for (cell in seq_along(cells$id)[cells$estimator == name]) {
      statistic <- state$statistics[[cells$id[cell]]]
      if (is.list(statistic)) {
        result[, cell] <- compute(statistic, masses, inputs, estimator)
      }
      # R would let a gigabyte of temporary columns pile up before collecting.
      if (size > 5e5 && length(cells$id) > 1L) {
        gc(verbose = FALSE, full = FALSE)
      }
    }
  }
  result
}

#' @param plan A plan.
#' @return A list of a metric's `id` and an `estimator`, by estimate.
#' @noRd
estimate_cells <- function(plan) {
  list(
    id = rep(names(plan$metrics), each = length(plan$estimators)),
    estimator = rep(names(plan$estimators), length(plan$metrics))
  )
}

#' The state of the point estimate, whose outcome models must be sound
#' @param plan A plan.
#' @param weighted What the weighter gave for the sample's own row weights.
#' @noRd
fit_point_estimate <- function(plan, weighted) {
  sample <- plan$sample
  amount <- cbind(row_weights(sample))
  state <- fit_nuisances(plan, sample$rows$prediction, amount, weighted)
  for (name in names(state$models$fitted)) {
    for (fit in state$models$fitted[[name]]$fits) {
      check_converged(
        fit,
        "outcome model",
        "Simplify `outcome_model`, or use `estimator = \"weighting\"`."
      )
      if (
        !plan$default_outcome_model && is.null(state$responses[[name]]$model)
      ) {
        check_identified(fit$columns[[1L]], fit$design, "the target")
      }
    }
  }
  state
}
