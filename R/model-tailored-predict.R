#' Predict from a tailored model
#'
#' @section Prediction intervals:
#' These are weighted conformal intervals. Their half-width is a quantile of the
#' absolute five-fold cross-validated residuals, weighted to the target, with
#' the new row's own weight placed at infinity. Under a Poisson or Gamma family,
#' residuals are scaled by the standard deviation that it implies. They hold for
#' people drawn from the target, taken together: they are too wide where the
#' outcome varies little and too narrow where it varies much. The guarantee is
#' approximate, because the weights are estimated and the final model uses every
#' row.
#'
#' A new row's weight comes from a log-linear regression of the weights on the
#' terms of `adjust`, so `newdata` needs those columns too. A row that weighs
#' more than `1 - level` of the total gets an infinite interval, with a warning.
#'
#' @param object A [transport_model()].
#' @param newdata A data frame with the model's predictors, or `NULL` for the
#'   source. Its columns are matched to the source's as the target's were.
#' @param type String: `"response"` for the outcome's scale (a probability, for
#'   a binary outcome), or `"link"`.
#' @param ... Must be empty.
#' @param horizon Number or `NULL`: for a Cox model, the time by which risk is
#'   predicted, if not the fit's own. Its `"link"` is the log relative hazard.
#' @param interval String: `"none"`; `"confidence"`, for the mean or risk that a
#'   GLM or Cox model predicts, allowing for the estimated weights; or
#'   `"prediction"`, for the outcome itself if it is not binary.
#' @param level Number: the intervals' level.
#' @param tailored Flag: `FALSE` predicts from the unweighted fit.
#' @return A double vector with a value for each row; `NA` where a predictor is
#'   missing, unless the fit has an indicator for that predictor. A level that
#'   the source lacked is an error, unless the fit pooled that column's levels.
#'   With an interval, a matrix with columns `fit`, `lwr` and `upr`.
#' @examples
#' set.seed(1)
#' source <- data.frame(x = rnorm(500))
#' source$y <- rnorm(500, source$x, exp(source$x / 2))
#' fit <- transport_model(y ~ x, source, data.frame(x = rnorm(500, 0.5)))
#' predict(fit, data.frame(x = 0:1))
#' predict(fit, data.frame(x = 0:1), interval = "prediction", level = 0.9)
#' @export
predict.transport_model <- function(
  object,
  newdata = NULL,
  type = "response",
  ...,
  horizon = NULL,
  interval = "none",
  level = 0.95,
  tailored = TRUE
) {
  check_dots(...)
  object <- open_result(object)
  check_choice(type, c("response", "link"))
  check_level(level)
  check_predicted_horizon(horizon, object$outcome)
  if (type == "response") {
    object <- at_horizon(object, horizon)
  }
  if (
    check_choice(interval, c("none", "confidence", "prediction")) ==
      "confidence"
  ) {
    return(confidence_interval(
      object,
      newdata,
      type,
      level,
      check_flag(tailored)
    ))
  }
  predict_pooled(object, newdata, type, interval, level, tailored)
}

#' `predict()` without its checks of the arguments
#' @param object A `transport_model`, from `at_horizon()`.
#' @noRd
predict_pooled <- function(
  object,
  newdata,
  type = "response",
  interval = "none",
  level = NULL,
  tailored = TRUE
) {
  if (is.null(object$imputations)) {
    return(predict_fit(object, newdata, type, interval, level, tailored))
  }
  linear <- learner_kind(object$learner)$pools_links &&
    interval == "none" &&
    type == "response"
  pooled <- average(map_imputations(
    function(fit) {
      predict_fit(
        fit,
        newdata,
        if (linear) "link" else type,
        interval,
        level,
        tailored
      )
    },
    object$imputations
  ))
  if (linear) inverse_link(pooled, object$family) else pooled
}

predict_fit <- function(object, newdata, type, interval, level, tailored) {
  if (interval == "prediction") {
    check_conformal(object, type, tailored)
    return(prediction_interval(object, newdata, level))
  }
  if (is.null(newdata)) {
    study <- stored_study(object$weighting)
    values <- predict(object, given_source(study), type, tailored = tailored)
    return(spread_source(values, study))
  }
  if (!inherits(newdata, "data.frame")) {
    refuse_argument("newdata", "a data frame")
  }
  if (vec_size(newdata) == 0L) {
    return(numeric())
  }
  design <- new_rows_design(object, newdata)
  predict_design(object, chosen_fit(object, tailored)$solution, design, type)
}

predict_design <- function(model, solution, design, type) {
  learner_kind(model$learner)$predict_new(solution, design, model$family, type)
}

#' @param model A `transport_model`, or any list of `prototypes`,
#'   `recodings` and `encoding`.
#' @param table A plain data frame.
#' @return The model's design for its rows.
#' @noRd
new_rows_design <- function(model, table) {
  check_columns(table, names(model$prototypes), "newdata")
  columns <- model$prototypes
  for (name in names(columns)) {
    like <- columns[[name]]
    x <- plain_column(.subset2(table, name), name, "newdata")
    x <- conform_column(x, like, name, c("source", "newdata"))
    columns[[name]] <- if (is.factor(like)) join_columns(like[0L], x) else x
  }
  frame <- recode_frame(new_frame(columns, vec_size(table)), model$recodings)
  encode(model$encoding, frame)
}

chosen_fit <- function(model, tailored) {
  open_result(model)[[if (check_flag(tailored)) "tailored" else "unweighted"]]
}
