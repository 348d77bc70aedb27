# A forest from the randomForest package.

#' @export
as_predictor.randomForest <- function(model, ...) {
  rlang::check_installed("randomForest")
  levels <- model$forest$xlevels
  classes <- model[["classes"]]
  formula <- terms_formula(model$terms, "randomForest")
  fitted_predictor(
    "randomForest",
    function(newdata) {
      newdata <- forest_columns(newdata, levels, model$forest$ncat)
      type <- if (is.null(classes)) "response" else "prob"
      unclass(stats::predict(model, newdata, type = type))
    },
    formula,
    classes,
    levels,
    y = model$y,
    inputs = if (is.null(formula)) {
      main_effects(names(levels))
    } else {
      variables_formula(formula)
    },
    own_error = utils::tail(model[["mse"]], 1L)
  )
}

# It reads text by its rank among the labels at hand, and keeps no record of it.
forest_columns <- function(newdata, levels, categories) {
  for (name in among(names(levels), names(newdata))) {
    if (is.character(levels[[name]])) {
      newdata[[name]] <- factor(
        newdata[[name]],
        levels[[name]],
        ordered = categories[[name]] == 1L
      )
    } else if (is_text(newdata[[name]]) && !is.ordered(newdata[[name]])) {
      refuse_model(
        "randomForest",
        paste("does not know the labels of", name),
        "Train it with that column as a factor."
      )
    }
  }
  newdata
}
