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

  follow_up <- list(
    exit = exit,
    lost = lost,
    x = censoring_columns(study),
    risk_sets = risk_sets(exit, lost)
  )
  padded <- function(x) cpp_pad(x, length(source), study_height(study))
  stack_fits <- function(fits) {
    list(
      values = vapply(
        fits,
        function(fit) padded(fit$weights),
        numeric(study_height(study))
      ),
      pullback = function() {
        each_column(fits[[1L]]$pullback, length(source))
      },
      followed = fits[[1L]]$followed
    )
  }
  remember_last(function(row_weights) {
    amounts <- matrix_columns(row_weights[source, , drop = FALSE])
    models <- lapply(amounts, fit_censoring, follow_up)
    weigh <- function(among) stack_fits(lapply(models, function(x) x(among)))
    c(weigh(TRUE), list(among = function(rows) weigh(rows[source])))
  })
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
  cox <- weighted_cox(x, survival::Surv(follow_up$exit, follow_up$lost), amount)
  risk <- exp(drop(x %*% cox$coefficients))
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
      in_eta <- in_log * cumulative + own$in_eta(pull)
      among *
        own$in_amount(pull) +
        through_cox(in_eta, cox, x, follow_up$lost, amount, risk, sets)
    }
    followed <- exp(-risk * sum(steps)) * all(own$hazard < 1 - 1e-12 | !limit)
    list(weights = weights, pullback = pullback, followed = followed)
  }
}

censoring_columns <- function(study) {
  x <- design_matrix(encode(study$censoring$encoding, source_frame(study)))
  regression_matrix(x)[, -1L, drop = FALSE]
}
