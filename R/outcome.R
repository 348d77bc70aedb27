# What a kind of outcome is. The class of the evaluated response decides the
# kind, and the rest of the package asks that kind how to treat it.

#' Add the coded outcome to a study
#' @param study A study.
#' @param response A frozen one-sided formula: the outcome's expression.
#' @param account What is claimed of it, as a list: the user's `event`;
#'   `binary`, which is `NA` unless the model says; and `classes`, its labels as
#'   the model knows them, the non-event first. Classes of `NA` are taken from a
#'   factor, as `glm()` does. A model that predicts `either` can have its first
#'   class as the event. One that is `open` may predict any classes.
#' @param horizon Number or `NULL`.
#' @return The study, with its `outcome` and `rows$y`, which is 0 where a row is
#'   not labelled.
#' @noRd
add_outcome <- function(study, response, account, horizon = NULL) {
  code <- .subset2(response, 2L)
  frame <- source_frame(study, formula_columns(response))
  y <- evaluate_term(code, frame, environment(response))
  read <- as_outcome(y, code, account, horizon)
  check_rowwise(code, code_text(code), frame, environment(response))
  columns <- lapply(read$columns, cpp_pad, NROW(y), study_height(study))
  with_facts(
    with_columns(study, columns = columns),
    outcome = read$outcome,
    measured = names(columns),
    classed = outcome_kind(read$outcome)$events,
    conditions = if (is.call(code)) formula_columns(response)
  )
}

#' @param y The response in the labelled rows.
#' @param code Its expression.
#' @inheritParams add_outcome
#' @return A list: the `outcome`, from `new_outcome()`, and its `columns`. These
#'   are doubles, and include `y`.
#' @noRd
as_outcome <- function(y, code, account, horizon) UseMethod("as_outcome")

#' @export
as_outcome.default <- function(y, code, account, horizon) {
  label <- code_text(code)
  if (NCOL(y) > 1L || inherits(y, c("Date", "POSIXct"))) {
    refuse("outcome", c(
      "The outcome {.code {label}} must be one number or label a row.",
      i = "Give grouped binomial data as one row a person, and a censored
           outcome as {.code Surv(time, status)}."
    ))
  }
  if (is_multiclass(y, account)) {
    return(read_multiclass(y, label, account))
  }
  binary <- account$binary
  if (is.na(binary)) {
    binary <- !is.null(account$event) || looks_binary(y)
  }
  (if (binary) read_binary else read_continuous)(y, label, account)
}

#' @param class String: its kind's S3 class.
#' @param label String: its expression, as text.
#' @param ... What else the kind must remember, as plain data.
#' @noRd
new_outcome <- function(class, label, ...) {
  `class<-`(list(label = label, ...), class)
}

#' @param outcome From `new_outcome()`.
#' @return From `new_outcome_kind()`.
#' @noRd
outcome_kind <- function(outcome) UseMethod("outcome_kind")

#' A kind of outcome. The defaults are those of a measurement.
#' @param family The default family of a model of it.
#' @param range Double: the lowest and highest possible value.
#' @param link From `make.link()`, logit or identity: the scale on which
#'   predictions are calibrated and balanced.
#' @param links Character: the links that a model of it might have.
#' @param inner A function that moves predictions off the ends of the range,
#'   halfway to the nearest of those that it is `like`.
#' @param score A function that puts them on the link's scale, within bounds.
#' @param check A function that refuses impossible predictions.
#' @param metrics,curves Character: its default metrics, and its curves.
#' @param events Flag: whether `y` is 1 for an event and otherwise 0.
#' @param classes Character or `NULL`: its labels, if there are three or more.
#' @param predictions A `function(values, outcome)` of what a model gave. Its
#'   result is a vector, or a matrix whose further columns are classes' chances.
#' @param splines Flag: whether its default outcome model has them.
#' @param residuals,intervals Flags: whether a fit has residuals on its scale,
#'   and prediction intervals.
#' @param response A function of the cases; see `residual_response()`.
#' @param either A `function(of, cases)` giving the values of `of(y,
#'   prediction)` for an event and for a non-event, or `NULL`.
#' @param timeline `NULL`, or a function like `timeline()`.
#' @param implied A function like `residual_model()`.
#' @param tilt A function like `residual_tilt()`.
#' @param learner A `function(settings, outcome)` giving a `learner` and a
#'   `family` to use in place of the user's, or `NULL`.
#' @param account A `function(outcome)`: what a fit to it claims of new rows.
#' @param numbers A `function(y, outcome)` that codes values as `rows$y` is.
#' @param text A `function(outcome)` that describes it in print.
#' @param words A list; see `measurement_words`.
#' @noRd
new_outcome_kind <- function(
  family = response_families$signed,
  range = c(-Inf, Inf),
  link = stats::make.link(family$link),
  links = union(glm_links$gaussian, glm_links$poisson),
  inner = function(prediction, like) prediction,
  score = identity,
  check = identity,
  metrics = c(
    "mse",
    "mae",
    "r_squared",
    "calibration_intercept",
    "calibration_slope"
  ),
  curves = "calibration",
  events = FALSE,
  classes = NULL,
  predictions = function(values, outcome) as_prediction(values, outcome$event),
  splines = TRUE,
  residuals = TRUE,
  intervals = TRUE,
  response = residual_response,
  either = nothing,
  timeline = NULL,
  implied = residual_model,
  tilt = residual_tilt,
  learner = nothing,
  account = function(outcome) list(binary = FALSE),
  numbers = function(y, outcome) as.double(y),
  text = function(outcome) outcome$label,
  words = measurement_words
) {
  as.list(environment())
}

outcome_text <- function(outcome) outcome_kind(outcome)$text(outcome)
