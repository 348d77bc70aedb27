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
      "In {.code {label}}, the first time must be each person's entry, 0 or more.",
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
    refuse("outcome", "Late entry needs the outcome of every row of its sample.")
  }
  late <- fit_entry(study, 1)$values
  if (!all(is.finite(late)) || !any(late[study$rows$labelled] > 0)) {
    refuse("outcome", c(
      "At some time before the horizon nobody was under observation, so the risk
       by then is unknown.",
      i = "Start the clock later: subtract a time from both entry and exit, and
           leave out those who had left by then."
    ))
  }
  study <- with_columns(study, late = late)
  if (max(late) > 20) {
    text <- paste(
      "Under 5% of the source had entered when the first people left, so a few",
      "rows stand for many. Start the clock later."
    )
    study <- add_warning(study, "censoring", text)
  }
  study
}

#' The chance of having entered by each row's exit, by a reversed product limit
#' @param study A study with `rows$entry`.
#' @param multipliers Double, by row, or 1.
#' @return A list: the inverse of that chance as `values`, 0 for a row that
#'   entered after the horizon; and `pullback()`, from derivatives in their logs
#'   to those in the logs of the row weights.
#' @noRd
fit_entry <- function(study, multipliers) {
  rows <- study$rows
  used <- rows$labelled & !at_least(rows$entry, study$outcome$horizon)
  amount <- rows$weight * rows$count * multipliers * used
  times <- sort(unique(rows$entry[used]))
  entered <- pmax(findInterval(rows$entry, times), 1L)
  # The number of entry times before each row's exit.
  left <- findInterval(rows$time, times, left.open = TRUE)
  total <- \(x, by) cpp_sum_by(x, by + 1L, length(times) + 1L)
  between <- function(x) {
    (cumsum(total(x, entered)) -
      cumsum(c(0, total(x, left)))[seq_len(length(times) + 1L)])[-1L]
  }
  present <- between(amount)
  share <- ifelse(present > 0, total(amount, entered)[-1L] / present, 0)
  onward <- function(x) c(rev(cumsum(rev(x))), 0)
  values <- exp(-onward(log1p(-pmin(share, 1)))[left + 1L])
  pullback <- function(slope) {
    pull <- cumsum(total(slope * used, left))[seq_along(times)]
    pull <- ifelse(pull == 0, 0, pull / (1 - share) / present)
    exposure <- c(0, cumsum(pull * share))
    amount * (pull[entered] - exposure[left + 1L] + exposure[entered])
  }
  list(values = ifelse(used, values, !rows$labelled), pullback = pullback)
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
      late * multipliers[, j] > 0,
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
