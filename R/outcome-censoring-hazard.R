# A weighted Cox model of loss or of entry, and its derivatives.

#' Sums over the times at which someone is lost
#' @param exit Double, by row: the order of leaving.
#' @param lost Logical, by row.
#' @return Functions. From rows to times: the total `at_risk`, and the total
#'   `leaving`. From times to rows: the total `up_to` each row's exit, and the
#'   value `at_loss`.
#' @noRd
risk_sets <- function(exit, lost) {
  times <- sort(unique(exit[lost]))
  place <- findInterval(exit, times) + 1L
  total <- function(x) cpp_sum_by(x, place, length(times) + 1L)[-1L]
  list(
    at_risk = function(x) rev(cumsum(rev(total(x)))),
    leaving = function(x) total(x * lost),
    up_to = function(x) c(0, cumsum(x))[place],
    at_loss = function(x) c(0, x)[place] * lost
  )
}

#' @param amount,risk Double, by source row: weights, and relative hazards.
#' @param sets From `risk_sets()`.
#' @return A list: the baseline `hazard` at each time; and functions that give
#'   the derivative of `sum(pull * hazard)` in each row's weight (`in_amount`)
#'   and in its log relative hazard (`in_eta`).
#' @noRd
loss_hazard <- function(amount, risk, sets) {
  at_risk <- sets$at_risk(amount * risk)
  at_risk[at_risk <= 0] <- Inf
  hazard <- sets$leaving(amount) / at_risk
  exposed <- function(pull) risk * sets$up_to(pull * hazard / at_risk)
  list(
    hazard = hazard,
    in_amount = function(pull) sets$at_loss(pull / at_risk) - exposed(pull),
    in_eta = function(pull) -amount * exposed(pull)
  )
}

#' @param x A well-scaled matrix, with no intercept.
#' @param y A `Surv` object.
#' @param amount Double, by row.
#' @return A list: Breslow's `coefficients`, and their inverse information
#'   `vcov`.
#' @noRd
weighted_cox <- function(x, y, amount) {
  used <- amount > 0
  if (ncol(x) == 0L || !any(y[used, ncol(y)] == 1)) {
    return(list(coefficients = numeric(ncol(x)), vcov = diag(0, ncol(x))))
  }
  fitter <- if (ncol(y) == 2L) survival::coxph.fit else survival::agreg.fit
  # A level in which nobody is lost has no finite coefficient, and needs none.
  fit <- suppressWarnings(fitter(
    x[used, , drop = FALSE],
    y[used],
    strata = NULL,
    offset = NULL,
    init = NULL,
    control = survival::coxph.control(),
    weights = amount[used],
    method = "breslow",
    rownames = NULL,
    resid = FALSE
  ))
  list(
    coefficients = replace(fit$coefficients, is.na(fit$coefficients), 0),
    vcov = fit$var
  )
}

#' Carry derivatives in the log relative hazards back to the rows' weights
#' @param in_eta,amount,risk Double, by row.
#' @param cox From `weighted_cox()`.
#' @param x Its columns.
#' @param event Logical, by row.
#' @param sets From `risk_sets()`.
#' @noRd
through_cox <- function(in_eta, cox, x, event, amount, risk, sets) {
  if (ncol(x) == 0L) {
    return(0)
  }
  baseline <- loss_hazard(amount, risk, sets)
  along <- drop(x %*% (cox$vcov %*% crossprod(x, in_eta)))
  along *
    (event - risk * sets$up_to(baseline$hazard)) -
    baseline$in_amount(sets$at_risk(amount * risk * along))
}
