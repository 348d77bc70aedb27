# The metrics of an alert, for a fixed risk model under shift.

alert_truth <- function(people, threshold) {
  risk <- risk_score(people)
  chance <- people$mean
  alert <- risk >= threshold
  ranked <- chance[order(-risk)]
  c(
    average_precision = sum(ranked * cumsum(ranked) / seq_along(ranked)) /
      sum(chance),
    f1 = 2 * sum(chance * alert) / sum(chance + alert),
    accuracy = mean(ifelse(alert, chance, 1 - chance)),
    alert_rate = mean(alert),
    rmse = sqrt(true_scores(chance, risk)[["brier"]])
  )
}

alerting <- function(n, threshold) {
  fixed_score(
    binary_design,
    n,
    \(people) alert_truth(people, threshold),
    metrics = c("average_precision", "f1", "accuracy", "alert_rate", "rmse"),
    threshold = threshold,
    outcome = "y",
    adjust = ~ x1 + x2 + group
  )
}

list(
  title = "Bias and coverage of the default estimator for an alert's metrics",
  runs = 1000,
  scenarios = list(
    "600 rows" = alerting(600, 0.3),
    "4,000 rows" = alerting(4000, 0.3),
    "4,000 rows, rare alerts" = alerting(4000, 0.7)
  ),
  report = function(results) {
    results[c(
      "scenario",
      "quantity",
      "runs",
      "truth",
      "bias",
      "bias_se",
      "coverage"
    )]
  }
)
