# Planning which of the target's rows to label.
#
# The labelled estimate's variance is `known + sum(noise / chance)`: a part from
# the covariates, which every row has, and one from the outcomes of those drawn.

#' @param x A `transport_performance` with no imputations.
#' @param metrics From `expand_metrics()`: one metric.
#' @param threads Integer.
#' @return A list: the variance that is `known`, and each target row's `noise`.
#' @noRd
label_variances <- function(x, metrics, threads) {
  weighting <- stored_weighting(x, threads)
  state <- fit_nuisances(restore_plan(
    x,
    weighting,
    metrics,
    "outcome",
    threads
  ))
  statistic <- state$statistics[[1L]]
  if (is.character(statistic)) {
    refuse("outcome", "{metrics[[1]]$label} cannot be planned for:
                       {statistic}.")
  }
  study <- weighting$study
  masses <- estimator_masses(estimators$outcome, state, state$weights)$masses
  slopes <- lapply(
    stats::setNames(nm = names(state$responses)),
    slope_in,
    slopes = statistic$slopes(masses)
  )
  rows <- part_rows(study, "target")
  share <- proportions(row_weights(study)[rows])
  influence <- as.matrix(pipeline_influence(state)) * !study$rows$labelled
  # Labels that are lost to follow-up are taken to be as many as in the source.
  seen <- drop(censoring_weights(study) * study$rows$labelled)
  list(
    known = drop(influence_variance(influence, study)$vcov),
    noise = share^2 *
      outcome_noise(slopes, state)[rows] *
      sum(seen^2) /
      sum(seen)
  )
}

#' The variance, given the covariates, of what a row's outcome adds to a metric
#' @param slopes A named list: the metric's derivative in each response's mass.
#' @param state From `fit_nuisances()`.
#' @noRd
outcome_noise <- function(slopes, state) {
  total <- function(values) Reduce(`+`, Map(`*`, slopes, values), 0)
  fitted <- lapply(state$models$fitted, function(x) drop(x$fitted))
  if (state$plan$study$classed) {
    # At most one of the responses is 1.
    return(
      pmax(total(Map(`*`, slopes, fitted)) - total(fitted)^2, 0) +
        0 * state$plan$ones
    )
  }
  squares <- total(Map(
    \(x, fitted) x$values - fitted,
    state$responses,
    fitted
  ))^2
  squares <- list(
    values = squares * state$plan$study$rows$labelled,
    kind = "positive"
  )
  drop(fit_outcome_model(squares, state$plan, state$row_weights)$fitted)
}

#' Chances that follow the outcomes' noise, but never fall far below even ones
#' @param noise Double, by row.
#' @param n Number: their sum.
#' @noRd
label_probabilities <- function(noise, n) {
  size <- 0.2 / length(noise) + 0.8 * proportions(sqrt(noise) + 1e-300)
  certain <- logical(length(size))
  repeat {
    chance <- replace(
      size * (n - sum(certain)) / sum(size[!certain]),
      certain,
      1
    )
    if (all(chance <= 1)) {
      return(chance)
    }
    certain <- chance >= 1
  }
}

# Systematic sampling in a random order draws exactly `sum(chance)` rows.
draw_labels <- function(chance) {
  order <- sample.int(length(chance))
  steps <- floor(c(0, cumsum(chance[order])) + stats::runif(1L))
  replace(logical(length(chance)), order, diff(steps) > 0)
}
