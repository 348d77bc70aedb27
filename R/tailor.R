# Fitting a learner for the target.

#' The weights of the tailored fit, per unit of row weight
#'
#' Source rows unlike any target row keep a vanishing weight. It moves no other
#' coefficient, and lets a level that only the source has be estimated.
#' @param weights A matrix from a weighter.
#' @param in_source Logical, by row.
#' @param tailor Number: the power of the weights.
#' @noRd
tailoring_weights <- function(weights, in_source, tailor) {
  powered <- weights^tailor
  floor <- 1e-11 * colMeans(powered[in_source, , drop = FALSE])
  in_source * (powered + (weights == 0) * rep(floor, each = nrow(weights)))
}

check_tailor <- function(tailor) {
  if (identical(tailor, "auto")) {
    return(tailor)
  }
  if (!is_number(tailor) || tailor < 0 || tailor > 1) {
    refuse_argument("tailor", "a number from 0 to 1, or \"auto\"")
  }
  as.double(tailor)
}

tailoring_powers <- function(tailor) {
  if (identical(tailor, "auto")) seq(0, 1, by = 0.25) else tailor
}

#' Cross-validate a learner at several powers of the weights
#'
#' Each is judged with the full weights. Those use no outcome, so they are not
#' refitted by fold.
#' @param learner A learner.
#' @param task A task.
#' @param weights,amount Double, by row: the weights and the row weights.
#' @param powers Double.
#' @return A list with a result of `tune_learner()` for each, with its `power`.
#' @noRd
try_powers <- function(learner, task, weights, amount, powers) {
  in_source <- task$sample$rows$in_source
  fold <- inner_folds(task$sample, in_source & amount > 0)
  worth <- amount *
    weights *
    drop(censoring_weights(task$sample, cbind(amount)))
  amount <- drop(learning_weights(learner, task, cbind(amount)))
  lapply(powers, function(power) {
    fitting <- amount * tailoring_weights(cbind(weights), in_source, power)
    trial <- tune_learner(learner, task, drop(fitting), worth, fold)
    c(trial, power = power)
  })
}

#' @inheritParams try_powers
#' @param weights,row_weights Matrices, rows by fits.
#' @param choice A list of the `power` and the learner's `options`.
#' @return A list of fits.
#' @noRd
fit_tailored <- function(learner, task, weights, row_weights, choice) {
  per_row <- tailoring_weights(
    weights,
    task$sample$rows$in_source,
    choice$power
  )
  fits <- learner_kind(learner)$train(
    task,
    learning_weights(learner, task, row_weights) * per_row,
    choice$options
  )
  if (learner$name == "glm") {
    check_tailored(list(columns = fits))
  }
  fits
}

# A Cox model uses censored rows itself.
learning_weights <- function(learner, task, row_weights) {
  if (learner$name == "cox") {
    return(row_weights)
  }
  row_weights * censoring_weights(task$sample, row_weights)
}

check_tailored <- function(fit) {
  check_converged(
    fit,
    "model",
    paste(
      "Its best fit may lie at the edge of what the link allows. Use the",
      "family's default link, or fewer terms."
    )
  )
}

#' The whole procedure, tuning included, for each column of row weights
#' @inheritParams fit_tailored
#' @param tailor From `check_tailor()`.
#' @return A list of fits.
#' @noRd
tune_and_fit <- function(learner, task, weights, row_weights, tailor) {
  powers <- tailoring_powers(tailor)
  if (length(powers) == 1L && !needs_tuning(learner)) {
    choice <- list(power = powers, options = learner$options)
    return(fit_tailored(learner, task, weights, row_weights, choice))
  }
  Map(
    function(weights, amount) {
      trials <- try_powers(learner, task, weights, amount, powers)
      choice <- trials[[best_trial(trials)]]
      fit_tailored(learner, task, cbind(weights), cbind(amount), choice)[[1L]]
    },
    matrix_columns(weights),
    matrix_columns(row_weights)
  )
}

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
  trials <- if (learner$name == "cox" && is.null(task$family$horizon)) {
    lapply(union(powers, 0), function(power) {
      list(
        power = power,
        error = NA_real_,
        table = data.frame(error = NA_real_)
      )
    })
  } else {
    amount <- row_weights(task$sample)
    try_powers(
      learner,
      task,
      weighting$result$weights,
      amount,
      union(powers, 0)
    )
  }
  tuned <- length(powers) > 1L || needs_tuning(learner)
  chosen <- trials[[if (tuned) best_trial(trials[seq_along(powers)]) else 1L]]
  unweighted <- trials[[match(0, union(powers, 0))]]
  finish <- switch(
    learner$name,
    glm = estimate_coefficients,
    cox = estimate_cox,
    finish_learner
  )
  tailored <- finish(learner, task, weighting, chosen)
  list(
    tailor = chosen$power,
    auto = length(powers) > 1L,
    tailored = tailored,
    unweighted = if (chosen$power > 0) {
      finish(learner, task, weighting, unweighted)
    } else {
      tailored
    },
    tuning = do.call(
      rbind,
      lapply(trials, function(x) cbind(tailor = x$power, x$table))
    ),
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
