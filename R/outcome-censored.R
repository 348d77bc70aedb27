# A time to an event, which is judged as the binary "event by the horizon". With
# no horizon it is the whole follow-up.

#' @export
as_outcome.Surv <- function(y, code, account, horizon) {
  # Only a Surv() that is written out has been checked.
  if (!is_survival(new_formula(code))) {
    return(NextMethod())
  }
  label <- code_text(code)
  states <- attr(y, "states") %||% "1"
  state <- event_state(states, account$event, label)
  late <- ncol(y) == 3L
  time <- unclass(y)[, 1L + late]
  status <- unclass(y)[, 2L + late]
  check_times(time, label)
  if (!is.null(horizon)) {
    check_follow_up(horizon, time, "the source")
  }
  in_time <- if (is.null(horizon)) TRUE else at_most(time, horizon)
  list(
    outcome = new_outcome(
      c(if (length(states) > 1L) "outcome_competing", "outcome_censored"),
      label,
      event = states[state],
      others = states[-state],
      late = late,
      horizon = horizon
    ),
    columns = c(
      list(
        time = time,
        status = sign(status),
        y = as.double(status == state & in_time)
      ),
      if (late) list(entry = check_entries(unclass(y), label))
    )
  )
}

#' @export
outcome_kind.outcome_censored <- function(outcome) censored_kind()

censored_kind <- once(function() {
  own <- list(
    residuals = FALSE,
    timeline = timeline,
    numbers = function(y, outcome) as.double(y),
    learner = censored_learner,
    account = function(outcome) list(binary = TRUE),
    text = function(outcome) {
      paste0(
        outcome$label,
        if (length(outcome$horizon) > 0L) {
          sprintf(" (event by time %s)", toString(outcome$horizon))
        }
      )
    },
    words = list(
      anchor_label = "Risk by horizon",
      assumption = paste(
        "Given the censoring model's terms,",
        "being lost says nothing of risk."
      ),
      package = "survival",
      link = "cloglog"
    )
  )
  utils::modifyList(binary_kind(), own)
})

# A GLM becomes a Cox model. Any other learner is given the event by the
# horizon.
censored_learner <- function(settings, outcome) {
  check_tailorable(outcome)
  cox <- settings$learner$name == "glm"
  if (!is.null(settings[["family"]])) {
    refuse("argument", "A censored outcome takes no {.arg family}.")
  }
  if (is.null(settings[["horizon"]]) && !cox) {
    refuse_without_horizon()
  }
  if (cox) {
    list(
      learner = new_learner("cox"),
      family = cox_family(settings[["horizon"]])
    )
  }
}

#' The outcome of every source row as given, before any was left out
#' @param data A `transport_data`.
#' @param response A frozen one-sided formula.
#' @param study A study with its outcome.
#' @return Double; `NA` where it is missing.
#' @noRd
given_outcome <- function(data, response, study) {
  if (is_survival(response)) {
    return(NA_real_)
  }
  values <- given_values(data$source, response)
  outcome_kind(study$outcome)$numbers(values, study$outcome)
}

# The outcome by which training rows are recognised.
exact_outcome <- function(study) study$rows$time %||% study$rows$y

#' When each row leaves, for the metrics that read the order of events
#' @param study A study with its censoring.
#' @return A list: each row's `time`, which is the horizon for anyone known to
#'   have had no event by then; and a flag `plain`, if a row that is lost stands
#'   for any other until it is.
#' @noRd
timeline <- function(study) {
  rows <- study$rows
  outcome <- study$outcome
  terms <- attr(study$censoring$encoding$terms, "term.labels")
  list(
    time = ifelse(
      rows$y == 1 | is_lost(study),
      pmin(rows$time, outcome$horizon),
      outcome$horizon
    ),
    plain = length(c(terms, outcome$others)) == 0L && !isTRUE(outcome$late)
  )
}
