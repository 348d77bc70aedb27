# A regression from the rms package, which predicts on the link's scale.

#' @export
as_predictor.rms <- function(model, ...) {
  rlang::check_installed("rms")
  class <- class(model)[1L]
  formula <- model$sformula
  check_uncensored(left_side(formula), class)
  if (
    !class %in% c("lrm", "ols", "Glm") ||
      "offset" %in% c(all.names(formula), names(model$call))
  ) {
    refuse_model(class, "is not an lrm, ols or Glm without an offset")
  }
  family <- switch(
    class,
    lrm = stats::binomial(),
    ols = stats::gaussian(),
    model$family
  )
  binary <- family$family %in% c("binomial", "quasibinomial")
  classes <- if (binary) {
    names(model$freq) %||% levels(model$model[[1L]]) %||% c("0", "1")
  }
  predictor <- fitted_predictor(
    class,
    function(newdata) {
      family$linkinv(c(stats::predict(model, newdata, type = "lp")))
    },
    formula,
    classes,
    # Its splines keep their knots in the fit, and not in the formula.
    inputs = main_effects(Filter(
      \(x) x %in% model$Design$name || !exists(x, environment(formula)),
      all.vars(formula[[3L]])
    )),
    spread = family_spread(family$family)
  )
  # By default it keeps no outcomes, but its predictions tell its rows.
  predictor$trained_on <- function(study, given) {
    fitted <- by_class(
      family$linkinv(model$linear.predictors),
      classes
    )
    match_values(
      study$rows$prediction[study$rows$labelled],
      as_prediction(fitted, study$outcome$event)
    )
  }
  predictor
}
