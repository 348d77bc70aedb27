# Late entry. Someone who leaves early is seen only if they also entered early,
# so each row stands for those like it who left before they could enter. These
# weights come before all others, as sampling weights do. With the censoring
# weights, they give the Kaplan-Meier estimate for late entry.

#' @param y A matrix of entry, exit and status.
#' @param label String.
#' @return The entry times.
#' @noRd
check_entries <- function(y, label) {
  late <- which(y[, 1L] > 0)
  follows <- y[late, 1L] %in%
    y[y[, 3L] == 0, 2L] &
    y[late, 1L] == c(0, y[, 2L])[late]
  if (any(y[, 1L] < 0) || (length(late) > 5L && mean(follows) > 0.5)) {
    refuse("outcome", c(
      "In {.code {label}}, the first time must be each person's entry, 0 or
       more.",
      i = "Give one row a person. Covariates that change over time are not
           supported."
    ))
  }
  y[, 1L]
}

check_tailorable <- function(outcome) {
  if (isTRUE(outcome$late)) {
    refuse("outcome", c(
      "A model cannot be fitted here to an outcome with late entry.",
      i = "Fit it with {.fn survival::coxph}, and judge that."
    ))
  }
}

#' @param study A study with its outcome.
#' @return The study, with each row's factor as `rows$late` if it has entries.
#' @noRd
add_entry <- function(study) {
  if (is.null(study$rows$entry)) {
    return(study)
  }
  if (is_nested(study) && !is_alone(study)) {
    refuse("outcome", "Late entry needs the outcome of every row of its
                       sample.")
  }
  late <- fit_entry(study, 1)$values
  if (!all(is.finite(late))) {
    refuse("outcome", c(
      "At some time before the last entry, nobody was under observation.",
      i = "Start the clock later: subtract a time from both entry and exit, and
           leave out those who had left by then.",
  i = "Or leave out those who entered after the horizon."
    ))
  }
  study <- with_columns(study, late = late)
  if (sum(late[late > 20]) > 0.02 * sum(late[study$rows$labelled])) {
    text <- paste(
      "Some people had under a 5% chance of entering in time to be seen, so a",
      "few rows stand for many. Start the clock later."
    )
    study <- add_warning(study, "censoring", text)
  }
  study
}

#' The chance of having entered by each row's exit
#'
#' In reversed time an entry is an event, and a row is at risk of it from its
#' exit on. The model is a product limit, with the censoring model's terms as
#' proportional hazards.
#' @param study A study with `rows$entry` and its `censoring`.
#' @param multipliers Double, by row, or 1.
#' @return A list: the inverse of that chance as `values`, which are 1 outside
#'   the source; and `pullback()`, from derivatives in their logs to those in
#'   the logs of the row weights.
#' @noRd
fit_entry <- function(study, multipliers) {
  source <- part_rows(study, "source")
  rows <- slice_columns(study$rows[c("entry", "time")], source)
  amount <- (study$rows$weight * study$rows$count * multipliers)[source]
  late <- rows$entry > min(rows$entry)
  x <- censoring_columns(study)
  cox <- weighted_cox(x, survival::Surv(-rows$time, -rows$entry, late), amount)
  risk <- exp(drop(x %*% cox$coefficients))
  sets <- entry_sets(rows$entry, rows$time, late)
  baseline <- loss_hazard(amount, risk, sets)
  staying <- pmax(1 - baseline$hazard, 0)
  cumulative <- risk * sets$after_exit(-log(staying))
  pullback <- function(slope) {
    slope <- slope[source]
    pull <- sets$left(slope * risk)
    pull <- ifelse(pull == 0, 0, pull / staying)
    in_eta <- slope * cumulative + baseline$in_eta(pull)
    change <- baseline$in_amount(pull) +
      through_cox(in_eta, cox, x, late, amount, risk, sets)
    cpp_pad(amount * change, length(source), study_height(study))
  }
  list(
    values = exp(cpp_pad(cumulative, length(source), study_height(study))),
    pullback = pullback
  )
}

#' As `risk_sets()`, over the times at which someone enters late
#' @param entry,exit Double, by row.
#' @param late Logical, by row.
#' @return Those functions; with the total that has `left` by each time, and the
#'   total over the times from each row's exit on, `after_exit`.
#' @noRd
entry_sets <- function(entry, exit, late) {
  times <- sort(unique(entry[late]))
  # A row is present from the time numbered `first`, and has left at `gone`.
  first <- findInterval(entry, times, left.open = TRUE) + 1L
  gone <- findInterval(exit, times, left.open = TRUE) + 1L
  total <- \(x, place) {
    cpp_sum_by(x, place, length(times) + 1L)[seq_along(times)]
  }
  left <- function(x) cumsum(total(x, gone))
  list(
    at_risk = function(x) cumsum(total(x, first)) - left(x),
    leaving = function(x) total(x * late, first),
    up_to = function(x) c(0, cumsum(x))[gone] - c(0, cumsum(x))[first],
    at_loss = function(x) c(x, 0)[first] * late,
    left = left,
    after_exit = function(x) c(rev(cumsum(rev(x))), 0)[gone]
  )
}

#' @param study A study.
#' @param multipliers A matrix, rows by analyses.
#' @return Them, times what they do to the weights for late entry.
#' @noRd
with_entry <- function(study, multipliers) {
  late <- study$rows$late
  for (j in seq_len(if (is.null(late)) 0L else ncol(multipliers))) {
    change <- fit_entry(study, multipliers[, j])$values / late
    multipliers[, j] <- ifelse(
      multipliers[, j] > 0,
      multipliers[, j] * change,
      0
    )
  }
  multipliers
}

#' @inheritParams with_entry
#' @param influence A matrix, rows by estimates, with those weights held fixed.
#' @noRd
through_entry <- function(study, influence) {
  if (is.null(study$rows$late)) {
    return(influence)
  }
  influence + apply(influence, 2L, fit_entry(study, 1)$pullback)
}
