# A fit by parsnip, outside a workflow.

#' @export
as_predictor.model_fit <- function(model, ...) {
  rlang::check_installed("parsnip")
  if (!model$spec$mode %in% c("classification", "regression")) {
    refuse_model("model_fit", "is neither a regression nor a classifier")
  }

  classes <- model$lvl
  fit <- model$fit
  if (!is.null(classes) && inherits(fit, "glm")) {
    return(parsnip_glm(fit, classes))
  }
  # These know their own rows and offsets.
  if (inherits(fit, c("lm", "merMod", "rpart"))) {
    return(as_predictor(fit, ...))
  }
  recode <- if (inherits(fit, "ranger")) {
    ranger_coder(fit$forest)
  } else {
    identity
  }
  fitted_predictor(
    paste("parsnip's", model$spec$engine),
    function(newdata) parsnip_predict(model, recode(newdata), classes),
    terms_formula(model$preproc$terms, "model_fit"),
    classes,
    model$preproc$xlevels
  )
}

# Unlike a bare glm, it can have either class as its event.
parsnip_glm <- function(fit, classes) {
  fitted_predictor(
    "parsnip's glm",
    function(newdata) stats::predict(fit, newdata, type = "response"),
    terms_formula(fit$terms),
    classes,
    fit$xlevels,
    y = classes[fit$y + 1],
    fitted = fit$fitted.values
  )
}
