# Deciding which value of a binary outcome is the event.

# A factor's two levels, unless they read as the event and then its absence.
factor_classes <- function(y) {
  classes <- if (inherits(y, "factor")) levels(droplevels(y))
  if (length(classes) == 2L && !event_is_first(classes)) classes
}

event_is_first <- function(classes) {
  keys <- event_key(classes)
  absent <- keys %in%
    non_event_words |
    grepl("^(non|not?|without)\\b|^non", keys)
  reading <- (keys %in% event_words) - absent
  reading[1L] > reading[2L]
}

# Numbers that are 0 or 1 but for a code such as 9 count too, so that the code
# is asked about and not averaged.
looks_binary <- function(y) {
  if (is_category(y) || count_to_three(y) == 2L) {
    return(TRUE)
  }
  y <- as.vector(y)
  allowed <- c(0, 1, 7, 8, missing_codes)
  # The first value alone tells most measurements.
  any(y[1L] == allowed) &&
    (all(y %in% 0:1) || (all(0:1 %in% y) && all(y %in% allowed)))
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

#' @param y An outcome as evaluated.
#' @param outcome A list with its `event`.
#' @return Double: 1 for the event and 0 otherwise.
#' @noRd
event_numbers <- function(y, outcome) {
  values <- unique_values(as.vector(y))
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

# What a classifier claims of the outcome: `either` class can be the event. With
# no labels it is a regression, whose mean of a 0/1 outcome is the chance of 1.
class_account <- function(labels) {
  if (is.null(labels)) {
    return(list(binary = NA, classes = c("0", "1")))
  }
  list(binary = TRUE, classes = labels, either = TRUE)
}
