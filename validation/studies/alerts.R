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

recalls <- c(0.2, 0.5, 0.8)

precision_curve <- fixed_score(
  binary_design,
  4000,
  function(people) {
    ranked <- people$mean[order(-risk_score(people))]
    precision <- cumsum(ranked) / seq_along(ranked)
    approx(cumsum(ranked) / sum(ranked), precision, recalls)$y
  },
  metrics = "brier",
  outcome = "y",
  adjust = ~ x1 + x2 + group,
  rows = function(result, truth) {
    points <- tidy(transport_curve(
      result,
      "precision_recall",
      at = recalls,
      threads = 1
    ))
    points <- points[points$estimator == "doubly_robust", ]
    points$metric <- paste("precision at recall", recalls)
    against(points, setNames(truth, points$metric))
  }
)

list(
  title = "Bias and coverage of the default estimator for an alert's metrics",
  runs = 1000,
  scenarios = list(
    "600 rows" = alerting(600, 0.3),
    "4,000 rows" = alerting(4000, 0.3),
    "4,000 rows, rare alerts" = alerting(4000, 0.7),
    "4,000 rows, curve" = precision_curve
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
