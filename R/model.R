# Whatever users pass as `model` becomes a predictor, so that the pipeline
# knows one kind.

#' @param model The user's `model`.
#' @param ... The `horizon` and the `event`, each perhaps `NULL`; and `freeze`,
#'   from `formula_freezer()`.
#' @return A predictor, from `new_predictor()`.
#' @noRd
as_predictor <- function(model, ...) UseMethod("as_predictor")

#' @param models A list, with names if there are several.
#' @param data A `transport_data`.
#' @param settings A list with any `horizon` and `event`.
#' @noRd
as_predictors <- function(models, data, settings) {
  horizon <- settings[["horizon"]]
  freeze <- formula_freezer(data, NULL)
  for (j in seq_along(models)) {
    models[[j]] <- about_model(
      names(models)[j],
      if (has_method("model_predict", models[[j]])) {
        taught_predictor(models[[j]], horizon, settings$event)
      } else {
        as_predictor(
          models[[j]],
          horizon = horizon,
          event = settings$event,
          freeze = freeze
        )
      }
    )
  }
  models
}

#' @param label String: what `print()` calls the model.
#' @param predict A `function(newdata)` giving numbers, or a table of
#'   class probabilities.
#' @param inputs A one-sided formula that names every column it reads, or `NULL`
#'   if they are unknown.
#' @param terms A one-sided formula: the default for `adjust`.
#' @param response A one-sided formula: the outcome, where the model tells.
#' @param account As in `add_outcome()`.
#' @param column String: the column of predictions, if that is the model.
#' @param trained_as A named list: for inputs whose coding is known, their
#'   labels, or a date or duration of their type.
#' @param rowwise Flag: whether predictions surely depend on their row alone.
#' @param training A list or `NULL`: the `outcome` of its training rows, and a
#'   function that gives its `prediction` for them.
#' @param trained_on A `function(study, given)` giving, for each row of a
#'   study with predictions, the training row that it is, or `NA`. `given` is
#'   from `given_outcome()`.
#' @param tells_rows Flag: whether `trained_on` finds any that there are.
#' @param own_error Number or `NULL`: its own out-of-bag mean squared error.
#' @param guessed Flag: whether a lone probability may be of either class.
#' @param trainer A `function(settings)` that makes a trainer (see
#'   `held_out_predictions()`), or `NULL` if the model cannot be refitted.
#' @param memorises Flag: as in `new_learner_kind()`.
#' @param spread Number: as in `residual_model()`.
#' @param equation From `new_equation()`, or `NULL`.
#' @param caveat String or `NULL`: what to print if no training row is found.
#' @param timed Flag: whether its predictions follow the horizon.
#' @param follow_up Number or `NULL`: a survival model's longest training time.
#' @param code The model, if it is a function.
#' @param recipe From `new_recipes()`, if it is yet to be fitted. `fit_recipe()`
#'   then gives it `fitted` values in place of `predict`, and makes `equation` a
#'   function of a split's fit.
#' @param names_inputs Flag: whether the columns that it reads are known.
#' @noRd
new_predictor <- function(
  label,
  predict,
  inputs = NULL,
  terms = inputs,
  response = NULL,
  account = list(binary = NA, open = TRUE),
  column = NULL,
  trained_as = NULL,
  rowwise = FALSE,
  training = NULL,
  trained_on = function(study, given) {
    match_training_rows(study, training$prediction(), training$outcome)
  },
  tells_rows = FALSE,
  own_error = NULL,
  guessed = FALSE,
  trainer = NULL,
  memorises = FALSE,
  spread = 0,
  equation = NULL,
  caveat = NULL,
  timed = FALSE,
  follow_up = NULL,
  code = NULL,
  recipe = NULL,
  names_inputs = !is.null(inputs %||% column)
) {
  as.list(environment())
}

family_spread <- function(distribution) {
  switch(distribution, poisson = , quasipoisson = 0.5, Gamma = 1, 0)
}

#' @param predictors A list of predictors.
#' @param freeze From `formula_freezer()`.
#' @return The default `adjust`: all their terms, or `NULL` if any are unknown.
#' @noRd
shared_terms <- function(predictors, freeze) {
  terms <- lapply(predictors, function(x) freeze(x$terms))
  if (!any(vapply(terms, is.null, TRUE))) join_formulas(terms)
}
