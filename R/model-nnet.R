# A neural network or a multinom() from the nnet package.

#' @export
as_predictor.nnet <- function(model, ...) {
  rlang::check_installed("nnet")
  class <- class(model)[1L]
  classes <- model[["lev"]]
  if (is.null(model$terms)) {
    refuse_model(class, "does not name its columns", "Fit it with a formula.")
  }
  y <- model$fitted.values + model$residuals
  y <- if (NCOL(y) > 1L) max.col(y, "first") - 1 else c(y)
  fitted_predictor(
    class,
    function(newdata) {
      stats::predict(
        model,
        newdata,
        type = if (class == "multinom") "probs" else "raw"
      )
    },
    terms_formula(model$terms, class),
    classes,
    model$xlevels,
    y = if (is.null(classes)) y else classes[round(y) + 1],
    fitted = model$fitted.values
  )
}
