# The change in `estimates(row_weights)` per relative change in a row's weight.
numerical_influence <- function(estimates, amount, rows, step = 1e-4) {
  t(vapply(
    rows,
    function(i) {
      at <- function(factor) {
        estimates(cbind(replace(amount, i, amount[i] * factor)))
      }
      (at(1 + step) - at(1 - step)) / (2 * step)
    },
    estimates(cbind(amount))
  ))
}

# The allowance for overfit is no derivative, and is tested on its own.
expect_derivatives <- function(plan) {
  plan <- map_plans(plan, \(x) replace(x, "allows_for_overfit", FALSE))
  ones <- rep(1, study_height(plan$study))
  rows <- c(1:3, which.max(plan$study$frame$age), length(ones) - 0:2)
  numerical <- numerical_influence(\(x) drop(reanalyse(plan, x)), ones, rows)
  analytic <- as.matrix(pipeline_influence(fit_nuisances(plan)))[rows, ]
  testthat::expect_lt(
    max(abs(analytic - numerical)) / max(abs(numerical)),
    1e-7
  )
}
