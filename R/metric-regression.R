# Regression on masses; see src/core/masses.h.

#' @param x A design of well-scaled columns.
#' @param logistic Flag: logistic regression, or else least squares.
#' @param threads Integer.
#' @return A function of the `total` and `response` masses (rows by analyses)
#'   that gives a fit for each analysis. A fit has `coefficients`; a function
#'   giving each row's `mean`; and, for the first, `direction()`, which turns a
#'   gradient in the coefficients into coefficients of `x`: the gradient in each
#'   row's response mass. All are `NaN` if there is no finite solution.
#' @noRd
mass_regression <- function(x, logistic, threads) {
  center <- numeric(x$intercept + blocks_width(x$blocks, x$rows))
  predict <- if (logistic) cpp_glm_risks else cpp_glm_links
  as_fit <- function(fit) {
    solved <- length(fit$coefficients) > 0L
    coefficients <- if (solved) fit$coefficients else center + NaN
    rule <- list(converged = solved, center = center, centered = coefficients)
    list(
      coefficients = coefficients,
      mean = once(\() drop(predict(x, list(rule), threads))),
      direction = function(gradient) {
        if (solved) {
          drop(fit$root %*% crossprod(fit$root, gradient))
        } else {
          coefficients
        }
      }
    )
  }
  # The response comes first, since it is the likelier to tell two fits apart.
  fits <- remember_last(count = 3L, function(response, total) {
    lapply(cpp_fit_masses(x, total, response, logistic, threads), as_fit)
  })
  function(total, response) fits(response, total)
}
