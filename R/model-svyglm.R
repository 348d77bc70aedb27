# A GLM from the survey package, whose own predict() leaves offsets out.

#' @export
as_predictor.svyglm <- function(model, ...) {
  predictor <- NextMethod()
  predictor$predict <- function(newdata) {
    stats::predict.glm(model, newdata, type = "response", dispersion = 1)
  }
  predictor
}
