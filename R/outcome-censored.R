# A time to an event, which is judged as the binary "event by the horizon". With
# no horizon it is the whole follow-up.

#' @export
as_outcome.Surv <- function(y, code, account, horizon) {
  # Only a Surv() that is written out has been checked.
  if (!is_survival(new_formula(code))) {
    return(NextMethod())
  }
  label <- code_text(code)
  time <- unclass(y)[, 1L]
  status <- unclass(y)[, 2L]
  check_times(time, label)
  if (!is.null(horizon)) {
    check_follow_up(horizon, time, "the source")
  }
  in_time <- if (is.null(horizon)) TRUE else at_most(time, horizon)
  list(
    outcome = new_outcome(
      "outcome_censored",
      label,
      event = "1",
      horizon = horizon
    ),
    columns = list(time = time, status = status, y = status * in_time)
  )
}

#' @export
outcome_kind.outcome_censored <- function(outcome) censored_kind()

censored_kind <- once(function() {
  own <- list(
    residuals = FALSE,
    numbers = function(y, outcome) as.double(y),
    learner = censored_learner,
    account = function(outcome) list(binary = TRUE),
    text = function(outcome) {
      paste0(outcome$label, sprintf(" (event by time %s)", outcome$horizon))
    },
    words = list(
      anchor_label = "Risk by horizon",
      assumption = paste(
        "Given the censoring model's terms,",
        "being lost says nothing of risk."
      ),
      package = "survival"
    )
  )
  utils::modifyList(binary_kind(), own)
})

# A GLM becomes a Cox model. Any other learner is given the event by the
# horizon.
censored_learner <- function(settings) {
  cox <- settings$learner$name == "glm"
  if (!is.null(settings[["family"]])) {
    refuse("argument", "A censored outcome takes no {.arg family}.")
  }
  if (
    is.null(settings$horizon) && (!cox || identical(settings$tailor, "auto"))
  ) {
    refuse_without_horizon()
  }
  if (cox) {
    list(learner = new_learner("cox"), family = cox_family(settings$horizon))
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
