# A fitted tidymodels workflow.

#' @export
as_predictor.workflow <- function(model, ...) {
  rlang::check_installed("workflows")
  if (!workflows::is_trained_workflow(model)) {
    refuse_argument("model", "a fitted workflow: call fit() on it first")
  }
  mold <- workflows::extract_mold(model)
  y <- mold$outcomes[[1L]]
  binary <- is.factor(y)
  new_predictor(
    "a tidymodels workflow",
    function(newdata) {
      stats::predict(model, newdata, type = if (binary) "prob" else "numeric")
    },
    inputs = main_effects(names(mold$blueprint$ptypes$predictors)),
    response = workflow_response(model, names(mold$blueprint$ptypes$outcomes)),
    account = class_account(if (binary) levels(y)),
    rowwise = TRUE,
    trained_on = function(study, given) {
      trained <- outcome_kind(study$outcome)$numbers(y, study$outcome)
      saw_outcomes(study, given, function(y) identical(y, trained))
    }
  )
}

workflow_response <- function(model, outcome) {
  preprocessor <- workflows::extract_preprocessor(model)
  if (inherits(preprocessor, "formula")) {
    return(left_side(preprocessor))
  }
  if (inherits(preprocessor, "recipe") && recipe_changes(model, outcome)) {
    refuse("outcome", c(
      "The workflow's recipe changes the outcome, {.field {outcome}}, so its
       predictions are on another scale.",
      i = "Pass a function that predicts, and as {.arg outcome} a column on the
           same scale."
    ))
  }
  main_effects(outcome)
}

recipe_changes <- function(model, outcome) {
  if (is.factor(workflows::extract_mold(model)$outcomes[[1L]])) {
    return(FALSE)
  }
  steps <- workflows::extract_recipe(model)$steps
  keeps_values <- vapply(steps, inherits, TRUE, c("step_naomit", "step_filter"))
  changed <- lapply(steps[!keeps_values], function(step) tidy(step)[["terms"]])
  any(outcome %in% unlist(changed))
}
