# A support vector machine from e1071, which keeps only its columns' names.

#' @export
as_predictor.svm <- function(model, ...) {
  rlang::check_installed("e1071")
  classes <- if (model$type < 2L) model[["levels"]]
  if (model$type == 2L || (model$type < 2L && !model$compprob)) {
    refuse_model(
      "svm",
      "gives no probabilities",
      "Fit it with {.code probability = TRUE}."
    )
  }
  formula <- terms_formula(model$terms, "svm")
  plain <- `class<-`(model, "svm")
  read <- column_reader(colnames(model$SV))
  fitted_predictor(
    "svm",
    function(newdata) {
      x <- svm_matrix(model, formula, newdata, read)
      values <- stats::predict(plain, x, probability = !is.null(classes))
      attr(values, "probabilities") %||% values
    },
    formula,
    classes,
    model[["xlevels"]],
    y = if (is.null(classes) && !is.null(model$fitted)) {
      model$fitted + c(model$residuals)
    },
    fitted = model$fitted
  )
}

# Its own columns if the levels are as in training, which their names show.
svm_matrix <- function(model, formula, newdata, read) {
  wanted <- colnames(model$SV)
  x <- if (!is.null(formula)) {
    try(new_model_matrix(model, newdata)$x, silent = TRUE)
  }
  if (identical(make.names(colnames(x), TRUE), make.names(wanted, TRUE))) {
    return(x)
  }
  read(model_variables(formula, newdata))
}
