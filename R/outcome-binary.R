# An outcome that is an event or its absence, and is predicted as a risk.

read_binary <- function(y, label, account) {
  classes <- account$classes
  if (identical(classes, NA)) {
    classes <- if (is.null(account$event)) factor_classes(y)
  }
  # One class of several is judged against the rest.
  classes <- if (length(classes) <= 2L) default_order(classes, account)
  coding <- settle_event(y, label, account$event, classes)
  list(
    outcome = new_outcome(
      "outcome_binary",
      label,
      event = coding$event,
      classes = coding$classes
    ),
    columns = list(y = event_numbers(y, coding))
  )
}

# A model that predicts either of two classes can have the first as its event.
default_order <- function(classes, account) {
  first <- isTRUE(account$either) &&
    length(classes) == 2L &&
    if (is.null(account$event)) {
      event_is_first(classes)
    } else {
      event_key(account$event) == event_key(classes[1L])
    }
  if (first) rev(classes) else classes
}

#' @export
outcome_kind.outcome_binary <- function(outcome) binary_kind()

binary_kind <- once(function() {
  new_outcome_kind(
    family = response_families$binary,
    range = c(0, 1),
    links = glm_links$binomial,
    inner = inner_risks,
    score = bounded_logit,
    check = check_probabilities,
    metrics = c(
      "brier",
      "r_squared",
      "log_loss",
      "auc",
      "calibration_intercept",
      "calibration_slope",
      "oe_ratio"
    ),
    curves = c("roc", "precision_recall", "calibration", "decision"),
    events = TRUE,
    splines = FALSE,
    intervals = FALSE,
    response = function(cases) {
      list(name = "event", anchor = 0, kind = "binary", of = function(y, p) y)
    },
    either = function(of, cases) {
      lapply(c(1, 0), function(y) of(y, cases$prediction))
    },
    implied = risk_model,
    tilt = odds_tilt,
    account = function(outcome) {
      list(binary = TRUE, classes = outcome$classes, event = outcome$event)
    },
    numbers = event_numbers,
    text = function(outcome) {
      event <- paste(outcome$event, collapse = " or ")
      sprintf("%s (event: %s)", outcome$label, event)
    },
    words = list(
      anchor = "prevalence",
      anchor_label = "Prevalence",
      predicted = "risk",
      squared_error = "Brier score",
      eta = paste(
        "log odds ratio of the outcome, target to source,",
        "at equal covariates"
      ),
      eta_axis = "Eta (log odds ratio, target to source)",
      labels = c(mse = "Brier score", r_squared = "Scaled Brier")
    )
  )
})

check_probabilities <- function(prediction) {
  ends <- c(min(prediction, na.rm = TRUE), max(prediction, na.rm = TRUE))
  if (ends[1L] < 0 || ends[2L] > 1) {
    refuse("prediction", c(
      "Predictions of a binary outcome must be probabilities, but these run from
       {signif(ends[1], 3)} to {signif(ends[2], 3)}.",
      i = "Convert logits with {.fn plogis}, and divide percentages by 100."
    ))
  }
  prediction
}

# A risk is the whole distribution of its outcome.
risk_model <- function(of, cases, spread, row_weights) {
  risk <- cases$prediction
  expect <- function(y, chance) {
    ifelse(chance > 0, chance * of(0 * risk + y, risk), 0)
  }
  list(fitted = expect(1, risk) + expect(0, 1 - risk), pullback = held_fixed)
}

# Eta is a log odds ratio, so one model of the risk serves every value of it.
odds_tilt <- function(rows) {
  source <- seq_len(cpp_leading(rows$labelled))
  expect <- function(regress, eta) {
    fit <- regress(rows$y, "binary")
    logit <- fit$eta[source, , drop = FALSE]
    risk <- cpp_risks(logit)
    list(
      fit = fit,
      log_mean = log1p(risk * expm1(eta)),
      log_slope = cpp_risks(logit + eta) - risk
    )
  }
  list(y = rows$y[source], unit = 1, expect = expect)
}

#' Risks with 0 and 1 moved halfway to the nearest other risk
#'
#' Such a risk is a rounded one, and its logit would be infinite.
#' @param risk Double.
#' @noRd
inner_risks <- function(risk, like = risk) {
  ends <- cpp_extremes(risk)
  if (ends[1L] > 0 && ends[2L] < 1) {
    return(risk)
  }
  ends <- range(like[like > 0 & like < 1], 0.5)
  project(risk, c(ends[1L] / 2, min(1 - 2^-53, (1 + ends[2L]) / 2)))
}
