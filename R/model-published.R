#' Write down a published model
#'
#' Turns a paper's equation or points table into a model that prints, predicts
#' and can be judged by [transport_performance()]. It is never refitted.
#'
#' Each coefficient is named as [glm()] would name it: `age`, `log(bmi)`,
#' `sexmale` for the label "male" of `sex`, and `age:sexmale`. Every label of a
#' category but one needs a coefficient; that one is the reference. Write
#' centring and knots as numbers, as in `I(age - 60)`.
#'
#' The *score* is the sum of the terms times their coefficients, with any
#' `offset()`. For a Cox model the risk by a time is `1 - baseline ^
#' exp(score)`. If the paper subtracts a mean score, give minus that mean as the
#' `(Intercept)`.
#'
#' @param formula A two-sided formula: the outcome and the terms. For a Cox
#'   model the outcome is `Surv(time, status)`.
#' @param coefficients Named numbers: the coefficients, or the points for each
#'   term. Without an `(Intercept)` there is none.
#' @param link How the score becomes a prediction: `"logit"`, `"probit"`,
#'   `"cloglog"`, `"log"`, `"identity"` or `"cox"`; or a points table, which is
#'   a data frame with columns `points` and `risk`. The table must have every
#'   score that occurs.
#' @param baseline For a Cox model, the survival at a score of 0, named by time,
#'   as in `c("5" = 0.95, "10" = 0.88)`. Otherwise `NULL`.
#' @param object A `published_model`.
#' @param newdata A data frame.
#' @param type String: `"response"` for the prediction, or `"link"` for the
#'   score.
#' @param horizon Number: one of the times in `baseline`. It is needed if there
#'   are several.
#' @param ... Must be empty.
#' @return An object of class `published_model`. `predict()` gives a number for
#'   each row of `newdata`.
#' @examples
#' model <- published_model(
#'   died ~ I(age - 60) + sex,
#'   c("(Intercept)" = -2, "I(age - 60)" = 0.05, sexmale = 0.4),
#'   link = "logit"
#' )
#' model
#' predict(model, data.frame(age = c(60, 75), sex = c("female", "male")))
#'
#' score <- published_model(
#'   died ~ I(age >= 65) + confused,
#'   c("I(age >= 65)" = 1, confused = 1),
#'   link = data.frame(points = 0:2, risk = c(0.01, 0.05, 0.2))
#' )
#' predict(score, data.frame(age = 70, confused = TRUE))
#' @order 1
#' @export
published_model <- function(formula, coefficients, link, baseline = NULL) {
  if (
    missing(formula) || !is_two_sided(formula) || "." %in% all.vars(formula)
  ) {
    refuse_argument("formula", "a two-sided formula, such as died ~ age + sex")
  }
  coefficients <- check_figures(
    if (!missing(coefficients)) coefficients,
    "coefficients"
  ) %||%
    refuse_argument("coefficients", "given")
  link <- check_published_link(if (!missing(link)) link)
  check_baseline(baseline, link)
  names(coefficients) <- coefficient_names(names(coefficients), formula)
  scope <- new.env(parent = baseenv())
  bind_names(
    without(all.names(formula), all.vars(formula)),
    "function",
    environment(formula),
    scope
  )
  environment(formula) <- scope
  new_result(
    list(
      formula = formula,
      coefficients = coefficients,
      link = link,
      baseline = baseline
    ),
    "published_model"
  )
}

#' @rdname published_model
#' @export
predict.published_model <- function(
  object,
  newdata,
  type = "response",
  ...,
  horizon = NULL
) {
  check_dots(...)
  object <- open_result(object)
  columns <- formula_columns(right_side(object$formula))
  table <- as_table(if (!missing(newdata)) newdata, "newdata")
  check_columns(table, columns, "newdata")
  table[columns] <- Map(plain_column, table[columns], columns, "newdata")
  values <- model_variables(object$formula, table)
  for (term in formula_variables(right_side(object$formula))) {
    check_rowwise(term, code_text(term), table, environment(object$formula))
  }
  offsets <- startsWith(names(values), "offset(")
  slopes <- object$coefficients[names(object$coefficients) != "(Intercept)"]
  score <- drop(
    named_columns(
      values[!offsets],
      names(slopes),
      names(slopes)[slopes == 0]
    ) %*%
      slopes
  ) +
    sum(object$coefficients["(Intercept)"], na.rm = TRUE) +
    Reduce(`+`, values[offsets], 0)
  if (check_choice(type, c("response", "link")) == "link") {
    return(score)
  }
  published_inverse(object, horizon)(score)
}

#' @export
as_predictor.published_model <- function(model, ..., horizon = NULL) {
  model <- open_result(model)
  link <- if (is.character(model$link)) model$link else "points"
  # Any other model is for whatever horizon the user says that it is for.
  horizon <- if (link == "cox") horizon %||% refuse_without_horizon()
  new_predictor(
    "a published model",
    function(newdata) predict(model, newdata, horizon = horizon),
    inputs = right_side(model$formula),
    response = left_side(model$formula),
    account = list(binary = if (link %in% c("identity", "log")) NA else TRUE),
    tells_rows = TRUE,
    timed = link == "cox",
    equation = with_definitions(
      published_equation(model, horizon),
      stats::terms(model$formula)
    )
  )
}
