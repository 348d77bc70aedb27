# A boosted model from xgboost.

#' @export
as_predictor.xgb.Booster <- function(model, ...) {
  rlang::check_installed("xgboost", version = "3.1.0")
  ask <- function(name, ...) getExportedValue("xgboost", name)(model, ...)
  config <- ask("xgb.config")$learner
  objective <- config$objective$name
  features <- stats::variable.names(model)
  classes <- switch(
    objective,
    `binary:logistic` = 0:1,
    `multi:softprob` = seq_len(as.integer(
      config$learner_model_param$num_class
    )) -
      1L
  )
  risk <- !is.null(classes)
  if (!risk && !grepl("^(reg|count):", objective) || is.null(features)) {
    refuse_model(
      "xgb.Booster",
      "needs named columns, and must predict a mean or a probability"
    )
  }
  if ("c" %in% ask("getinfo", "feature_type")) {
    refuse_model(
      "xgb.Booster",
      "reads each factor by the order of its levels, and has not kept them",
      "Train it on {.fn model.matrix}, or in a tidymodels workflow. A function
       must set the levels that it was trained on."
    )
  }
  read <- column_reader(features)
  classes <- if (risk) {
    attr(model, "metadata")$y_levels %||% as.character(classes)
  }
  fitted_predictor(
    "xgboost",
    function(newdata) {
      values <- stats::predict(model, read(newdata))
      if (objective == "multi:softprob") {
        as_columns(values, classes)
      } else {
        c(values)
      }
    },
    classes = classes
  )
}
