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
    newton <- newton_step(x, point$mean, total, response, logistic)
    if (anyNA(newton$step)) {
      break
    }
    # Least squares is exact after one step.
    if (if (logistic) max(abs(newton$step)) <= 1e-10 else iteration > 1L) {
      point$reach <- function(gradient) {
        drop(x %*% (newton$inverse %*% gradient))
      }
      return(point)
    }
    point <- climb(point, newton$step, at)
  }
  list(
    coefficients = NaN * numeric(ncol(x)),
    mean = NaN,
    reach = function(gradient) NaN
  )
}

newton_step <- function(x, mean, total, response, logistic) {
  variance <- if (logistic) mean * (1 - mean) else 1
  information <- crossprod(x, x * (total * variance))
  if (anyNA(information) || rcond(information) < 1e-12) {
    return(list(step = NaN))
  }
  inverse <- solve(information)
  score <- crossprod(x, response - total * mean)
  list(inverse = inverse, step = drop(inverse %*% score))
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
