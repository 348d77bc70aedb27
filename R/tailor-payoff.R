# The tailored fit beside the unweighted one.

#' Fit the tailored and the unweighted model, and compare them
#'
#' A Cox model with no horizon has no error to compare.
#' @inheritParams try_powers
#' @param weighting From `weigh_sample()`.
#' @param tailor From `check_tailor()`.
#' @return The fields of a `transport_model` that hold them.
#' @noRd
tailor_model <- function(learner, task, weighting, tailor) {
  powers <- tailoring_powers(tailor)
  tried <- distinct(c(powers, 0))
  kind <- learner_kind(learner)
  trials <- if (kind$censored && is.null(task$family$horizon)) {
    lapply(tried, function(power) {
      list(power = power, error = NA_real_, table = list(error = NA_real_))
    })
  } else {
    amount <- row_weights(task$sample)
    try_powers(learner, task, weighting$result$weights, amount, tried)
  }
  tuned <- length(powers) > 1L || needs_tuning(learner)
  chosen <- trials[[if (tuned) best_trial(trials[seq_along(powers)]) else 1L]]
  unweighted <- trials[[match(0, tried)]]
  tailored <- kind$finish(learner, task, weighting, chosen)
  list(
    tailor = chosen$power,
    auto = length(powers) > 1L,
    tailored = tailored,
    unweighted = if (chosen$power > 0) {
      kind$finish(learner, task, weighting, unweighted)
    } else {
      tailored
    },
    tuning = new_frame(bind_columns(lapply(trials, function(x) {
      c(list(tailor = rep.int(x$power, length(x$table$error))), x$table)
    }))),
    payoff = tailoring_payoff(chosen, unweighted, weighting),
    held_out = chosen$held_out[task$sample$rows$in_source]
  )
}

#' @inheritParams tailor_model
#' @inheritParams fit_tailored
#' @return A list: the `solution` that predicts, its `tuned` options, and its
#'   `coefficients` if it has any.
#' @noRd
finish_learner <- function(learner, task, weighting, choice) {
  fit <- fit_tailored(
    learner,
    task,
    weighting$weighted$weights,
    cbind(row_weights(task$sample)),
    choice
  )[[1L]]
  coefficients <- learner_kind(learner)$coefficients
  list(
    solution = fit,
    tuned = choice$options[setdiff(names(choice$table), "error")],
    coefficients = if (!is.null(coefficients)) coefficients(fit)
  )
}

#' What tailoring did to the cross-validated squared error in the target
#' @param chosen,unweighted Results of `tune_learner()`.
#' @param weighting From `weigh_sample()`.
#' @return A list: both errors, and the `std_error` and `df` of their
#'   difference. `NULL` if a fold could not be fitted.
#' @noRd
tailoring_payoff <- function(chosen, unweighted, weighting) {
  if (anyNA(c(chosen$error, unweighted$error))) {
    return(NULL)
  }
  sample <- weighting$sample
  y <- sample$rows$y
  change <- (y - chosen$held_out)^2 - (y - unweighted$held_out)^2
  change <- change - (chosen$error - unweighted$error)
  change[!sample$rows$in_source] <- 0
  seen <- drop(censoring_weights(sample))
  amount <- row_weights(sample)
  weights <- weighting$result$weights
  slope <- amount * seen * change / sum(amount * seen * weights)
  influence <- weights * slope + amount * weighting$weighted$pullback()(slope)
  spread <- influence_variance(cbind(influence), sample)
  list(
    tailored = chosen$error,
    unweighted = unweighted$error,
    std_error = sqrt(drop(spread$vcov)),
    df = spread$df
  )
}
