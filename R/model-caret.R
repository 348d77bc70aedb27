# A model that caret's train() tuned.

#' @export
as_predictor.train <- function(model, ...) {
  rlang::check_installed("caret")
  classes <- if (model$modelType == "Classification") as.character(model$levels)
  rows <- model$trainingData
  formula <- terms_formula(model$terms, "train") %||%
    recipe_formula(model$recipe)
  if (is.null(formula %||% rows)) {
    refuse_model("train", "has kept neither a formula nor its columns' names")
  }
  inputs <- if (is.null(formula)) {
    main_effects(without(names(rows), ".outcome"))
  } else {
    variables_formula(formula)
  }
  predict <- function(newdata) {
    # Without a formula, some of its methods read columns by position.
    newdata <- newdata[among(all.vars(inputs), names(newdata))]
    stats::predict(
      model,
      newdata,
      type = if (is.null(classes)) "raw" else "prob"
    )
  }
  fitted_predictor(
    paste("caret's", model$method),
    predict,
    formula,
    classes,
    model$xlevels %||% lapply(rows, levels),
    y = rows[[among(c(".outcome", all.vars(formula[[2L]])), names(rows))[1L]]],
    fitted = predict(rows),
    inputs = inputs
  )
}

recipe_formula <- function(recipe) {
  if (!is.null(recipe)) {
    columns <- split(
      recipe$var_info$variable,
      recipe$var_info$role == "outcome"
    )
    check_recipe(recipe, columns[["TRUE"]])
    eval(
      call(
        "~",
        as.name(columns[["TRUE"]]),
        main_effects(columns[["FALSE"]])[[2L]]
      ),
      baseenv()
    )
  }
}
