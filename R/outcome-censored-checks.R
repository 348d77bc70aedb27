# Refusing what a time-to-event outcome cannot be given.

check_horizon <- function(horizon) {
  if (!is.null(horizon) && (!is_number(horizon) || horizon <= 0)) {
    refuse_argument("horizon", "one positive time, in the outcome's units")
  }
  horizon
}

is_survival <- function(response) {
  code <- .subset2(response, 2L)
  is.call(code) && rlang::is_call(code, "Surv", ns = c("", "survival"))
}

survival_arguments <- function(response) {
  rlang::check_installed("survival", "for a censored outcome.")
  as.list(match.call(survival::Surv, response[[2L]]))[-1L]
}

#' Refuse a `Surv()` that would be misread
#'
#' Given a status of 0, 1 and 2, `Surv()` would call 0 missing and 1 censored.
#' @param response A frozen one-sided formula.
#' @param data A `transport_data`.
#' @noRd
check_survival <- function(response, data) {
  arguments <- survival_arguments(response)
  times <- c("time", "time2", "event")
  if (
    !length(arguments) %in% 2:3 ||
      !all(names(arguments) %in% times) ||
      is.null(arguments$time)
  ) {
    refuse("outcome", c(
      "Only {.code Surv(time, status)} and {.code Surv(entry, time, status)} are
       supported.",
      i = "Interval censoring is not."
    ))
  }
  term <- arguments[[length(arguments)]]
  status <- given_values(data$source, new_formula(term, environment(response)))
  if (is.factor(status)) {
    return(check_censored_level(status, term))
  }
  values <- sort(unique(status))
  if (is_text(status) || !(all(values %in% 0:1) || all(values %in% 1:2))) {
    refuse("outcome", c(
      "The status {.code {code_text(term)}} holds
       {.val {as.character(utils::head(values, 6))}}, not just 0 and 1.",
      i = "If one event can forestall another, make it a factor whose first
           level is censoring, as in {.code Surv(time, factor(status))}, and
           name the {.arg event}.",
      i = "If all are one event, write a condition, such as {.code status > 0}."
    ))
  }
  mention_other_states(term, data$source)
}

check_times <- function(time, label) {
  codes <- suspect_codes(time)
  # One long time can be 99 by chance.
  codes <- codes[codes >= 999 | vapply(codes, \(x) sum(time == x) > 2L, TRUE)]
  if (length(codes) > 0L) {
    refuse("outcome", c(
      "The times of {.code {label}} hold {.val {codes}}, unlike their other
       values.",
      i = "If that stands for missing, set it to NA. If it stands for no event,
           give the time for which the person was followed."
    ))
  }
  if (any(time < 0)) {
    refuse("outcome", "{.code {label}} has negative times.")
  }
}

check_follow_up <- function(horizon, time, where) {
  if (!at_least(max(time), horizon)) {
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
#' @param data A `transport_data`.
#' @param settings A list with `horizon`, `censoring` and `event`.
#' @param needs_horizon Flag: whether risks will be predicted.
#' @return `response`.
#' @noRd
check_response <- function(response, data, settings, needs_horizon) {
  if (!is_survival(response)) {
    if (!is.null(settings[["horizon"]] %||% settings$censoring)) {
      refuse("argument", c(
        "{.arg horizon} and {.arg censoring} are for a censored outcome, and
         {.code {code_text(response[[2]])}} is not written as one.",
        i = "Write it as {.code Surv(time, status)}, from two plain columns."
      ))
    }
    return(response)
  }
  check_survival(response, data)

  if (needs_horizon && is.null(settings[["horizon"]])) {
    refuse_without_horizon()
  }
  response
}

check_predicted_horizon <- function(horizon, outcome) {
  if (
    !is.null(check_horizon(horizon)) && !inherits(outcome, "outcome_censored")
  ) {
    refuse("argument", "{.arg horizon} is for a censored outcome.")
  }
}

# For a model of a class whose risks cannot be read.
check_uncensored <- function(response, class) {
  if (is_survival(response)) refuse_survival_model(paste("class", class))
}

#' Refuse the time or the status as a covariate
#' @param response A frozen one-sided formula.
#' @param formulas A list of frozen formulas, named by argument.
#' @noRd
check_survival_unused <- function(response, formulas) {
  for (term in if (is_survival(response)) survival_arguments(response)) {
    columns <- intersect(all.vars(term), formula_columns(response))
    for (name in names(formulas)) {
      check_not_outcome(formulas[[name]], columns, name)
    }
  }
}

refuse_survival_model <- function(feature) {
  refuse("prediction", c(
    "Risks cannot be read from a survival model with {feature}.",
    i = "Pass a {.code function(newdata)} that gives the risk by the horizon,
         with {.code outcome = ~ Surv(time, status)}."
  ))
}
