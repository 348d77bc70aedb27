# Reading a time-to-event outcome, which is judged as "event by the horizon".

check_horizon <- function(horizon) {
  if (!is.null(horizon) && (!is_number(horizon) || horizon <= 0)) {
    refuse_argument("horizon", "one positive time, in the outcome's units")
  }
  horizon
}

is_survival <- function(response) {
  rlang::is_call(response[[2L]], "Surv", ns = c("", "survival"))
}

#' Refuse a `Surv()` that is not plain right-censoring
#'
#' Given a status of 0, 1 and 2, `Surv()` would call 0 missing and 1 censored.
#' @param response A frozen one-sided formula.
#' @param data A `transport_data`.
#' @return `response`.
#' @noRd
check_survival <- function(response, data) {
  if (!is_survival(response)) {
    return(response)
  }
  arguments <- as.list(match.call(survival::Surv, response[[2L]]))[-1L]
  if (length(arguments) != 2L || is.null(arguments$time)) {
    refuse("outcome", c(
      "Only {.code Surv(time, status)} is supported.",
      i = "Late entry, time-varying covariates and interval censoring are not."
    ))
  }
  term <- arguments[[setdiff(names(arguments), "time")]]
  status <- given_values(data$source, new_formula(term, environment(response)))
  values <- sort(unique(status))
  if (is_text(status) || !(all(values %in% 0:1) || all(values %in% 1:2))) {
    refuse("outcome", c(
      "The status {.code {code_text(term)}} holds
       {.val {as.character(utils::head(values, 6))}}, not just event and
       censored.",
      i = "Name the event with a condition, such as {.code status == \"dead\"} or
           {.code status > 0}.",
      i = "Competing risks are not supported. Counting another event as censored
           would overstate the risk."
    ))
  }
  response
}

#' @param sample A sample.
#' @param y The source's `Surv` object.
#' @param label String.
#' @param horizon Number, or `NULL` for the whole follow-up.
#' @return The sample, with `rows$time`, `rows$status`, `rows$y` and `outcome`.
#' @noRd
add_survival_outcome <- function(sample, y, label, horizon) {
  y <- unclass(y)
  if (any(y[, 1L] < 0)) {
    refuse("outcome", "{.code {label}} has negative times.")
  }
  if (!is.null(horizon)) {
    check_follow_up(horizon, y[, 1L], "the source")
  }
  in_source <- sample$rows$in_source
  by_row <- function(x) replace(numeric(length(in_source)), in_source, x)
  limit <- horizon %||% Inf
  event <- y[, 2L] == 1 & y[, 1L] <= limit
  sample$rows[c("time", "status", "y")] <-
    lapply(list(y[, 1L], y[, 2L], event), by_row)
  sample$outcome <- list(
    label = label,
    binary = TRUE,
    event = "1",
    censored = TRUE,
    horizon = horizon
  )
  sample
}

check_follow_up <- function(horizon, time, where) {
  if (horizon > max(time)) {
    refuse("outcome", c(
      "The horizon, {horizon}, is beyond the longest follow-up in {where}, which
       is {signif(max(time), 5)}.",
      i = "Choose an earlier one, in the units of the outcome's time."
    ))
  }
}

refuse_without_horizon <- function() {
  refuse("argument", c(
    "A censored outcome needs a {.arg horizon}.",
    i = "Give the time by which risk is predicted, in the outcome's units."
  ))
}

#' Refuse arguments that the kind of outcome cannot use
#' @param response A frozen one-sided formula.
#' @param settings A list with `horizon`, `censoring` and `event`.
#' @noRd
check_survival_arguments <- function(response, settings) {
  if (is_survival(response)) {
    if (!is.null(settings$event)) {
      refuse("argument", "Name the event inside {.fn Surv}, as in
                          {.code Surv(time, status == 2)}, not with {.arg event}.")
    }
  } else if (!is.null(settings$horizon %||% settings$censoring)) {
    refuse("argument", c(
      "{.arg horizon} and {.arg censoring} are for a censored outcome, and
       {.code {code_text(response[[2]])}} is not one.",
      i = "Write the outcome as {.code Surv(time, status)}."
    ))
  }
}

# The outcome by which training rows are recognised.
exact_outcome <- function(sample) sample$rows$time %||% sample$rows$y
