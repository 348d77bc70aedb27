# A penalised regression from glmnet, at the penalty that its predict() uses.

#' @export
as_predictor.cv.glmnet <- function(model, ...) {
  glmnet_predictor(model, model$glmnet.fit)
}

#' @export
as_predictor.glmnet <- function(model, ...) {
  if (length(model$lambda) > 1L) {
    refuse_model(
      "glmnet",
      "has several penalties",
      "Use {.fn cv.glmnet}, or fit it with one {.arg lambda}."
    )
  }
  glmnet_predictor(model, model)
}

glmnet_predictor <- function(model, path) {
  rlang::check_installed("glmnet")
  if (inherits(path, c("coxnet", "mrelnet")) || isTRUE(path$offset)) {
    refuse_model("glmnet", "has an offset, or predicts no single mean")
  }
  beta <- if (is.list(path$beta)) path$beta[[1L]] else path$beta
  read <- column_reader(rownames(beta))
  fitted_predictor(
    "glmnet",
    function(newdata) {
      values <- stats::predict(model, read(newdata), type = "response")
      if (is.list(path$beta)) as_columns(values, path$classnames) else c(values)
    },
    classes = path$classnames
  )
}
