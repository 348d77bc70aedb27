# Reading the outcome, and deciding what its event is.

#' Add the coded outcome to a sample
#' @param sample A sample.
#' @param response A frozen one-sided formula: the outcome's expression.
#' @param event The user's `event`.
#' @param binary `TRUE` or `FALSE` where the model says which; else `NA`.
#' @param classes Character: the outcome's labels as the model knows them, the
#'   non-event first. `NA` takes them from a factor, as `glm()` does.
#' @param horizon Number or `NULL`, for a censored outcome.
#' @return The sample, with `rows$y` (0 outside the source) and `outcome`: a
#'   list of `label`, `binary`, `event` and `classes`.
#' @noRd
add_outcome <- function(
  sample,
  response,
  event,
  binary = NA,
  classes = NULL,
  horizon = NULL
) {
  code <- .subset2(response, 2L)
  label <- code_text(code)
  frame <- source_frame(sample, formula_columns(response))
  y <- evaluate_term(code, frame, environment(response))
  sample$conditions <- if (is.call(code)) formula_columns(response)
  if (is_survival(response)) {
    return(add_survival_outcome(sample, y, label, horizon))
  }
  check_outcome_shape(y, label)
  check_rowwise(code, label, frame, environment(response))
  if (identical(classes, NA)) {
    classes <- if (is.null(event)) factor_classes(y)
  }
  if (is.na(binary)) {
    binary <- !is.null(event) || looks_binary(y)
  }
  if (!binary) {
    check_numeric_outcome(y, label, event)
  }
  sample$outcome <- c(
    list(label = label, binary = binary),
    if (binary) settle_event(y, label, event, classes)
  )
  y <- outcome_numbers(y, sample$outcome)
  sample$rows$y <- cpp_pad(y, length(y), sample_height(sample))
  sample
}

# A factor's two levels, unless they read as the event and then its absence.
factor_classes <- function(y) {
  if (!inherits(y, "factor")) {
    return(NULL)
  }
  classes <- levels(droplevels(y))
  keys <- event_key(classes)
  absent <- keys %in%
    non_event_words |
    grepl("^(non|not?|without)\\b|^non", keys)
  reading <- (keys %in% event_words) - absent
  if (length(classes) == 2L && reading[1L] <= reading[2L]) classes
}

#' The outcome as a term, which `a + b` or `y / 10` is not until it is wrapped
#' @noRd
response_term <- function(response) {
  code <- .subset2(response, 2L)
  if (is.name(code)) {
    return(response)
  }
  new_formula(call("identity", code), environment(response))
}

check_outcome_shape <- function(y, label) {
  if (NCOL(y) > 1L || inherits(y, c("Date", "POSIXct"))) {
    refuse("outcome", c(
      "The outcome {.code {label}} must be one number or label a row.",
      i = "Give grouped binomial data as one row a person, and a censored
           outcome as {.code Surv(time, status)}."
    ))
  }
}

# Numbers that are 0 or 1 but for a code such as 9 count too, so that the code
# is asked about and not averaged.
looks_binary <- function(y) {
  if (is_category(y) || cpp_count_to_three(y, length(y)) == 2L) {
    return(TRUE)
  }
  y <- as.vector(y)
  allowed <- c(0, 1, 7, 8, missing_codes)
  # The first value alone tells most measurements.
  any(y[1L] == allowed) &&
    (all(y %in% 0:1) || (all(0:1 %in% y) && all(y %in% allowed)))
}

check_numeric_outcome <- function(y, label, event) {
  if (is_text(y) || !is.null(event)) {
    refuse("outcome", c(
      "The model predicts a number, but {.field {label}} is given as
       categories or with an {.arg event}.",
      i = "Use a numeric outcome and no {.arg event}, or a binomial model."
    ))
  }
}

#' @return A list: the `event`, and both `classes` if there are just two.
#' @noRd
settle_event <- function(y, label, event, classes) {
  labels <- sort(distinct_labels(y))
  if (length(classes) > 0L && all(event_key(labels) %in% event_key(classes))) {
    check_model_event(event, classes)
    return(list(event = classes[-1L], classes = classes))
  }
  if (is.null(event)) {
    check_zero_one(y, label, labels, classes)
    classes <- if (is.logical(y)) c("FALSE", "TRUE") else c("0", "1")
    return(list(event = classes[2L], classes = classes))
  }
  is_event <- event_key(labels) %in% event_key(event)
  if (!any(is_event)) {
    refuse("outcome", c(
      "{.field {label}} never takes the value {.val {event}} in the source.",
      i = "Set {.arg event} to {.or {.val {utils::head(labels, 6)}}}."
    ))
  }
  check_known_results(labels, is_event, label)
  if (length(labels) > 2L) {
    mention(
      "outcome",
      phrase(
        "In {.field {label}}, {.val {labels[!is_event]}} count as non-events."
      )
    )
  }
  list(
    event = labels[is_event],
    classes = if (length(labels) == 2L) labels[order(is_event)]
  )
}

event_words <- c(
  "1",
  "yes",
  "y",
  "positive",
  "pos",
  "present",
  "case",
  "cases",
  "event",
  "dead",
  "died",
  "death",
  "deceased",
  "expired",
  "disease",
  "diseased",
  "ill",
  "sick",
  "affected",
  "abnormal",
  "cancer",
  "malignant",
  "relapse",
  "recurrence",
  "readmitted",
  "infected",
  "failure"
)

non_event_words <- c(
  "0",
  "n",
  "none",
  "negative",
  "neg",
  "absent",
  "control",
  "controls",
  "ctrl",
  "alive",
  "living",
  "lived",
  "survived",
  "survivor",
  "discharged",
  "censored",
  "healthy",
  "well",
  "normal",
  "benign",
  "unaffected",
  "uninfected"
)

event_key <- function(labels) {
  key <- fold_label(labels)
  replace(replace(key, key == "true", "1"), key == "false", "0")
}

#' @param y An outcome as evaluated.
#' @param outcome A sample's outcome.
#' @return Double: for a binary outcome, 1 for the event and 0 otherwise.
#' @noRd
outcome_numbers <- function(y, outcome) {
  if (!outcome$binary) {
    return(as.double(y))
  }
  values <- unique(as.vector(y))
  is_event <- event_key(values) %in% event_key(outcome$event)
  as.double(replace(is_event, is.na(values), NA))[match(y, values)]
}

check_zero_one <- function(y, label, labels, classes) {
  if (!all(event_key(c(labels, classes)) %in% 0:1)) {
    refuse("outcome", c(
      "It is not clear which value of {.field {label}} is the event:
       it holds {.val {utils::head(labels, 6)}}.",
      i = if (!all(event_key(classes) %in% 0:1)) {
        "The model predicts {.val {classes[-1]}}."
      },
      i = "Name it with {.arg event}. Any other value is then a non-event, so
           first set codes for unknown to NA.",
      i = if (is.numeric(y)) "If it is a measurement, use a gaussian model."
    ))
  }
}

check_model_event <- function(event, classes) {
  if (!is.null(event) && !identical(event_key(event), event_key(classes[-1]))) {
    refuse("outcome", c(
      "The model predicts the probability of {.val {classes[-1]}}, not of
       {.val {event}}.",
      i = "Leave {.arg event} out, or refit the model."
    ))
  }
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

#' @param part A part.
#' @param formula A frozen one-sided formula of one expression.
#' @return Its value in every row of the part, before any is left out.
#' @noRd
given_values <- function(part, formula) {
  columns <- formula_columns(formula)
  frame <- new_frame(
    Map(plain_column, part$table[columns], columns, part$label),
    nrow(part$table)
  )
  values <- evaluate_term(formula[[2L]], frame, environment(formula))
  plain_column(values, code_text(formula[[2L]]), part$label)
}
