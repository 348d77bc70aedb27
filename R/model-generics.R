#' Teach the package a class of model
#'
#' These generics are what [transport_performance()] asks of a model. Call them
#' to see how a fit of any class in [transportpred-models] is read. To add a
#' class, write a `model_predict()` method for it, and as many of the others as
#' you can. Your methods then replace all that the package knows of that class
#' and of those that it inherits from.
#'
#' | Generic | What it gives | With no method |
#' |---|---|---|
#' | `model_predict()` | A prediction for each row, on the response scale. | |
#' | `model_inputs()` | The columns that it reads. | `adjust` is needed. |
#' | `model_outcome()` | Its outcome and event. | `outcome` is needed. |
#' | `model_training_rows()` | What it was trained on. | They may go unseen. |
#' | `model_refit()` | The model, trained again. | Its own rows are refused. |
#' | `model_equation()` | Its coefficients. | The report has none. |
#'
#' @param model A fitted model.
#' @param newdata A data frame.
#' @param rows Integer: the positions, among its training rows, of those to
#'   train on. Some may repeat.
#' @param ... Methods must accept and may ignore further arguments.
#' @param horizon Number or `NULL`: for a survival model, the time by which risk
#'   is predicted.
#' @param event String or `NULL`: for a model of competing risks, the event.
#' @return
#' * `model_predict()`: the mean outcome, or the probability of the event; never
#'   a logit or a class. A classifier can instead give a matrix with a column of
#'   probabilities named for each class.
#' * `model_inputs()`: a character vector.
#' * `model_outcome()`: a list. Its `formula` is one-sided, as in `~ log(cost)`.
#'   A classifier adds its `classes`; of two, the second is the event.
#' * `model_training_rows()`: a list or data frame with the `outcome` and the
#'   `prediction` of each training row, in order. For a censored outcome, give
#'   the time.
#' * `model_refit()`: a model of the same class. The package has its own way of
#'   refitting the classes that it can, so only your methods give one.
#' * `model_equation()`: a list of named `coefficients`, and a `reading`: one
#'   sentence on how their sum becomes a prediction. The package's own add any
#'   `definitions` of splines, scaled terms and offsets.
#'
#' All but the first give `NULL` where the model does not tell.
#' @examples
#' fit <- glm(am ~ wt, binomial, mtcars)
#' model_inputs(fit)
#' model_predict(fit, data.frame(wt = 3))
#'
#' # A class of your own: the mean outcome of the 25 nearest ages.
#' nearest <- function(rows) structure(list(rows = rows), class = "nearest")
#' model_predict.nearest <- function(model, newdata, ...) {
#'   near <- function(age) order(abs(model$rows$age - age))[1:25]
#'   vapply(newdata$age, function(age) mean(model$rows$y[near(age)]), 0)
#' }
#' model_inputs.nearest <- function(model, ...) "age"
#' model_outcome.nearest <- function(model, ...) list(formula = ~y)
#' model_training_rows.nearest <- function(model, ...) {
#'   list(outcome = model$rows$y, prediction = model_predict(model, model$rows))
#' }
#' model_refit.nearest <- function(model, rows, ...) nearest(model$rows[rows, ])
#'
#' set.seed(1)
#' cohort <- data.frame(age = rnorm(200, 55, 10))
#' cohort$y <- rnorm(200, cohort$age / 10)
#' clinic <- data.frame(age = rnorm(200, 58, 10))
#' transport_mse(nearest(cohort), cohort, clinic, folds = 5)
#' @export
model_predict <- function(model, newdata, ...) UseMethod("model_predict")

#' @rdname model_predict
#' @export
model_inputs <- function(model, ...) UseMethod("model_inputs")

#' @rdname model_predict
#' @export
model_outcome <- function(model, ...) UseMethod("model_outcome")

#' @rdname model_predict
#' @export
model_training_rows <- function(model, ...) UseMethod("model_training_rows")

#' @rdname model_predict
#' @export
model_refit <- function(model, rows, ...) UseMethod("model_refit")

#' @rdname model_predict
#' @export
model_equation <- function(model, ...) UseMethod("model_equation")

#' @rdname model_predict
#' @export
model_predict.default <- function(
  model,
  newdata,
  ...,
  horizon = NULL,
  event = NULL
) {
  predictor <- as_predictor(
    model,
    horizon = check_horizon(horizon),
    event = event
  )
  values <- predictor$predict(as_table(newdata, "newdata"))
  if (NCOL(values) == 1L) {
    return(as_prediction(values, NULL))
  }
  class_chances(values, predictor$account$classes)
}

#' @export
model_inputs.default <- function(model, ...) {
  predictor <- known_predictor(model, ...)
  predictor$column %||% formula_inputs(predictor$inputs)
}

#' @export
model_outcome.default <- function(model, ...) {
  predictor <- known_predictor(model, ...)
  account <- predictor$account
  classes <- if (isTRUE(account$binary)) account$classes
  if (!is.null(predictor$response %||% classes)) {
    list(
      formula = predictor$response,
      classes = default_order(classes, account)
    )
  }
}

#' @export
model_training_rows.default <- function(model, ...) {
  training <- known_predictor(model, ...)$training
  if (!is.null(training$outcome)) {
    list(outcome = training$outcome, prediction = training$prediction())
  }
}

#' @export
model_refit.default <- function(model, rows, ...) NULL

#' @export
model_equation.default <- function(model, ...) {
  known_predictor(model, ...)$equation
}

known_predictor <- function(model, ..., horizon = NULL, event = NULL) {
  if (!has_method("model_predict", model)) {
    as_predictor(model, horizon = check_horizon(horizon), event = event)
  }
}

# Not the constants beside them, such as a spline's knots.
formula_inputs <- function(formula) {
  is_constant <- function(name) {
    value <- get0(name, environment(formula))
    is.atomic(value) && length(value) %in% 1:20
  }
  if (!is.null(formula)) {
    bare <- names(Filter(is.name, formula_variables(formula)))
    Filter(\(x) x %in% bare || !is_constant(x), all.vars(formula))
  }
}
