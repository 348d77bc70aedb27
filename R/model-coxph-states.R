# A multi-state coxph of competing risks: a hazard for each cause.

#' @export
as_predictor.coxphms <- function(model, ..., horizon = NULL, event = NULL) {
  check_survival_model(model, horizon, "coxphms")
  slopes <- stats::coef(model, matrix = TRUE)
  slopes[is.na(slopes)] <- 0
  x <- cause_matrix(model, slopes)
  states <- attr(model$y, "states")
  cause <- event_state(states, event, "the model")
  time <- training_times(model)
  check_follow_up(horizon, time, "the model's training rows")
  times <- sort(unique(time[model$y[, 2L] > 0 & at_most(time, horizon)]))
  centre <- colMeans(x)
  relative <- function(x) {
    exp(sweep(x[, rownames(slopes), drop = FALSE], 2L, centre) %*% slopes)
  }
  step <- function(k) {
    y <- survival::Surv(time, model$y[, 2L] == k)
    own <- cox_baseline(y, log(relative(x)[, k]), model$weights, model$method)
    diff(c(0, c(0, own$hazard)[findInterval(times, own$time) + 1L]))
  }
  steps <- matrix(unlist(lapply(seq_along(states), step)), length(times))
  risk <- function(x) cumulative_incidence(relative(x), steps, cause)
  survival_predictor(
    model,
    function(newdata) risk(new_model_matrix(model, newdata)$x),
    fitted = function() risk(x)
  )
}

# The training rows' columns, if every cause has a baseline of its own.
cause_matrix <- function(model, slopes) {
  causes <- paste0("1:", seq_along(attr(model$y, "states")) + 1L)
  if (
    !identical(colnames(slopes), causes) ||
      length(strata_terms(model)) > 0L ||
      anyDuplicated((model$smap %||% model$stratum_map)[1L, ]) > 0L
  ) {
    refuse_survival_model("strata, shared baselines or more than one step")
  }
  x <- tryCatch(
    stats::model.matrix(model)[, rownames(slopes), drop = FALSE],
    error = function(problem) refuse_lost_rows()
  )
  first <- model$linear.predictors[seq_len(nrow(model$y))]
  same <- nrow(x) == length(first) &&
    stats::sd(x %*% slopes[, 1L] - first) < 1e-8
  if (same) x else refuse_lost_rows()
}

#' @param relative A matrix of relative hazards, rows by causes.
#' @param steps A matrix of baseline hazards, times by causes.
#' @param cause Integer.
#' @return Double, by row: the chance of that cause by the last time.
#' @noRd
cumulative_incidence <- function(relative, steps, cause) {
  free <- 1
  risk <- numeric(nrow(relative))
  for (i in seq_len(nrow(steps))) {
    hazard <- drop(relative %*% steps[i, ])
    leaving <- free * -expm1(-hazard)
    risk <- risk + leaving * relative[, cause] * steps[i, cause] / hazard
    free <- free - leaving
  }
  risk
}
