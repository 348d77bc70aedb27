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
  matrix_learner("custom learner", fit_custom, predict_custom, memorises = TRUE)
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
  means <- as_prediction(fit$predict(fit$object, x), "1")
  if (length(means) != nrow(x) || !all(is.finite(means))) {
    refuse("prediction", "The custom learner must predict one finite number for
                          each row of {.arg x}.")
  }
  if (family$distribution == "binomial" && any(means < 0 | means > 1)) {
    refuse("prediction", c(
      "The custom learner must predict probabilities of a binary outcome, but
       gave {signif(min(means), 3)} to {signif(max(means), 3)}.",
      i = "Its {.arg predict} may need {.code type = \"response\"}."
    ))
  }
  means
}
