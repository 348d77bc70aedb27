# Inverse probability of censoring weights: a source row whose outcome at the
# horizon is known stands for those like it who were lost before then.

#' Choose the censoring model, and check that follow-up can bear it
#' @param sample A sample with its outcome.
#' @param formula A frozen one-sided formula: the model's terms.
#' @return The sample; with a horizon, it has `censoring`.
#' @noRd
add_censoring <- function(sample, formula) {
  if (is.null(sample$outcome$horizon)) {
    return(sample)
  }
  sample$censoring <- list(
    encoding = learn_encoding(formula, source_frame(sample))
  )
  amount <- row_weights(sample)
  seen <- new_censorer(sample)(cbind(amount))
  if (!all(is.finite(seen$values)) || !any(seen$values > 0)) {
    refuse("convergence", c(
      "The censoring model could not be fitted.",
      i = "Give {.arg censoring} fewer terms, or choose an earlier horizon."
    ))
  }
  source <- amount[sample$rows$in_source]
  thin <- sum(source[seen$followed < 0.05]) / sum(source)
  if (thin > 0.02) {
    text <- paste(
      "For",
      percent_text(thin),
      "of the source, the chance of staying in follow-up to the horizon is",
      "under 5%, so few rows stand for many. Choose an earlier horizon."
    )
    caution("censoring", text)
    sample$notes <- union(sample$notes, text)
  }
  sample
}

# Someone censored at the horizon itself is known to have had no event by then.
is_lost <- function(sample) {
  rows <- sample$rows
  rows$in_source &
    rows$status == 0 &
    !at_least(rows$time, sample$outcome$horizon)
}

#' @param sample A sample.
#' @return `NULL` if it has no censoring. Otherwise a function of a matrix of
#'   row weights that gives a factor (see `multiply_factors()`). That has the
#'   first analysis's chance that each source row is `followed` to the horizon;
#'   and `among()`, which gives some rows a baseline hazard of their own and the
#'   rest a factor of 1.
#' @noRd
new_censorer <- function(sample) {
  if (is.null(sample$censoring)) {
    return(NULL)
  }
  source <- which(sample$rows$in_source)
  lost <- is_lost(sample)[source]
  time <- pmin(sample$rows$time[source], sample$outcome$horizon)
  # An event comes before a loss at the same time.
  time <- survival::aeqSurv(survival::Surv(time, lost))[, 1L]
  exit <- 2 * match(time, sort(unique(time))) + lost
  x <- design_matrix(encode(sample$censoring$encoding, source_frame(sample)))
  follow_up <- list(
    exit = exit,
    lost = lost,
    x = regression_matrix(x)[, -1L, drop = FALSE],
    risk_sets = risk_sets(exit, lost)
  )
  by_row <- function(x) replace(numeric(sample_height(sample)), source, x)
  as_factor <- function(fits) {
    list(
      values = vapply(fits, function(fit) by_row(fit$weights), by_row(0)),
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

#' @param sample A sample.
#' @param amounts A matrix of row weights, rows by analyses.
#' @return The censoring weights alone; 1 if there is no censoring.
#' @noRd
censoring_weights <- function(sample, amounts = cbind(row_weights(sample))) {
  censorer <- new_censorer(sample)
  if (is.null(censorer)) 1 else censorer(amounts)$values
}

censoring_text <- function(sample) {
  if (is.null(sample$censoring)) {
    return(NULL)
  }
  terms <- attr(sample$censoring$encoding$terms, "term.labels")
  sprintf(
    "%s events, %s lost before the horizon; weighted by %s",
    count_text(sum(sample$rows$y)),
    count_text(sum(is_lost(sample))),
    if (length(terms) > 0L) {
      paste("a Cox model on", paste(terms, collapse = " + "))
    } else {
      "Kaplan-Meier"
    }
  )
}

#' The default censoring model, which can use predictors that the target lacks
#' @param adjust From `resolve_adjust()`.
#' @noRd
censoring_terms <- function(adjust) {
  if (length(adjust$unseen) == 0L) {
    return(adjust$formula)
  }
  terms <- c(adjust$formula[[2L]], lapply(adjust$unseen, as.name))
  new_formula(sum_of(terms), environment(adjust$formula))
}
