# An untrained learner from mlr3, as a learner.

#' @export
as_learner.Learner <- function(x) {
  if (is.null(x$state)) {
    rlang::check_installed("mlr3", version = "1.0.0")
    check_takes_weights(x$use_weights == "use")
    new_learner("mlr3", list(.learner = x$clone(deep = TRUE)))
  }
}

mlr3_learner <- function() {
  matrix_learner(
    "mlr3 learner",
    fit_mlr3,
    function(fit, x, offset, family) {
      rlang::check_installed("mlr3")
      result <- fit$predict_newdata(as.data.frame(numbered_columns(x)))
      checked_means(result[["prob"]] %||% result$response, x, family)
    },
    memorises = TRUE,
    foreign = TRUE,
    own_family = TRUE
  )
}

fit_mlr3 <- function(rows, options) {
  learner <- options$.learner$clone(deep = TRUE)
  classifies <- learner$task_type == "classif"
  if (classifies) {
    learner$predict_type <- "prob"
  }
  table <- data.frame(
    numbered_columns(rows$x),
    y = learner_outcome(rows, classifies),
    weight = rows$weights
  )
  as_task <- getExportedValue("mlr3", paste0("as_task_", learner$task_type))
  task <- as_task(table, target = "y", id = "source")
  task$set_col_roles("weight", roles = "weights_learner")
  without_count_warning(learner$train(task))
}
