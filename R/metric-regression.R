# Regression on masses. A doubly robust mass can be negative, and can lie on a
# row whose total is 0, so this cannot go through a weighted GLM.

#' @param x A well-scaled matrix of full rank, rows by coefficients.
#' @param offset Double, by row or scalar.
#' @param logistic Flag: the logit link, or else the identity.
#' @return A function of the matrices `total` and `response` (rows by analyses)
#'   that gives a list with a fit for each analysis.
#' @noRd
mass_regression <- function(x, offset, logistic) {
  remember_last(function(total, response) {
    lapply(seq_len(ncol(total)), function(j) {
      solve_masses(x, offset, total[, j], response[, j], logistic)
    })
  })
}

#' Solve sum(x * (response - total * mean)) = 0 by damped Newton steps
#' @inheritParams mass_regression
#' @param total,response Double, by row.
#' @return A list: `coefficients`, `mean` (by row), and `reach()`, which turns a
#'   gradient in the coefficients into one in each row's response mass. All are
#'   `NaN` if there is no finite solution.
#' @noRd
solve_masses <- function(x, offset, total, response, logistic) {
  at <- function(coefficients) {
    eta <- offset + drop(x %*% coefficients)
    cumulant <- if (logistic) -stats::plogis(-eta, log.p = TRUE) else eta^2 / 2
    list(
      coefficients = coefficients,
      mean = if (logistic) stats::plogis(eta) else eta,
      objective = sum(response * eta - total * cumulant)
    )
  }
  point <- at(numeric(ncol(x)))
  for (iteration in 1:40) {
    variance <- if (logistic) point$mean * (1 - point$mean) else 1
    information <- crossprod(x, x * (total * variance))
    if (anyNA(information) || rcond(information) < 1e-12) {
      break
    }
    step <- drop(solve(
      information,
      crossprod(x, response - total * point$mean)
    ))
    if (anyNA(step)) {
      break
    }
    if (
      max(abs(step)) <= 1e-11 * max(abs(point$coefficients), logistic) ||
        (!logistic && iteration > 1L)
    ) {
      point$reach <- function(gradient) drop(x %*% solve(information, gradient))
      return(point)
    }
    point <- climb(point, step, at)
  }
  list(
    coefficients = NaN * numeric(ncol(x)),
    mean = NaN,
    reach = function(gradient) NaN
  )
}

climb <- function(point, step, at) {
  for (halvings in 0:30) {
    candidate <- at(point$coefficients + step / 2^halvings)
    if (
      isTRUE(
        candidate$objective >= point$objective - 1e-12 * abs(point$objective)
      )
    ) {
      break
    }
  }
  candidate
}

#' @param columns A matrix.
#' @return An intercept, and those columns standardised, less any collinear.
#' @noRd
regression_matrix <- function(columns) {
  x <- cbind(1, scale(columns))
  x <- x[, !is.na(colSums(x)), drop = FALSE]
  decomposition <- qr(x)
  x[, sort(decomposition$pivot[seq_len(decomposition$rank)]), drop = FALSE]
}
