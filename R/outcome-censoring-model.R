# The Kaplan-Meier or Cox model of loss to follow-up, and its derivatives.

#' @param study A study.
#' @return `NULL` if it has no censoring. Otherwise a function of a matrix of
#'   row weights that gives a factor (see `multiply_factors()`). That has the
#'   first analysis's chance that each source row is `followed` to the horizon;
#'   and `among()`, which gives some rows a baseline hazard of their own and the
#'   rest a factor of 1.
#' @noRd
new_censorer <- function(study) {
  if (is.null(study$censoring) || !is.null(study[["censorer"]])) {
    return(study[["censorer"]])
  }
  source <- which(study$rows$labelled)
  lost <- is_lost(study)[source]
  time <- pmin(study$rows$time[source], study$outcome$horizon)
  # An event comes before a loss at the same time.
  time <- survival::aeqSurv(survival::Surv(time, lost))[, 1L]
  exit <- 2 * vctrs::vec_rank(time, ties = "dense") + lost
  x <- design_matrix(encode(study$censoring$encoding, source_frame(study)))
  follow_up <- list(
    exit = exit,
    lost = lost,
    x = regression_matrix(x)[, -1L, drop = FALSE],
    risk_sets = risk_sets(exit, lost)
  )
  by_row <- function(x) cpp_pad(x, length(source), study_height(study))
  as_factor <- function(fits) {
    list(
      values = vapply(
        fits,
        function(fit) by_row(fit$weights),
        numeric(study_height(study))
      ),
      pullback = function() {
        function(slope) by_row(fits[[1L]]$pullback(slope[source]))
      },
      followed = fits[[1L]]$followed
    )
  }
  remember_last(function(row_weights) {
    amounts <- matrix_columns(row_weights[source, , drop = FALSE])
    models <- lapply(amounts, fit_censoring, follow_up)
    weigh <- function(among) as_factor(lapply(models, function(x) x(among)))
    c(weigh(TRUE), list(among = function(rows) weigh(rows[source])))
  })
}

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

#' Kaplan-Meier without covariates; with them, Cox with Breslow's baseline
#' @param amount Double, by source row.
#' @param follow_up A list of `exit`, `lost`, `x` and `risk_sets`.
#' @return A function of the rows that share a baseline (logical, or `TRUE` for
#'   all). It gives a list: the `weights`, their `pullback`, and the chance of
#'   being `followed`.
#' @noRd
fit_censoring <- function(amount, follow_up) {
  sets <- follow_up$risk_sets
  x <- follow_up$x
  cox <- censoring_cox(amount, follow_up)
  risk <- exp(drop(x %*% cox$coefficients))
  whole <- loss_hazard(amount, risk, sets)
  through_coefficients <- function(in_eta) {
    if (ncol(x) == 0L) {
      return(0)
    }
    along <- drop(x %*% (cox$vcov %*% crossprod(x, in_eta)))
    along *
      (follow_up$lost - risk * sets$up_to(whole$hazard)) -
      whole$in_amount(sets$at_risk(amount * risk * along))
  }
  limit <- ncol(x) == 0L
  function(among) {
    own <- loss_hazard(amount * among, risk, sets)
    # Once everyone left is lost, no row needs a weight.
    staying <- if (limit) replace(1 - own$hazard, own$hazard > 1 - 1e-12, 1)
    steps <- if (limit) -log(staying) else own$hazard
    cumulative <- among * risk * sets$up_to(steps)
    weights <- ifelse(follow_up$lost & among, 0, exp(cumulative))
    pullback <- function(slope) {
      in_log <- slope * weights * among
      pull <- sets$at_risk(in_log * risk) / (staying %||% 1)
      among *
        own$in_amount(pull) +
        through_coefficients(in_log * cumulative + own$in_eta(pull))
    }
    followed <- exp(-risk * sum(steps)) * all(own$hazard < 1 - 1e-12 | !limit)
    list(weights = weights, pullback = pullback, followed = followed)
  }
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

censoring_cox <- function(amount, follow_up) {
  used <- amount > 0
  columns <- ncol(follow_up$x)
  if (columns == 0L || !any(follow_up$lost[used])) {
    return(list(coefficients = numeric(columns), vcov = diag(0, columns)))
  }
  # A level in which nobody is lost has no finite coefficient, and needs none.
  fit <- suppressWarnings(survival::coxph.fit(
    follow_up$x[used, , drop = FALSE],
    survival::Surv(follow_up$exit[used], follow_up$lost[used]),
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
