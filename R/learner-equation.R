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
