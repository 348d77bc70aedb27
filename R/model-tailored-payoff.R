# The tailored fit beside the unweighted one.

#' Fit the tailored and the unweighted model, and compare them
#'
#' A Cox model with no horizon has no error to compare.
#' @inheritParams try_powers
#' @param weighting From `weigh_study()`.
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
    amount <- row_weights(task$study)
    try_powers(learner, task, weighting$result$weights, amount, tried)
  }
  chosen <- chosen_trial(trials[seq_along(powers)], learner, task)
  unweighted <- trials[[match(0, tried)]]
  tailored <- finish_learner(learner, task, weighting, chosen)
  list(
    tailor = chosen$power,
    auto = length(powers) > 1L && !is.na(chosen$error),
    tailored = tailored,
    unweighted = if (chosen$power > 0) {
      finish_learner(learner, task, weighting, unweighted)
    } else {
      tailored
    },
    tuning = bind_rows(lapply(trials, function(x) {
      new_frame(c(
        list(tailor = rep.int(x$power, length(x$table$error))),
        x$table
      ))
    })),
    payoff = tailoring_payoff(chosen, unweighted, weighting, \(x) {
      paired_losses(learner, task, x)
    }),
    held_out = chosen$held_out[task$study$rows$labelled]
  )
}

#' What tailoring did to the cross-validated squared error in the target
#' @param chosen,unweighted Results of `try_powers()`.
#' @param weighting From `weigh_study()`.
#' @param paired A function of such a result, as `paired_losses()`.
#' @return A list: both errors, and the `std_error` and `df` of their
#'   difference. `NULL` if a fold could not be fitted.
#' @noRd
tailoring_payoff <- function(chosen, unweighted, weighting, paired) {
  if (anyNA(c(chosen$error, unweighted$error))) {
    return(NULL)
  }
  study <- weighting$study
  y <- study$rows$y
  change <- (y - chosen$held_out)^2 - (y - unweighted$held_out)^2
  change[!study$rows$labelled] <- 0
  difference <- chosen$error - unweighted$error
  amount <- row_weights(study)
  seen <- amount * drop(censoring_weights(study)) * study$rows$labelled
  weights <- weighting$result$weights
  slope <- seen * (change - difference) / sum(seen * weights)
  influence <- weights * slope + amount * weighting$weighted$pullback()(slope)
  spread <- influence_variance(cbind(influence), study)
  # The refits can only add doubt, so a verdict of none needs none of them.
  if (
    isTRUE(
      abs(difference) > stats::qt(0.975, spread$df) * sqrt(drop(spread$vcov))
    )
  ) {
    moved <- proportions(seen * weights) *
      (change - paired(chosen) + paired(unweighted))
    terms <- rowsum(moved[chosen$fold > 0L, ], chosen$fold[chosen$fold > 0L])
    terms[!is.finite(terms)] <- 0
    spread$vcov <- add_refit_variance(spread$vcov, cbind(c(terms)))
  }
  list(
    tailored = chosen$error,
    unweighted = unweighted$error,
    std_error = sqrt(drop(spread$vcov)),
    df = spread$df
  )
}

#' @inheritParams tailor_model
#' @param trial A result of `try_powers()`.
#' @return A matrix, rows by folds: each row's squared error when that fold is
#'   left out with its own. `NA` in that fold itself.
#' @noRd
paired_losses <- function(learner, task, trial) {
  fold <- trial$fold
  losses <- matrix(NA_real_, length(fold), max(fold))
  pairs <- if (max(fold) > 2L) utils::combn(max(fold), 2L, simplify = FALSE)
  means <- predict_left_out(
    learner,
    trial$options,
    task,
    trial$weights,
    fold,
    pairs
  )
  for (j in seq_along(pairs)) {
    rows <- which(fold %in% pairs[[j]])
    other <- sum(pairs[[j]]) - fold[rows]
    losses[cbind(rows, other)] <- (task$y[rows] - means[[j]])^2
  }
  losses
}
