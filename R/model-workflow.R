# A fitted tidymodels workflow.

#' @export
as_predictor.workflow <- function(model, ...) {
  rlang::check_installed("workflows")
  if (!workflows::is_trained_workflow(model)) {
    refuse_argument("model", "a fitted workflow: call fit() on it first")
  }
  mold <- workflows::extract_mold(model)
  y <- mold$outcomes[[1L]]
  classes <- levels(y)
  # Columns in other roles, such as an identifier, must be there but are unread.
  others <- do.call(c, as.list(unname(mold$blueprint$extra_role_ptypes)))
  unread <- if (length(others) > 0L) {
    others[without(
      names(others),
      step_columns(workflows::extract_recipe(model)$steps)
    )]
  }
  predictor <- fitted_predictor(
    "a tidymodels workflow",
    function(newdata) {
      newdata[names(unread)] <- lapply(unread, vctrs::vec_init, nrow(newdata))
      parsnip_predict(model, newdata, classes)
    },
    classes = classes,
    y = y,
    fitted = parsnip_predict(
      workflows::extract_fit_parsnip(model),
      mold$predictors,
      classes
    ),
    inputs = main_effects(c(
      names(mold$blueprint$ptypes$predictors),
      without(names(others), names(unread))
    )),
    rowwise = TRUE
  )
  predictor$response <- workflow_response(
    model,
    names(mold$blueprint$ptypes$outcomes)
  )
  predictor
}

workflow_response <- function(model, outcome) {
  preprocessor <- workflows::extract_preprocessor(model)
  if (inherits(preprocessor, "recipe")) {
    check_recipe(workflows::extract_recipe(model), outcome)
  }
  # The model may have a formula of its own, beside the preprocessor.
  own <- model$fit$actions$model$formula
  if (inherits(preprocessor, "formula") && !is.call(own[[2L]])) {
    own <- preprocessor
  }
  if (is.null(own)) main_effects(outcome) else left_side(own)
}

check_recipe <- function(recipe, outcome) {
  roles <- recipe$var_info
  numeric <- "numeric" %in% unlist(roles$type[roles$variable %in% outcome])
  keeps <- vapply(recipe$steps, inherits, TRUE, c("step_naomit", "step_filter"))
  if (numeric && any(outcome %in% step_columns(recipe$steps[!keeps]))) {
    refuse("outcome", c(
      "The model's recipe changes the outcome, {.field {outcome}}, so its
       predictions are on another scale.",
      i = "Pass a function that predicts, and as {.arg outcome} a column on the
           same scale."
    ))
  }
}

# The columns that a recipe's steps select, or name in their code.
step_columns <- function(steps) {
  unlist(lapply(steps, function(step) {
    c(tidy(step)[["terms"]], unlist(lapply(step[["inputs"]], all.names)))
  }))
}
