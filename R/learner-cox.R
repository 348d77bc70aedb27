# The Cox model, which is what learner_glm() means for a censored outcome.

cox_learner <- function() {
  new_learner_kind(
    "Cox model",
    function(task, weights, options) {
      lapply(matrix_columns(weights), function(x) {
        cox_solution(fit_cox(task, x))
      })
    },
    function(fit, design, rows, family) {
      cox_risk(fit$baseline, glm_eta(fit, design)[rows], family$horizon)
    },
    coefficients = function(fit) fit$centered[-1L],
    censored = TRUE,
    finish = estimate_cox,
    predict_new = function(fit, design, family, type) {
      eta <- glm_eta(fit, design)
      if (type == "link") eta else cox_risk(fit$baseline, eta, family$horizon)
    },
    follow_up = function(fit) fit$baseline$time,
    equation = tailored_cox_equation,
    describe = function(family) "Cox model; log hazard ratios",
    plain = TRUE
  )
}

cox_family <- function(horizon, ties = "efron") {
  list(distribution = "cox", link = "log", horizon = horizon, ties = ties)
}

#' @param task A task whose study has times.
#' @param weights Double, by row.
#' @return A list: the `coxph` `fit`, the `rows` in it, their columns' `center`,
#'   and their linear predictor `eta`.
#' @noRd
fit_cox <- function(task, weights) {
  rows <- which(weights > 0)
  x <- design_matrix(task$design, rows)
  center <- colMeans(x)
  times <- task$study$rows[among(
    c("entry", "time", "status"),
    names(task$study$rows)
  )]
  table <- list(
    y = do.call(survival::Surv, unname(slice_columns(times, rows))),
    x = x - rep(center, each = length(rows)),
    shift = task$design$offset[rows] %||% numeric(length(rows))
  )
  if (
    (ncol(x) == 0L && is.null(task$design$offset)) ||
      !any(times$status[rows] == 1)
  ) {
    refuse("outcome", "A Cox model needs a covariate, and events in every
                       fold.")
  }
  # Infinite coefficients are found from the fit, and reported once.
  fit <- suppressWarnings(rlang::inject(survival::coxph(
    if (ncol(x) > 0L) y ~ x + offset(shift) else y ~ offset(shift),
    table,
    weights = !!(weights[rows] / mean(weights[rows])),
    ties = task$family$ties,
    robust = FALSE,
    x = TRUE
  )))
  coefficients <- as.double(fit$coefficients)
  coefficients[is.na(coefficients)] <- 0
  list(
    fit = fit,
    rows = rows,
    center = center,
    coefficients = coefficients,
    eta = drop(table$x %*% coefficients) + table$shift
  )
}

#' @param cox From `fit_cox()`.
#' @param weights Those that it was given.
#' @return A matrix: each coefficient's derivative in its rows' weights.
#' @noRd
cox_steps <- function(cox, weights) {
  if (length(cox$coefficients) == 0L) {
    return(matrix(0, length(cox$rows), 0L))
  }
  scores <- cbind(stats::residuals(cox$fit, "score", weighted = FALSE))
  scores %*% cox$fit$var / mean(weights[cox$rows])
}

# In the form that glm_eta() reads, whose first column is the intercept.
cox_solution <- function(cox) {
  fit <- cox$fit
  list(
    center = c(0, unname(cox$center)),
    centered = c(0, unname(cox$coefficients)),
    baseline = cox_baseline(fit$y, cox$eta, fit$weights, fit$method)
  )
}

#' The cumulative hazard where the linear predictor is 0
#' @param y A `Surv` object.
#' @param eta,weights Double, by row; `weights` may be `NULL`.
#' @param ties String: as in `coxph()`.
#' @return A list of `time` and `hazard`, ending at the longest follow-up.
#' @noRd
cox_baseline <- function(y, eta, weights, ties) {
  if (!any(y[, ncol(y)] == 1)) {
    return(list(time = max(y[, ncol(y) - 1L]), hazard = 0))
  }
  shift <- mean(eta)
  fixed <- rlang::inject(survival::coxph(
    y ~ eta,
    list(y = y, eta = eta - shift),
    weights = !!weights,
    init = 1,
    control = survival::coxph.control(iter.max = 0L),
    ties = ties,
    robust = FALSE,
    model = TRUE
  ))
  curve <- survival::survfit(fixed, data.frame(eta = 0), se.fit = FALSE)
  kept <- curve$n.event > 0 | curve$time == max(curve$time)
  list(time = curve$time[kept], hazard = curve$cumhaz[kept] * exp(-shift))
}

cox_hazard <- function(baseline, horizon) {
  c(0, baseline$hazard)[sum(at_most(baseline$time, horizon)) + 1L]
}

cox_risk <- function(baseline, eta, horizon) {
  -expm1(-cox_hazard(baseline, horizon) * exp(eta))
}

#' A tailored Cox model's coefficients, as `estimate_coefficients()` gives them
#' @inheritParams finish_learner
#' @noRd
estimate_cox <- function(learner, task, weighting, choice) {
  weights <- drop(fitting_weights(weighting, choice$power))
  cox <- fit_cox(task, weights)
  fit <- cox$fit
  names <- colnames(design_matrix(task$design, 1L))
  if (length(cox$coefficients) == 0L) {
    return(list(solution = cox_solution(cox)))
  }
  steps <- cox_steps(cox, weights)
  change <- function(j) replace(0 * weights, cox$rows, steps[, j])
  # Under separation, a further Newton step still moves the predictions.
  drift <- abs(colSums(steps * weights[cox$rows]))
  ranges <- apply(fit$x, 2L, function(x) diff(range(x)))
  summarise_coefficients(
    stats::setNames(fit$coefficients, names),
    coefficient_influence(
      change,
      length(names),
      weights,
      weighting,
      choice$power
    ),
    infinite = drift * ranges > 0.01,
    lone = apply(weights[cox$rows] * fit$x %*% fit$var, 2L, rests_on_one_row),
    saturated = sum(!is.na(fit$coefficients)) >= fit$nevent,
    solution = cox_solution(cox),
    weighting,
    choice
  )
}

cox_equation <- function(coefficients, center, baseline, horizon) {
  hazard_equation(
    coefficients,
    sum(coefficients * center, na.rm = TRUE),
    cox_hazard(baseline, horizon),
    horizon
  )
}

tailored_cox_equation <- function(fit, family, pooled) {
  if (pooled) {
    return(new_equation(
      fit$coefficients,
      "These are pooled log hazard ratios."
    ))
  }
  solution <- fit$solution
  cox_equation(
    fit$coefficients,
    solution$center[-1L],
    solution$baseline,
    family$horizon
  )
}
