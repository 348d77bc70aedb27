# A model's equation, for reports.

#' @param coefficients Named doubles.
#' @param reading String: how their sum becomes a prediction.
#' @noRd
new_equation <- function(coefficients, reading) {
  list(coefficients = coefficients, reading = reading)
}

link_equation <- function(coefficients, link) {
  reading <- if (link == "identity") {
    "The sum, with any offset, is the prediction."
  } else {
    sprintf("The sum, with any offset, is the %s of the prediction.", link)
  }
  new_equation(coefficients, reading)
}

cox_equation <- function(coefficients, center, baseline, horizon) {
  new_equation(
    coefficients,
    sprintf(
      "The risk by time %s is 1 - %.6g ^ exp(sum - %.6g), with any offset.",
      horizon,
      1 - cox_risk(baseline, 0, horizon),
      sum(coefficients * center, na.rm = TRUE)
    )
  )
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
  model_equation(model, model$family$horizon)
}

#' @param model A `transport_model`.
#' @param horizon Number or `NULL`.
#' @return Its equation; `NULL` if it has none, or one for each imputation.
#' @noRd
model_equation <- function(model, horizon) {
  fit <- model$tailored
  if (is.null(fit$coefficients)) {
    return(NULL)
  }
  if (!is_cox(model)) {
    return(link_equation(fit$coefficients, model$family$link))
  }
  if (is.null(model$imputations)) {
    solution <- fit$solution
    cox_equation(
      fit$coefficients,
      solution$center[-1L],
      solution$baseline,
      horizon
    )
  } else {
    new_equation(fit$coefficients, "These are pooled log hazard ratios.")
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
