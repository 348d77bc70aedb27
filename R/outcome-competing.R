# An event that others can forestall. A competing event is a known non-event,
# never a loss to follow-up.

#' @param states Character: the status's levels after the first.
#' @param event The user's, or the model's.
#' @param label String: the outcome.
#' @return Integer: which of them is the event.
#' @noRd
event_state <- function(states, event, label) {
  state <- if (length(states) == 1L && is.null(event)) {
    1L
  } else {
    match(event_key(event), event_key(states))
  }
  if (length(state) != 1L || is.na(state)) {
    refuse("outcome", c(
      "{.arg event} must say which event of {.code {label}} is predicted.",
      i = if (identical(states, "1")) {
        "Its status is not a factor, so name the event inside {.fn Surv}, as in
         {.code Surv(time, status == 2)}, and leave {.arg event} out."
      } else {
        "Set it to {.or {.val {states}}}. The others compete with it."
      }
    ))
  }
  state
}

# Surv() takes the first level for censoring, whatever it says.
check_censored_level <- function(status, term) {
  first <- levels(status)[1L]
  words <- "^(0|none|no|alive.*|lost.*|no.?event|event.?free|[(]s0[)])$|cens"
  if (!grepl(words, fold_label(first))) {
    refuse("outcome", c(
      "{.fn Surv} takes the first level of {.code {code_text(term)}} for
       censoring, and it is {.val {first}}.",
      i = "Put the level of censored rows first and call it {.val censored} or
           0, as in {.code factor(status, 0:2)}."
    ))
  }
}

#' @export
outcome_kind.outcome_competing <- function(outcome) {
  own <- list(
    # A Cox model of one cause does not give its risk, so a GLM stays a GLM.
    learner = function(settings, outcome) {
      check_tailorable(outcome)
      if (is.null(settings[["horizon"]])) refuse_without_horizon()
    },
    account = function(outcome) list(binary = TRUE, event = outcome$event),
    text = function(outcome) {
      sprintf(
        "%s (event: %s by time %s; competing: %s)",
        outcome$label,
        outcome$event,
        toString(outcome$horizon),
        toString(outcome$others)
      )
    }
  )
  utils::modifyList(censored_kind(), own)
}
