# A trained learner from mlr3.

#' @export
as_predictor.Learner <- function(model, ...) {
  rlang::check_installed("mlr3")
  task <- model$state$train_task
  classifies <- identical(model$task_type, "classif")
  if (
    is.null(task) ||
      (classifies && model$predict_type != "prob") ||
      !model$task_type %in% c("classif", "regr")
  ) {
    refuse_model(
      "Learner",
      'must be a trained regression, or a classifier with predict_type = "prob"'
    )
  }
  inputs <- main_effects(task$feature_names)
  fitted_predictor(
    paste("mlr3's", model$id),
    function(newdata) {
      result <- model$predict_newdata(newdata[task$feature_names])
      if (classifies) result$prob else result$response
    },
    stats::reformulate("1", as.name(task$target_names), env = baseenv()),
    # It lists the positive class first.
    classes = if (classifies) rev(task$class_names),
    levels = task$levels(task$feature_names),
    inputs = inputs
  )
}
