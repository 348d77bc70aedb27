# Summaries of the rule "alert if the prediction is at least the threshold".

alert_metrics <- function() {
  metric <- function(name, label, prepare) {
    alerting <- function(cases) prepare(positives(cases), cases)
    new_threshold_metric(name, label, alerting, c(0, 1))
  }
  list(
    metric("accuracy", "Accuracy", function(alert, cases) {
      right <- event_moment(alert, 1 - alert, cases)
      ratio_statistic(
        right,
        new_moment(list(one = 1)),
        trials = list(binned_rows(1, 1, cases))
      )
    }),
    metric("f1", "F1", function(alert, cases) {
      # Twice the true alerts, over the alerts and the events.
      ratio_statistic(
        event_moment(2 * alert, 0, cases),
        event_moment(1 + alert, alert, cases),
        trials = list(binned_rows(1, alert, cases)),
        proportion = FALSE
      )
    }),
    # It needs no outcome, so rows that were lost to follow-up count.
    metric("alert_rate", "Alert rate", function(alert, cases) {
      ratio_statistic(
        new_moment(list(everyone = alert)),
        new_moment(list(everyone = 1)),
        trials = list(binned_rows(1, 1, cases))
      )
    })
  )
}
