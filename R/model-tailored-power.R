# Fitting a learner for the target: the power of the weights, and tuning.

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
#' @return A list with a result of `tune_learner()` for each, with its `power`,
#'   and the `weights` and `fold` that it was given.
#' @noRd
try_powers <- function(learner, task, weights, amount, powers) {
  labelled <- task$study$rows$labelled
  fold <- inner_folds(task$study, labelled & amount > 0)
  seen <- drop(censoring_weights(task$study, cbind(amount)))
  worth <- amount * weights * seen
  if (!learner_kind(learner)$censored) {
    amount <- amount * seen
  }
  lapply(powers, function(power) {
    fitting <- cpp_tailoring_weights(weights, sum(labelled), power, amount)
    trial <- tune_learner(learner, task, fitting, worth, fold)
    c(trial, list(power = power, weights = fitting, fold = fold))
  })
}

must_choose <- function(learner, tailor) {
  identical(tailor, "auto") || needs_tuning(learner)
}

#' @inheritParams try_powers
#' @param tailor From `check_tailor()`.
#' @return A list of the `power` and the learner's `options`.
#' @noRd
choose_fit <- function(learner, task, weights, amount, tailor) {
  if (!must_choose(learner, tailor)) {
    return(list(power = tailor, options = learner$options))
  }
  powers <- tailoring_powers(tailor)
  trials <- try_powers(learner, task, drop(weights), amount, powers)
  trials[[best_trial(trials)]]
}

#' The whole procedure, tuning included, for each column of row weights
#' @inheritParams fit_tailored
#' @inheritParams choose_fit
#' @return A list of fits.
#' @noRd
tune_and_fit <- function(learner, task, weights, row_weights, tailor) {
  fit <- function(weights, amount) {
    choice <- choose_fit(learner, task, weights, drop(amount), tailor)
    fit_tailored(learner, task, weights, amount, choice)
  }
  if (!must_choose(learner, tailor)) {
    return(fit(weights, row_weights))
  }
  lapply(seq_len(ncol(weights)), function(j) {
    fit(weights[, j, drop = FALSE], row_weights[, j, drop = FALSE])[[1L]]
  })
}

#' @inheritParams try_powers
#' @param weights,row_weights Matrices, rows by fits.
#' @param choice A list of the `power` and the learner's `options`.
#' @return A list of fits.
#' @noRd
fit_tailored <- function(learner, task, weights, row_weights, choice) {
  fitting <- cpp_tailoring_weights(
    weights,
    source_size(task$study),
    choice$power,
    learning_weights(learner, task, row_weights)
  )
  kind <- learner_kind(learner)
  fits <- kind$train(task, fitting, choice$options)
  kind$check(fits)
  fits
}

learning_weights <- function(learner, task, row_weights) {
  seen <- if (learner_kind(learner)$censored) {
    1
  } else {
    censoring_weights(task$study, row_weights)
  }
  if (identical(seen, 1)) row_weights else row_weights * seen
}

#' @inheritParams tailor_model
#' @inheritParams fit_tailored
#' @return A list: the `solution` that predicts, its `tuned` options, and its
#'   `coefficients` if it has any.
#' @noRd
finish_learner <- function(learner, task, weighting, choice) {
  kind <- learner_kind(learner)
  if (!is.null(kind$finish)) {
    weighting$seen <- if (kind$censored) 1 else censoring_weights(task$study)
    return(kind$finish(learner, task, weighting, choice))
  }
  fit <- fit_tailored(
    learner,
    task,
    weighting$weighted$weights,
    cbind(row_weights(task$study)),
    choice
  )[[1L]]

  list(
    solution = fit,
    tuned = choice$options[setdiff(names(choice$table), "error")],
    coefficients = if (!is.null(kind$coefficients)) kind$coefficients(fit)
  )
}
