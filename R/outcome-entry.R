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

#' A model that names no covariates gives no safe default for late entry
#' @param study A study with its outcome.
#' @param terms,given One-sided formulas: the censoring model's, and the user's
#'   `censoring` or `NULL`.
#' @return `terms`.
#' @noRd
check_entry_terms <- function(study, terms, given) {
  unnamed <- is.null(given) && length(all.vars(terms)) == 0L
  if (isTRUE(study$outcome$late) && unnamed) {
    refuse("argument", c(
      "With late entry, say what the time of entry may depend on.",
      i = "List the predictors, as in {.code censoring = ~ age + stage}.",
      i = "Use {.code censoring = ~ 1} only if it depends on none of them."
    ))
  }
  terms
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
  groups <- entry_groups(study)
  late <- fit_entry(study, 1, groups)$values
  if (!all(is.finite(late))) {
    refuse("outcome", c(
      "At some time before the last entry, nobody was under observation.",
      i = "Start the clock later: subtract a time from both entry and exit, and
           leave out those who had left by then.",
      i = "Or leave out those who entered after the horizon."
    ))
  }
  study <- with_columns(study, late = late)
  check_seen_early(study, groups)
  if (sum(late[late > 20]) > 0.02 * sum(late[study$rows$labelled])) {
    text <- paste(
      "Some people had under a 5% chance of entering in time to be seen, so a",
      "few rows stand for many. Start the clock later."
    )
    study <- add_warning(study, "censoring", text)
  }
  study
}

# A group's events before its first entry would be taken not to happen. The rest
# of the source tells how many those might be.
check_seen_early <- function(study, groups) {
  source <- part_rows(study, "source")
  rows <- slice_columns(study$rows[c("entry", "time", "status")], source)
  amount <- row_weights(study)[source]
  events <- amount * (rows$status > 0 & rows$time <= study$outcome$horizon)
  unseen <- vapply(
    groups,
    \(at) sum(amount[at]) * sum(events[rows$time <= min(rows$entry[at])]),
    0
  )
  if (sum(unseen) > 0.1 * sum(amount) * sum(events)) {
    refuse("outcome", c(
      "Some kinds of people all entered late, so their early risk is unknown.",
      i = "Start the clock later: subtract a time from both entry and exit, and
           leave out those who had left by then.",
      i = "If their early risk is like the others', take the terms that set them
           apart out of {.arg censoring}."
    ))
  }
}

#' @param study A study.
#' @param multipliers A matrix, rows by analyses.
#' @return Them, times what they do to the weights for late entry.
#' @noRd
with_entry <- function(study, multipliers) {
  late <- study$rows$late
  if (is.null(late)) {
    return(multipliers)
  }
  groups <- entry_groups(study)
  for (j in seq_len(ncol(multipliers))) {
    change <- fit_entry(study, multipliers[, j], groups)$values / late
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
  influence + each_column(fit_entry(study, 1)$pullback)(influence)
}
