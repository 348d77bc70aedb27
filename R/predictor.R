# Whatever users pass as `model` becomes a predictor, so that the pipeline
# knows one kind.

#' @param model The user's `model`.
#' @param horizon Number or `NULL`.
#' @return A predictor, from `new_predictor()`.
#' @noRd
as_predictor <- function(model, horizon = NULL) {
  if (is.character(model)) {
    return(predictor_column(check_column_name(model)))
  }
  if (is.function(model)) {
    return(predictor_function(model))
  }
  adapters <- list(
    transport_model = function(x) predictor_transport_model(x, horizon),
    coxph = function(x) predictor_coxph(x, horizon),
    survreg = function(x) predictor_survreg(x, horizon),
    lm = predictor_lm,
    ranger = predictor_ranger,
    workflow = predictor_workflow
  )
  kind <- among(class(model), names(adapters))
  if (length(kind) > 0L) adapters[[kind[1L]]](model) else predictor_other(model)
}

#' @param label String: what `print()` calls the model.
#' @param predict A `function(newdata)` giving numbers, or a table of
#'   class probabilities.
#' @param inputs A one-sided formula that names every column it reads, or `NULL`
#'   if they are unknown.
#' @param terms A one-sided formula: the default for `adjust`.
#' @param response A one-sided formula: the outcome, where the model tells.
#' @param binary,classes,event As in `add_outcome()`.
#' @param column String: the column of predictions, if that is the model.
#' @param trained_as A named list: for inputs whose coding is known, their
#'   labels, or a date or duration of their type.
#' @param rowwise Flag: whether predictions surely depend on their row alone.
#' @param trained_on A `function(sample, given)` giving, for each row of a
#'   sample with predictions, the training row that it is, or `NA`. `given` is
#'   from `given_outcome()`.
#' @param trainer A `function(settings)` that makes a trainer (see
#'   `held_out_predictions()`), or `NULL` if the model cannot be refitted.
#' @param memorises Flag: as in `new_learner_kind()`.
#' @param spread Number: as in `implied_model()`.
#' @param equation From `new_equation()`, or `NULL`.
#' @param caveat String or `NULL`: what to print if no training row is found.
#' @param follow_up Number or `NULL`: a survival model's longest training time.
#' @param code The model, if it is a function.
#' @param recipe From `new_recipes()`, if it is yet to be fitted. `fit_recipe()`
#'   then gives it `fitted` values in place of `predict`, and makes `equation` a
#'   function of a split's fit.
#' @noRd
new_predictor <- function(
  label,
  predict,
  inputs = NULL,
  terms = inputs,
  response = NULL,
  binary = NA,
  classes = NULL,
  event = NULL,
  column = NULL,
  trained_as = NULL,
  rowwise = FALSE,
  trained_on = function(sample, given) NA,
  trainer = NULL,
  memorises = FALSE,
  spread = 0,
  equation = NULL,
  caveat = NULL,
  follow_up = NULL,
  code = NULL,
  recipe = NULL
) {
  as.list(environment())
}

family_spread <- function(distribution) {
  switch(distribution, poisson = , quasipoisson = 0.5, Gamma = 1, 0)
}

predictor_column <- function(column) {
  new_predictor(
    paste("predictions in", column),
    function(newdata) newdata[[column]],
    column = column,
    rowwise = TRUE
  )
}

predictor_function <- function(model) {
  new_predictor(
    "a function",
    function(newdata) model(newdata),
    code = model
  )
}

# Any other fit. Packages disagree on what the response scale is called, but
# those whose default is another scale follow glm() and accept "response".
predictor_other <- function(model) {
  if (inherits(model, c("mira", "mipo"))) {
    refuse("argument", c(
      "{.arg model} is a fit to each imputation, not one model.",
      i = "Fit it with {.fn transport_model}, which pools ({.code tailor = 0}
           for
           no weights), or pass a function of its pooled coefficients."
    ))
  }
  if (!is.object(model) || inherits(model, c("formula", "data.frame"))) {
    refuse("argument", c(
      "{.arg model} must be a fitted model, a function of new data, or the name
       of a column of predictions.",
      i = "To fit a formula, use {.fn transport_model}."
    ))
  }
  formula <- model_formula(model)
  if (!is.null(formula) && is_survival(left_side(formula))) {
    refuse_survival_model(paste("class", class(model)[1L]))
  }
  new_predictor(
    class(model)[1L],
    function(newdata) {
      for (type in c("response", "prob")) {
        values <- tryCatch(
          stats::predict(model, newdata, type = type),
          error = function(problem) NULL
        )
        if (is.numeric(unlist(values))) {
          return(values)
        }
      }
      stats::predict(model, newdata)
    },
    inputs = if (!is.null(formula)) right_side(formula),
    response = if (!is.null(formula)) left_side(formula)
  )
}

# A model's formula, if it is two-sided and plain enough to read columns from.
model_formula <- function(model) {
  formula <- tryCatch(stats::formula(model), error = function(problem) NULL)
  if (length(formula) != 3L || any(c(".", "|") %in% all.names(formula))) {
    return(NULL)
  }
  if (inherits(model, "nls")) {
    columns <- setdiff(all.vars(formula[[3L]]), names(stats::coef(model)))
    formula[[3L]] <- main_effects(columns)[[2L]]
  }
  formula
}

#' The outcome's expression, from the model or from `outcome`
#' @param predictor A predictor, or its account of the outcome.
#' @param outcome The user's.
#' @param data A `transport_data`.
#' @return A frozen one-sided formula.
#' @noRd
resolve_response <- function(predictor, outcome, data) {
  own <- predictor$response
  if (is.null(own) && is.null(outcome)) {
    refuse("outcome", c(
      "The model does not tell what its outcome is.",
      i = "Name the source's column with {.arg outcome}, on the scale that the
           model predicts."
    ))
  }
  if (inherits(outcome, "formula")) {
    return(freeze_expression(outcome, data))
  }
  transformed <- is.call(own[[2L]])
  if (is.null(outcome) || (transformed && outcome %in% all.vars(own))) {
    return(freeze_expression(own, data))
  }
  if (transformed && !isTRUE(predictor$binary)) {
    refuse("outcome", c(
      "The model predicts {.code {code_text(own[[2]])}}, and it is not clear
       that {.field {outcome}} is on that scale.",
      i = "Give the source the model's own outcome column and leave out
           {.arg outcome}; or, if it is on that scale, pass the model as a
           function."
    ))
  }
  freeze_formula(main_effects(outcome), data)
}
