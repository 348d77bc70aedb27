# A tree from the rpart package.

#' @export
as_predictor.rpart <- function(model, ...) {
  rlang::check_installed("rpart")
  if (!model$method %in% c("anova", "class")) {
    refuse_model("rpart", "is neither a regression nor a classification tree")
  }
  classes <- attr(model, "ylevels")
  fitted_predictor(
    "rpart",
    function(newdata) {
      types <- attr(model$terms, "dataClasses")
      ordered <- among(names(newdata), names(which(types == "ordered")))
      newdata[ordered] <- lapply(newdata[ordered], as.ordered)
      stats::predict(model, newdata)
    },
    terms_formula(model$terms, "rpart"),
    classes,
    attr(model, "xlevels"),
    y = if (is.null(classes)) model[["y"]] else classes[model[["y"]]],
    fitted = stats::predict(model)
  )
}
