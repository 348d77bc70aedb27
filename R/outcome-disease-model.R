# The chance of disease in the target, given the covariates.

#' A logistic model from the source, shifted to the target's prevalence
#'
#' The shift is a constant on the logit scale. That is what case-control
#' sampling does, so the source may be either kind of study.
#' @param study A study whose target lacks the disease.
#' @param fit From `regress()`: the disease's model in the source.
#' @param prevalence Number, or `NULL` for no shift.
#' @param row_weights A matrix, rows by analyses.
#' @return A list: the `fit`, its `shifted` linear predictor, and `pullback()`.
#'   For one analysis that makes a function from derivatives in `shifted` and in
#'   the fit's own linear predictor to derivatives in the row weights.
#' @noRd
shift_disease <- function(study, fit, prevalence, row_weights) {
  target <- study$rows$target
  shifted <- fit$eta
  for (j in seq_len(if (is.null(prevalence)) 0L else ncol(shifted))) {
    shifted[, j] <- shifted[, j] +
      prevalence_shift(shifted[target, j], row_weights[target, j], prevalence)
  }
  pullback <- function() {
    through_fit <- fit$pullback()
    risk <- stats::plogis(drop(shifted))
    pull <- drop(row_weights) * target * risk * (1 - risk)
    function(in_shifted, in_own = 0) {
      if (is.null(prevalence)) {
        return(through_fit(in_shifted + in_own))
      }
      in_shift <- column_totals(in_shifted, 1 / sum(pull))
      through_fit(
        in_shifted + in_own - outer_like(in_shifted, pull, in_shift)
      ) -
        outer_like(in_shifted, target * (risk - prevalence), in_shift)
    }
  }
  list(fit = fit, shifted = shifted, pullback = pullback)
}

prevalence_shift <- function(eta, weights, prevalence) {
  if (anyNA(eta)) {
    return(NaN)
  }
  excess <- function(shift) {
    stats::weighted.mean(stats::plogis(eta + shift), weights) - prevalence
  }
  stats::uniroot(
    excess,
    stats::qlogis(prevalence) - rev(range(eta)) + c(-1, 1),
    tol = 1e-14
  )$root
}

#' Weights that also carry the source's disease to the target's prevalence
#' @param prevalence Number.
#' @return A function from a weighter and its inputs to a weighter.
#' @noRd
prevalence_tilt <- function(prevalence) {
  function(weighter, study, design, threads) {
    force(weighter)
    y <- study$rows$y
    task <- new_task(study, design, y, response_families$binary, threads)
    chance <- function(eta) stats::plogis((2 * y - 1) * eta, log.p = TRUE)
    function(row_weights) {
      plain <- weighter(row_weights)
      fit <- regress(task, row_weights)
      disease <- shift_disease(study, fit, prevalence, row_weights)
      factor <- exp(chance(disease$shifted) - chance(disease$fit$eta))
      weights <- plain$weights * factor
      pullback <- function() {
        through_plain <- plain$pullback()
        through_disease <- disease$pullback()
        residual <- function(eta) y - stats::plogis(drop(eta))
        function(slope) {
          in_log <- slope * drop(weights)
          through_plain(slope * drop(factor)) +
            through_disease(
              in_log * residual(disease$shifted),
              -in_log * residual(disease$fit$eta)
            )
        }
      }
      utils::modifyList(plain, list(weights = weights, pullback = pullback))
    }
  }
}

#' The outcome model of having the disease
#' @param diagnostic From `read_diagnostic()`.
#' @return A response's `model`.
#' @noRd
disease_model <- function(diagnostic) {
  function(plan, row_weights) {
    if (diagnostic$knows) {
      known <- as.double(plan$study$frame[[diagnostic$disease]])
      return(list(fitted = known, pullback = held_fixed))
    }
    fit <- regress_response(plan$study$rows$y, "binary", plan, row_weights)
    disease <- shift_disease(
      plan$study,
      fit,
      diagnostic$prevalence,
      row_weights
    )
    fitted <- stats::plogis(disease$shifted)
    pullback <- function() {
      through <- disease$pullback()
      function(slope) through(slope * drop(fitted * (1 - fitted)))
    }
    list(fits = fit$fits, fitted = fitted, pullback = pullback)
  }
}

#' The outcome model of being a case (or non-case) with a positive test
#'
#' It is the chance of that status, times a logistic model of the test among the
#' source rows that have it.
#' @inheritParams disease_model
#' @param positive Double, by row: the test.
#' @param case Flag: the status.
#' @noRd
positive_model <- function(diagnostic, positive, case) {
  function(plan, row_weights) {
    disease <- disease_model(diagnostic)(plan, row_weights)
    status <- if (case) disease$fitted else 1 - disease$fitted
    among <- plan$study$rows$y == case
    test <- fit_outcome_model(
      list(values = positive, kind = "binary"),
      plan,
      row_weights * among
    )
    pullback <- function() {
      through_disease <- disease$pullback()
      through_test <- test$pullback()
      function(slope) {
        through_test(slope * drop(status)) +
          (2 * case - 1) * through_disease(slope * drop(test$fitted))
      }
    }
    list(
      fits = c(disease$fits, test$fits),
      fitted = status * test$fitted,
      pullback = pullback
    )
  }
}
