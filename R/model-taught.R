# A class that its author has described by the generics in `R/model-generics.R`.

has_method <- function(generic, model) {
  methods <- paste0(generic, ".", oldClass(model))
  registered <- topenv()[[".__S3MethodsTable__."]]
  any(
    methods %in% names(registered),
    vapply(methods, exists, TRUE, envir = globalenv(), mode = "function")
  )
}

taught_predictor <- function(model, horizon, event) {
  ask <- function(generic, ...) {
    with_cause(
      generic(model, ..., horizon = horizon),
      "prediction",
      "A method for the model's class failed."
    )
  }
  inputs <- ask(model_inputs)
  outcome <- ask(model_outcome)
  training <- ask(model_training_rows)
  equation <- ask(model_equation)
  check_taught(inputs, outcome, training, equation)
  classes <- if (!is.null(outcome$classes)) as.character(outcome$classes)
  predict <- function(model, newdata) {
    by_class(
      model_predict(model, newdata, horizon = horizon, event = event),
      classes
    )
  }
  predictor <- fitted_predictor(
    class(model)[1L],
    function(newdata) predict(model, newdata),
    classes = classes,
    y = training$outcome,
    fitted = training$prediction,
    inputs = if (!is.null(inputs)) main_effects(inputs),
    trainer = if (has_method("model_refit", model)) {
      function(settings) {
        taught_trainer(model, predict, length(training$outcome), settings$event)
      }
    },
    memorises = TRUE,
    timed = TRUE,
    equation = equation
  )
  predictor$response <- outcome$formula
  predictor
}

check_taught <- function(inputs, outcome, training, equation) {
  check <- function(value, sound, method, shape) {
    if (!is.null(value) && !sound) {
      refuse("prediction", "The model's {.fn {method}} must give {shape}.")
    }
  }
  check(inputs, is.character(inputs), "model_inputs", "the names of columns")
  check(
    outcome,
    is.list(outcome) && length(outcome$formula) %in% c(0L, 2L),
    "model_outcome",
    "a list whose `formula` is one-sided, such as ~ y"
  )
  check(
    training,
    is.list(training) &&
      length(training$outcome) == max(NROW(training$prediction), 1L),
    "model_training_rows",
    "a list with an `outcome` and a `prediction` for each row"
  )
  check(
    equation,
    is.list(equation) && rlang::is_named(equation$coefficients),
    "model_equation",
    "a list of named `coefficients` and a `reading`"
  )
}

#' @param model The user's.
#' @param predict A `function(model, newdata)`.
#' @param rows Number of its training rows.
#' @param event String or `NULL`: the class that is predicted.
#' @return A trainer; see `held_out_predictions()`.
#' @noRd
taught_trainer <- function(model, predict, rows, event) {
  refit <- function(times) {
    with_cause(
      model_refit(model, rep(seq_len(rows), round(times))),
      "convergence",
      "The model could not be refitted without a fold."
    )
  }
  list(
    rows = rows,
    # As for a custom learner, workers are sent the workspace's methods.
    learner = new_learner("custom", list(.fit = model_refit)),
    fit = function(multipliers) lapply(matrix_columns(multipliers), refit),
    design = identity,
    predict = function(fit, frame, rows) {
      as_prediction(predict(fit, vec_slice(frame, rows)), event)
    }
  )
}
