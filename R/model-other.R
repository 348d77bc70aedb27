# A column of predictions, a function, or a fit of a class with no method.

#' @export
as_predictor.default <- function(model, ..., horizon = NULL) {
  if (is.character(model)) {
    predictor_column(check_column_name(model))
  } else if (is.function(model)) {
    timed <- !is.null(horizon) && "horizon" %in% names(formals(model))
    predict <- function(newdata) {
      if (timed) model(newdata, horizon = horizon) else model(newdata)
    }
    new_predictor("a function", predict, timed = timed, code = model)
  } else {
    predictor_other(model)
  }
}

predictor_column <- function(column) {
  new_predictor(
    paste("predictions in", column),
    function(newdata) newdata[[column]],
    column = column,
    rowwise = TRUE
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

  check_guessable(model, formula)
  new_predictor(
    class(model)[1L],
    guessed = TRUE,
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

check_guessable <- function(model, formula) {
  if (!is.null(formula)) {
    check_uncensored(left_side(formula), class(model)[1L])
  }
  if (
    "offset" %in%
      c(all.names(formula), if (is.list(model)) names(model[["call"]]))
  ) {
    refuse_model(
      class(model)[1L],
      "has an offset, which its predictions may leave out"
    )
  }
}
