# The two sides of the O:E ratio.

risk_metrics <- function() {
  metric <- function(name, label, prepare) {
    new_metric(
      name,
      label,
      prepare,
      c(0, 1),
      events = TRUE,
      by_prediction = TRUE,
      ideal = NA_real_
    )
  }
  list(
    metric("observed_risk", "Observed risk", prepare_outcome_mean),
    metric("expected_risk", "Expected risk", function(cases) {
      ratio_statistic(
        target_mean_prediction(cases),
        new_moment(list(everyone = 1))
      )
    })
  )
}

prepare_outcome_mean <- function(cases) {
  ratio_statistic(
    outcome_moment(cases),
    new_moment(list(one = 1)),
    trials = if (cases$kind$events) list(TRUE)
  )
}
