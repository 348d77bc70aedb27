# What the classes of other packages' models have in common.

#' A predictor for a fit that cannot be refitted here
#' @param label String.
#' @param predict A `function(newdata)`. For a classifier it gives a column for
#'   each class, or the chance of the second.
#' @param formula The model's two-sided formula, or `NULL`.
#' @param classes Character: a classifier's labels; else `NULL`.
#' @param levels A named list: the labels of each category that it reads.
#' @param y The outcomes that it was trained on, or `NULL`.
#' @param fitted What `predict` gives for those rows, or `NULL`. It is evaluated
#'   only if some outcome matches.
#' @param as_fitted A function to use in place of `predict`, if `fitted` came
#'   from that.
#' @param inputs,... As in `new_predictor()`.
#' @noRd
fitted_predictor <- function(
  label,
  predict,
  formula = NULL,
  classes = NULL,
  levels = NULL,
  y = NULL,
  fitted = NULL,
  inputs = if (!is.null(formula)) variables_formula(formula),
  as_fitted = NULL,
  ...
) {
  new_predictor(
    label,
    function(newdata) by_class(predict(with_levels(newdata, levels)), classes),
    inputs = inputs,
    response = if (!is.null(formula)) left_side(formula),
    account = class_account(classes),
    guessed = is.null(classes),
    training = list(outcome = y, prediction = function() fitted),
    trained_on = function(study, given) {
      if (is.null(y)) {
        return(NA)
      }
      if (!is.null(as_fitted)) {
        values <- as_fitted(with_levels(given_source(study), levels))
        study <- with_columns(
          study,
          prediction = as_prediction(
            by_class(values, classes),
            study$outcome$event
          )
        )
      }
      y <- outcome_kind(study$outcome)$numbers(y, study$outcome)
      origin <- match_training_rows(
        study,
        as_prediction(
          by_class(fitted %||% numeric(), classes),
          study$outcome$event
        ),
        y
      )
      if (has_any(origin)) {
        origin
      } else {
        match_values(exact_outcome(study)[study$rows$labelled], y)
      }
    },
    ...
  )
}

by_class <- function(values, classes) {
  if (is.null(classes) || NCOL(values) > 1L) {
    return(values)
  }
  # For one row, some packages give a vector of its chances.
  if (length(classes) > 2L) {
    return(as_columns(values, classes))
  }
  `colnames<-`(cbind(1 - c(values), c(values)), classes)
}

# Many models read a category by its position among the levels.
with_levels <- function(newdata, levels) {
  for (name in among(names(Filter(is.character, levels)), names(newdata))) {
    known <- levels[[name]]
    x <- conform_labels(
      as.character(newdata[[name]]),
      known,
      name,
      c("model", "source")
    )
    ordered <- is.ordered(newdata[[name]])
    newdata[[name]] <- factor(
      check_levels(x, known, name),
      known,
      ordered = ordered
    )
  }
  newdata
}

#' @param terms A model's terms, or `NULL`.
#' @param class String: the model's, if its `predict()` leaves offsets out.
#' @return Its formula, with any dot written out; or `NULL`.
#' @noRd
terms_formula <- function(terms, class = NULL) {
  if (!is.null(class) && length(attr(terms, "offset")) > 0L) {
    refuse_model(class, "has an offset, which its predictions leave out")
  }
  if (!is.null(terms)) stats::formula(terms)
}

#' @param class String.
#' @param reason String: the rest of a sentence about the model.
#' @param remedy String or `NULL`: a way out, beside writing a function.
#' @noRd
refuse_model <- function(class, reason, remedy = NULL) {
  refuse("prediction", c(
    "This {.cls {class}} {reason}.",
    i = remedy,
    i = "{if (is.null(remedy)) 'Pass' else 'Or pass'}
     {.code function(newdata) predict(model, newdata, ...)}, written
         to give the mean outcome or the probability of the event, and name the
         {.arg outcome}."
  ))
}

variables_formula <- function(formula) {
  new_formula(
    sum_of(formula_variables(plain_terms(formula))),
    environment(formula)
  )
}

# The chances of every class, which may have lost their shape or their names.
as_columns <- function(values, classes) {
  matrix(values, ncol = length(classes), dimnames = list(NULL, classes))
}
