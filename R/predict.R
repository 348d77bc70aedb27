#' Predict from a tailored model
#'
#' @param object A [transport_model()].
#' @param newdata A data frame with the model's predictors, or `NULL` for the
#'   source. Its columns are matched to the source's as the target's were.
#' @param type String: `"response"` for the outcome's scale (a probability, for
#'   a binary outcome), or `"link"`.
#' @param ... Must be empty.
#' @param tailored Flag: `FALSE` predicts from the unweighted fit.
#' @return A double vector with a value for each row; `NA` where a predictor is
#'   missing. A level that the source lacked is an error.
#' @examples
#' source <- mtcars[mtcars$am == 0 | mtcars$wt < 2.5, ]
#' fit <- transport_model(mpg ~ wt, source, mtcars["wt"])
#' predict(fit, data.frame(wt = c(2.5, 3.5)))
#' @export
predict.transport_model <- function(
  object,
  newdata = NULL,
  type = "response",
  ...,
  tailored = TRUE
) {
  check_dots(...)
  check_format(object)
  check_choice(type, c("response", "link"))
  if (is.null(newdata)) {
    sample <- stored_sample(object$weighting)
    values <- predict(object, source_frame(sample), type, tailored = tailored)
    return(spread_source(values, sample))
  }
  if (!is.data.frame(newdata)) {
    refuse_argument("newdata", "a data frame")
  }
  if (nrow(newdata) == 0L) {
    return(numeric())
  }
  solution <- chosen_fit(object, tailored)$solution
  design <- new_rows_design(object, as_table(newdata, "newdata"))
  check_identified(solution, design, "`newdata`")
  eta <- glm_eta(solution, design)
  eta[!is.finite(eta)] <- NA
  if (type == "link") eta else inverse_link(eta, object$family)
}

#' @param model A `transport_model`.
#' @param table A plain data frame.
#' @return The model's design for its rows.
#' @noRd
new_rows_design <- function(model, table) {
  check_columns(table, names(model$prototypes), "newdata")
  columns <- Map(
    function(like, name) {
      x <- plain_column(table[[name]], name, "newdata")
      x <- conform_column(x, like, name, c("source", "newdata"))
      if (is.factor(like)) join_columns(like[0L], x) else x
    },
    model$prototypes,
    names(model$prototypes)
  )
  encode(model$encoding, new_frame(columns, nrow(table)))
}
