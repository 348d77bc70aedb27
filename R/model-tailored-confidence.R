# Confidence intervals for a tailored model's predictions.

#' @param model A `transport_model`, from `at_horizon()`.
#' @inheritParams predict.transport_model
#' @return A matrix of `fit`, `lwr` and `upr`.
#' @noRd
confidence_interval <- function(model, newdata, type, level, tailored) {
  censored <- learner_kind(model$learner)$censored
  if (
    !learner_kind(model$learner)$plain || type != "response" || is.null(newdata)
  ) {
    refuse("argument", "Confidence intervals are for the predictions of a GLM or
                        a Cox model, on the outcome's scale, in {.arg
                        newdata}.")
  }
  link <- stats::make.link(if (censored) "cloglog" else model$family$link)
  fit <- predict_pooled(model, newdata, tailored = tailored)
  errors <- lapply(imputations(model), function(x) {
    design <- new_rows_design(x, as_table(newdata, "newdata"))
    own <- (if (censored) cox_link_error else glm_link_error)(
      x,
      design,
      tailored
    )
    c(
      own,
      list(
        eta = link$linkfun(predict_pooled(
          `[[<-`(x, "imputations", NULL),
          newdata,
          tailored = tailored
        ))
      )
    )
  })
  variance <- average(field_of(errors, "variance"))
  if (length(errors) > 1L) {
    between <- apply(do.call(cbind, field_of(errors, "eta")), 1L, stats::var)
    variance <- variance + (1 + 1 / length(errors)) * between
  }
  reach <- stats::qt((1 + level) / 2, errors[[1L]]$df) * sqrt(variance)
  ends <- lapply(c(-1, 1), \(side) {
    link$linkinv(link$linkfun(fit) + side * reach)
  })
  # Before the first event there is nothing to give a variance.
  ends <- lapply(ends, replace, censored & fit %in% 0, NA)
  cbind(fit, lwr = do.call(pmin, ends), upr = do.call(pmax, ends))
}

#' @param model A `transport_model` with no imputations.
#' @param design That of the new rows.
#' @param tailored Flag.
#' @return A list: each row's `variance` on the link's scale, and its `df`.
#' @noRd
glm_link_error <- function(model, design, tailored) {
  fit <- chosen_fit(model, tailored)
  kept <- !is.na(fit$coefficients)
  x <- cbind(if (design$intercept) 1, design_matrix(design))[,
    kept,
    drop = FALSE
  ]
  list(
    variance = rowSums((x %*% fit$vcov[kept, kept]) * x),
    df = stats::median(fit$df[kept])
  )
}

# The baseline's error depends on the horizon, so the fit is made again.
cox_link_error <- function(model, design, tailored) {
  weighting <- restore_weighting(model$weighting, 1L)
  study <- weighting$study
  weighting$weighted <- weighting$weighter(cbind(row_weights(study)))
  power <- if (tailored) model$tailor else 0
  weights <- drop(fitting_weights(weighting, power))
  task <- new_task(
    study,
    encode(model$encoding, study$frame),
    NULL,
    model$family,
    1L
  )
  cox <- fit_cox(task, weights)
  steps <- cox_steps(cox, weights)
  steps <- cbind(
    steps,
    log_hazard_steps(cox, steps, weights[cox$rows], model$family$horizon)
  )
  change <- function(j) replace(0 * weights, cox$rows, steps[, j])
  spread <- influence_variance(
    coefficient_influence(change, ncol(steps), weights, weighting, power),
    study
  )
  x <- cbind(sweep(design_matrix(design), 2L, cox$center), 1)
  list(variance = rowSums((x %*% spread$vcov) * x), df = spread$df[ncol(steps)])
}

#' @param cox From `fit_cox()`.
#' @param steps From `cox_steps()`.
#' @param weights Double: those of its rows.
#' @param horizon Number.
#' @return The derivative, in each weight, of the log of Breslow's baseline.
#' @noRd
log_hazard_steps <- function(cox, steps, weights, horizon) {
  time <- cox$fit$y[, 1L]
  events <- cox$fit$y[, 2L] == 1 & at_most(time, horizon)
  baseline <- loss_hazard(weights, exp(cox$eta), risk_sets(time, events))
  pull <- rep(1 / sum(baseline$hazard), length(baseline$hazard))
  through <- if (ncol(steps) > 0L) {
    steps %*% crossprod(cox$fit$x, baseline$in_eta(pull))
  } else {
    0
  }
  baseline$in_amount(pull) + drop(through)
}
