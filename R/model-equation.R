# The equation of the model that was judged.

judged_equation <- function(predictor, fit) {
  equation <- predictor$equation
  if (is.function(equation)) equation(fit) else equation
}

#' @param model A list of `learner`, `family` and the `tailored` fit.
#' @param fit Another of that learner's fits, with the same columns; or `NULL`
#'   for the tailored one.
#' @noRd
refitted_equation <- function(model, fit) {
  names <- names(model$tailored$coefficients)
  if (!is.null(fit) && !is.null(names)) {
    own <- learner_kind(model$learner)$coefficients(fit)
    own <- if (!is.null(own)) `names<-`(own, names)
    model$tailored <- list(coefficients = own, solution = fit)
  }
  tailored_equation(model)
}

# Of a tailored model; `NULL` if it has no coefficients.
tailored_equation <- function(model) {
  if (!is.null(model$tailored$coefficients)) {
    pooled <- !is.null(model$imputations)
    equation <- learner_kind(model$learner)$equation(
      model$tailored,
      model$family,
      pooled
    )
    with_definitions(equation, model$encoding$terms)
  }
}

#' @param result A `transport_performance`.
#' @return Its model's equation, unless each imputation had another.
#' @noRd
agreed_equation <- function(result) {
  for (part in result$imputations) {
    if (!identical(part$equation, result$equation)) {
      return(NULL)
    }
  }
  result$equation
}
