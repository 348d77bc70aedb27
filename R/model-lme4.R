# A mixed model from lme4. A cluster that it has seen gets that cluster's
# effects, and a new one the average.

#' @export
as_predictor.merMod <- function(model, ...) {
  rlang::check_installed("lme4")
  family <- stats::family(model)
  formula <- stats::formula(model, fixed.only = TRUE)
  frame <- stats::model.frame(model)
  binary <- family$family == "binomial"
  fitted <- as.vector(stats::fitted(model))
  fitted_predictor(
    class(model)[1L],
    function(newdata) {
      eta <- stats::predict(model, newdata, allow.new.levels = TRUE)
      # Its predict() adds the formula's offsets, but not the argument's.
      offset <- eval(
        stats::getCall(model)$offset,
        newdata,
        environment(formula)
      )
      family$linkinv(as.vector(eta) + (offset %||% 0))
    },
    formula,
    classes = if (binary) levels(frame[[1L]]) %||% c("0", "1"),
    y = frame[[1L]],
    fitted = fitted,
    inputs = NULL,
    terms = right_side(formula),
    spread = family_spread(family$family)
  )
}
