# An analysis is a function of the row weights. The estimate, every bootstrap
# replicate and every influence value come from the functions here.

#' Everything about an analysis that row weights do not change
#' @param weighting From `weigh_sample()`.
#' @param outcome_model A frozen formula, or `NULL`.
#' @param settings A list with `metrics`, `estimator`, `normalize`, `threads`.
#' @return A plan.
#' @noRd
new_plan <- function(weighting, outcome_model, settings) {
  chosen <- estimators[settings$estimator]
  modelled <- any(vapply(chosen, `[[`, TRUE, "model"))
  list(
    sample = weighting$sample,
    weighter = weighting$weighter,
    outcome_design = if (modelled) outcome_design(weighting, outcome_model),
    default_outcome_model = is.null(outcome_model),
    metrics = settings$metrics,
    estimators = chosen,
    normalize = settings$normalize,
    threads = settings$threads
  )
}

#' Fit the weights and the outcome models
#' @param plan A plan.
#' @param prediction Double, by row.
#' @param row_weights A matrix, rows by analyses.
#' @param weighted What the weighter gives for them.
#' @return A state: the inputs, each metric's statistic (or the reason that it
#'   has none), their `responses`, and the `models` of those.
#' @noRd
fit_nuisances <- function(
  plan,
  prediction,
  row_weights,
  weighted = plan$weighter(row_weights)
) {
  # Weights that leave out part of the target estimate something else.
  weighted$weights[, lengths(weighted$unsupported) > 0L] <- NaN
  cases <- evaluation_cases(plan$sample, prediction)
  statistics <- lapply(plan$metrics, prepare_metric, cases)
  defined <- Filter(is.list, statistics)
  responses <- do.call(c, unname(lapply(defined, `[[`, "responses")))
  responses <- responses[!duplicated(names(responses))]
  models <- if (!is.null(plan$outcome_design)) {
    lapply(
      responses,
      fit_outcome_model,
      plan$outcome_design,
      row_weights * cases$in_source,
      plan$default_outcome_model,
      plan$threads
    )
  }
  list(
    plan = plan,
    row_weights = row_weights,
    weighted = weighted,
    statistics = statistics,
    responses = responses,
    models = models
  )
}

prepare_metric <- function(metric, cases) {
  y <- cases$y[cases$in_source]
  if (cases$binary && all(y == y[1L])) {
    return(paste(
      "the source has no",
      if (y[1L] == 1) "non-events" else "events"
    ))
  }
  metric$prepare(cases)
}

#' The estimates, in the order of `estimate_cells()`
#' @param state From `fit_nuisances()`.
#' @return A matrix, analyses by cells.
#' @noRd
pipeline_values <- function(state) {
  analyses <- ncol(state$row_weights)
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
  result <- matrix(NA_real_, size, nrow(cells))
  for (name in names(state$plan$estimators)) {
    estimator <- state$plan$estimators[[name]]
    inputs <- estimator_inputs(estimator, state)
    masses <- lapply(inputs, cpp_estimator_mass)
    for (cell in which(cells$estimator == name)) {
      statistic <- state$statistics[[cells$metric[cell]]]
      if (is.list(statistic)) {
        result[, cell] <- compute(statistic, masses, inputs, estimator)
      }
    }
  }
  result
}

#' @param plan A plan.
#' @return A data frame of `metric` and `estimator`, a row for each estimate.
#' @noRd
estimate_cells <- function(plan) {
  new_frame(list(
    metric = rep(names(plan$metrics), each = length(plan$estimators)),
    estimator = rep(names(plan$estimators), length(plan$metrics))
  ))
}

#' The state of the point estimate, whose outcome models must be sound
#' @param plan A plan.
#' @param weighted What the weighter gave for the sample's own row weights.
#' @noRd
fit_point_estimate <- function(plan, weighted) {
  sample <- plan$sample
  amount <- cbind(row_weights(sample))
  state <- fit_nuisances(plan, sample$rows$prediction, amount, weighted)
  for (model in state$models) {
    check_converged(
      model$fit,
      "outcome model",
      paste(
        "Give a simpler `outcome_model`, or use `estimator = \"weighting\"`."
      )
    )
    if (!state$plan$default_outcome_model) {
      check_identified(model$fit$columns[[1L]], model$fit$design, "the target")
    }
  }
  state
}
