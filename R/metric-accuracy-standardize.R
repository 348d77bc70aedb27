#' Target means in which cases and non-cases both have the whole target's mix of
#' covariates
#'
#' Each row counts inversely to the chance of its status. That chance is fitted
#' in the target where the target has the disease, and otherwise to the
#' estimator's own masses: never in a raw case-control sample, unless that
#' sample's own accuracy is wanted.
#' @param diagnostic From `read_diagnostic()`.
#' @param frame Its study's.
#' @return A `function(coefficients, responses, case)` that gives a moment, as
#'   `new_moment()` does, for cases or for non-cases.
#' @noRd
new_standardizer <- function(diagnostic, frame) {
  if (is.null(diagnostic$standardize)) {
    return(function(coefficients, responses, case) {
      new_moment(coefficients, responses)
    })
  }
  design <- encode(
    learn_encoding(varying_terms(diagnostic$standardize, frame), frame),
    frame
  )
  x <- regression_matrix(design_matrix(design))
  regress <- mass_regression(columns_design(x), TRUE, 1L)
  known <- if (diagnostic$knows) as.double(frame[[diagnostic$disease]])
  fits <- function(masses) {
    if (diagnostic$knows) {
      regress(masses$reference, masses$reference * known)
    } else {
      regress(masses$one, masses$case)
    }
  }
  function(coefficients, responses, case) {
    inverse <- function(fit) {
      rep_len(1 / if (case) fit$mean() else 1 - fit$mean(), nrow(x))
    }
    summed <- function(masses) {
      Reduce(`+`, Map(`*`, coefficients, mget(names(coefficients), masses)))
    }
    value <- function(masses) {
      colSums(vapply(fits(masses), inverse, x[, 1L]) * summed(masses))
    }
    slopes <- function(masses) {
      fit <- fits(masses)[[1L]]
      reach <- drop(
        x %*%
          fit$direction(crossprod(
            x,
            summed(masses) * inverse(fit) * (fit$mean() - case)
          ))
      )
      through_fit <- if (diagnostic$knows) {
        list(reference = reach * (known - fit$mean()))
      } else {
        list(one = -reach * fit$mean(), case = reach)
      }
      c(lapply(coefficients, `*`, inverse(fit)), through_fit)
    }
    new_statistic(responses, value, slopes)
  }
}
