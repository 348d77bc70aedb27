#' @rdname learners
#' @export
learner_custom <- function(fit, predict, ..., grid = NULL) {
  if (missing(fit) || !is.function(fit)) {
    refuse_argument("fit", "a function(x, y, weights)")
  }
  if (missing(predict) || !is.function(predict)) {
    refuse_argument("predict", "a function(object, x)")
  }
  new_learner("custom", list(.fit = fit, .predict = predict, ...), grid)
}

custom_learner <- function() {
  matrix_learner(
    "custom learner",
    fit_custom,
    predict_custom,
    memorises = TRUE,
    foreign = TRUE
  )
}

fit_custom <- function(rows, options) {
  fit <- options$.fit
  arguments <- options[setdiff(names(options), c(".fit", ".predict"))]
  if ("family" %in% setdiff(names(formals(fit)), names(arguments))) {
    arguments$family <- r_family(rows$family)
  }
  list(
    object = rlang::inject(fit(rows$x, rows$y, rows$weights, !!!arguments)),
    predict = options$.predict
  )
}

predict_custom <- function(fit, x, offset, family) {
  checked_means(fit$predict(fit$object, x), x, family)
}
