# Regression on masses; see src/core/masses.h.

#' @param x A matrix of well-scaled columns.
#' @param offset Double, by row or scalar.
#' @param logistic Flag: logistic regression, or else least squares.
#' @param threads Integer.
#' @return A function of the `total` and `response` masses (rows by analyses)
#'   that gives a fit for each analysis. A fit has `coefficients`; a function
#'   giving each row's `mean`; and `direction()`, which turns a gradient in the
#'   coefficients into coefficients of `x`: the gradient in each row's response
#'   mass. All are `NaN` if there is no finite solution.
#' @noRd
mass_regression <- function(x, offset, logistic, threads) {
  design <- new_design(list(x), nrow(x), NULL, FALSE, rep_len(offset, nrow(x)))
  as_fit <- function(fit) {
    solved <- length(fit$coefficients) > 0L
    coefficients <- if (solved) fit$coefficients else rep(NaN, ncol(x))
    list(
      coefficients = coefficients,
      mean = once(function() {
        eta <- glm_eta(
          list(center = numeric(ncol(x)), centered = coefficients),
          design
        )
        if (logistic) 1 / (1 + exp(-eta)) else eta
      }),
      direction = function(gradient) {
        if (solved) {
          drop(fit$root %*% crossprod(fit$root, gradient))
        } else {
          coefficients
        }
      }
    )
  }
  remember_last(count = 3L, function(total, response) {
    lapply(cpp_fit_masses(design, total, response, logistic, threads), as_fit)
  })
}
