# Reading the outcome, and deciding what its event is.

#' Add the coded outcome to a sample
#' @param sample A sample.
#' @param response A frozen one-sided formula: the outcome's expression.
#' @param event The user's `event`.
#' @param binary `TRUE` or `FALSE` where the model says which; else `NA`.
#' @param classes Character: the outcome's labels as the model knows them, the
#'   non-event first. `NA` takes them from a factor, as `glm()` does.
#' @return The sample, with `rows$y` (0 outside the source) and `outcome`: a
#'   list of `label`, `binary`, `event` and `classes`.
#' @noRd
add_outcome <- function(sample, response, event, binary = NA, classes = NULL) {
  label <- code_text(response[[2L]])
  rows <- which(sample$rows$in_source)
  frame <- slice_frame(sample$frame[formula_columns(response)], rows)
  y <- evaluate_term(response[[2L]], frame, environment(response))
  if (NCOL(y) > 1L || column_kind(y) == "date") {
    refuse_outcome_shape(label)
  }
  if (identical(classes, NA)) {
    classes <- if (is.factor(y) && is.null(event)) levels(droplevels(y))
    if (length(classes) != 2L) classes <- NULL
  }
  if (is.na(binary)) {
    binary <- !is.null(event) || looks_binary(y)
  }
  outcome <- if (binary) {
    code_events(y, label, event, classes)
  } else {
    code_numbers(y, label, event)
  }
  sample$rows$y <- replace(numeric(nrow(sample$rows)), rows, outcome$y)
  outcome$y <- NULL
  sample$outcome <- c(list(label = label, binary = binary), outcome)
  sample
}

#' The outcome as a term, which `a + b` or `y / 10` is not until it is wrapped
#' @noRd
response_term <- function(response) {
  new_formula(call("identity", response[[2L]]), environment(response))
}

refuse_outcome_shape <- function(label) {
  refuse("outcome", c(
    "The outcome {.code {label}} must be one number or label a row.",
    i = "Give grouped binomial data as one row a person. Censored outcomes are
         not supported."
  ))
}

looks_binary <- function(y) {
  is_category(y) || all(y %in% 0:1) || length(unique(y)) == 2L
}

code_numbers <- function(y, label, event) {
  if (is_text(y) || !is.null(event)) {
    refuse("outcome", c(
      "The model predicts a number, but {.field {label}} is given as
       categories or with an {.arg event}.",
      i = "Use a numeric outcome and no {.arg event}, or a binomial model."
    ))
  }
  list(y = as.double(y))
}

code_events <- function(y, label, event, classes) {
  labels <- sort(distinct_labels(y))
  if (
    length(classes) > 0L && all(fold_label(labels) %in% fold_label(classes))
  ) {
    event <- check_model_event(event, classes)
  } else if (is.null(event)) {
    event <- obvious_event(y, label, labels, classes)
    classes <- NULL
  } else {
    event <- check_event(event, label, labels)
    classes <- c(utils::head(setdiff(labels, event), 1L), event)
    if (length(labels) != 2L) classes <- NULL
  }
  is_event <- labels[fold_label(labels) %in% fold_label(event)]
  list(
    y = as.double(as.character(y) %in% is_event),
    event = event,
    classes = classes
  )
}

obvious_event <- function(y, label, labels, classes) {
  coded <- all(labels %in% c("0", "1")) || all(labels %in% c("FALSE", "TRUE"))
  if (!coded || !all(classes[-1L] %in% yes_and_no[[1L]])) {
    refuse("outcome", c(
      "It is not clear which value of {.field {label}} is the event:
       it holds {.val {utils::head(labels, 6)}}.",
      i = if (length(classes) > 0L) "The model predicts {.val {classes[-1]}}.",
      i = "Name it with {.arg event}; any other value is a non-event.",
      i = if (is.numeric(y)) {
        "If it is a measurement, use a gaussian model."
      }
    ))
  }
  if (all(labels %in% c("0", "1"))) "1" else "TRUE"
}

yes_and_no <- list(c("1", "TRUE"), c("0", "FALSE"))

check_event <- function(event, label, labels) {
  spellings <- c(Find(function(same) event %in% same, yes_and_no), event)
  found <- labels[fold_label(labels) %in% fold_label(spellings)]
  if (length(found) == 0L) {
    refuse("outcome", c(
      "{.field {label}} never takes the value {.val {event}} in the source.",
      i = "Set {.arg event} to {.or {.val {utils::head(labels, 6)}}}."
    ))
  }
  found
}

check_model_event <- function(event, classes) {
  if (
    !is.null(event) && !identical(fold_label(event), fold_label(classes[-1]))
  ) {
    refuse("outcome", c(
      "The model predicts the probability of {.val {classes[-1]}}, not of
       {.val {event}}.",
      i = "Leave {.arg event} out, or refit the model."
    ))
  }
  classes[-1L]
}

check_event_argument <- function(event) {
  if (
    !is.null(event) &&
      !(is.atomic(event) && length(event) == 1L && !is.na(event))
  ) {
    refuse_argument("event", "one value of the outcome")
  }
  if (is.factor(event)) as.character(event) else event
}
