# A row's influence is its weight times the derivative of the estimate in that
# weight, taken through the participation and outcome models too.

#' @param state From `fit_population()`, with one column.
#' @return A matrix, rows by cells.
#' @noRd
population_influence <- function(state) {
  through_models <- lapply(state$models, lapply, function(x) x$pullback())
  amount <- drop(state$row_weights)
  by_row <- function(x) {
    as.double(if (length(x) == 1L) rep(x, length(amount)) else x)
  }
  influence <- by_cell(
    state,
    length(amount),
    function(statistic, masses, inputs, estimator) {
      slopes <- lapply(statistic$slopes(masses), by_row)
      models <- through_models[[estimator$model]]
      change <- mass_derivative(slopes, inputs, attr(inputs, "weights"), models)
      used <- state$models[[estimator$model]][names(slopes)]
      overfit <- Find(length, field_of(used, "overfit"))
      amount * change * (if (is.null(overfit)) 1 else overfit())
    }
  )
  through_entry(state$plan$study, influence)
}

#' The derivative, in each row's weight, of some masses times their slopes
#' @param slopes A named list of doubles, by row.
#' @param inputs From `estimator_inputs()`.
#' @param weights The factor that they were given, or `NULL`.
#' @param through_models A named list of the outcome models' pullbacks.
#' @noRd
mass_derivative <- function(slopes, inputs, weights, through_models) {
  everyone <- weights$everyone
  change <- 0
  if (!is.null(everyone) && !is.null(slopes$everyone)) {
    change <- mass_derivative(slopes["everyone"], inputs, everyone, NULL)
    slopes$everyone <- NULL
  }
  if (length(slopes) == 0L) {
    return(change)
  }
  gradient <- cpp_estimator_gradient(
    inputs[names(slopes)],
    slopes,
    !is.null(everyone)
  )
  change <- change + gradient$row_weights
  for (j in seq_along(slopes)) {
    through_model <- through_models[[names(slopes)[j]]]
    if (!is.null(through_model)) {
      change <- change + through_model(gradient$fitted[[j]])
    }
  }
  if (!is.null(weights)) {
    change <- change + weights$pullback()(gradient$weights)
  }
  if (!is.null(everyone)) {
    change <- change + everyone$pullback()(gradient$model_weights)
  }
  change
}
