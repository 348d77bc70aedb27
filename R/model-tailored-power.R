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
#'   and the `weights`, `worth` and `fold` that it was given.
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
    c(trial, list(power = power, weights = fitting, worth = worth, fold = fold))
  })
}

#' @inheritParams try_powers
#' @param tailor From `check_tailor()`.
#' @return A list of the `power` and the learner's `options`.
#' @noRd
choose_fit <- function(learner, task, weights, amount, tailor) {
  if (is.numeric(tailor) && !needs_tuning(learner)) {
    return(list(power = tailor, options = learner$options))
  }
  powers <- tailoring_powers(tailor)
  trials <- try_powers(learner, task, drop(weights), amount, powers)
  chosen_trial(trials, learner, task)
}

#' The trial whose power pays most
#'
#' Where no power can be judged, a half keeps most of the gain of full weights
#' and little of their harm.
#' @param trials From `try_powers()`.
#' @inheritParams try_powers
#' @noRd
chosen_trial <- function(trials, learner, task) {
  fitted <- Filter(\(x) !is.na(x$error), trials)
  if (length(fitted) == 0L) {
    return(if (needs_tuning(learner)) best_trial(trials) else middle(trials))
  }
  if (length(fitted) == 1L) {
    return(fitted[[1L]])
  }
  fitted[[trial_judge(fitted, task)(matrix(1, length(task$y)))]]
}

#' Weigh each power's gain against its noise
#'
#' With very uneven weights a few rows decide the errors, and the least of them
#' is often luck. So each is raised by half the standard error of its difference
#' from the first.
#' @param trials From `try_powers()`, each with an error.
#' @inheritParams try_powers
#' @return A function of a matrix of multipliers of the rows, giving the best
#'   trial's position for each column.
#' @noRd
trial_judge <- function(trials, task) {
  rows <- which(trials[[1L]]$worth > 0)
  worth <- trials[[1L]]$worth[rows]
  losses <- do.call(cbind, lapply(trials, \(x) (x$held_out - task$y)[rows]^2))
  changes <- losses - losses[, 1L]
  count <- task$study$rows$count[rows]
  function(multipliers) {
    apply(multipliers[rows, , drop = FALSE], 2L, function(times) {
      # A fold may hold every row that has any weight.
      times <- times + !any(times > 0)
      share <- worth / sum(worth * times)
      errors <- drop(crossprod(losses, share * times))
      noise <- (changes - rep(errors - errors[1L], each = length(rows)))^2
      least_error(errors + sqrt(crossprod(noise, share^2 * times / count)) / 2)
    })
  }
}

#' The power that each refit takes
#'
#' Cross-validating every power again would take 25 more fits for each refit.
#' So that is done once, and a refit chooses by the errors of its own rows.
#' @inheritParams choose_fit
#' @param weights Double, by row: the whole sample's. It is evaluated only if
#'   there is a choice.
#' @return A function of a matrix of multipliers, rows by refits, giving a power
#'   for each.
#' @noRd
power_chooser <- function(learner, task, weights, amount, tailor) {
  powers <- tailoring_powers(tailor)
  if (length(powers) == 1L) {
    return(function(multipliers) rep(powers, ncol(multipliers)))
  }
  # The folds that are drawn next must not depend on the learner.
  trials <- withr::with_preserve_seed(try_powers(
    learner,
    task,
    drop(weights),
    amount,
    powers
  ))
  fitted <- Filter(\(x) !is.na(x$error), trials)
  if (length(fitted) == 0L) {
    return(power_chooser(learner, task, NULL, amount, middle(powers)))
  }
  best <- trial_judge(fitted, task)
  powers <- vapply(fitted, `[[`, 0, "power")
  function(multipliers) powers[best(multipliers)]
}

middle <- function(x) x[[(length(x) + 1L) %/% 2L]]

#' Tune a learner's options and fit it, for each column of row weights
#' @inheritParams fit_tailored
#' @param powers Double, by column.
#' @return A list of fits.
#' @noRd
tune_and_fit <- function(learner, task, weights, row_weights, powers) {
  alike <- if (needs_tuning(learner)) seq_along(powers) else powers
  fit <- function(columns) {
    own <- function(x) {
      if (length(columns) == ncol(x)) x else x[, columns, drop = FALSE]
    }
    amount <- own(row_weights)
    power <- powers[columns[1L]]
    choice <- choose_fit(learner, task, own(weights), drop(amount), power)
    fit_tailored(learner, task, own(weights), amount, choice)
  }
  unsplit(lapply(split(seq_along(powers), alike), fit), alike)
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
