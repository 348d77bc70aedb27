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

expect_derivatives <- function(plan) {
  state <- function(amount) {
    fit_nuisances(plan, plan$sample$rows$prediction, amount)
  }
  amount <- row_weights(plan$sample)
  rows <- c(1:3, which.max(plan$sample$frame$age), length(amount) - 0:2)
  numerical <- numerical_influence(
    function(amount) drop(pipeline_values(state(amount))),
    amount,
    rows
  )
  analytic <- pipeline_influence(state(cbind(amount)))[rows, ]
  testthat::expect_lt(
    max(abs(analytic - numerical)) / max(abs(numerical)),
    1e-7
  )
}
