# The chance that an event has a higher prediction than a non-event, with half
# credit for ties.
metric_auc <- function() {
  new_metric(
    "auc",
    "AUC",
    prepare_auc,
    c(0, 1),
    events = TRUE,
    by_prediction = TRUE,
    contrasts = TRUE,
    aligned = TRUE
  )
}

prepare_auc <- function(cases) {
  if (is_classes(cases$prediction)) {
    return(classes_text)
  }
  ranking <- cpp_ranking(cases$rank)
  value <- function(masses) cpp_auc(ranking, masses$event, masses$one)
  new_statistic(
    event_responses(cases),
    value,
    \(masses) cpp_auc_slopes(ranking, masses$event, masses$one, value(masses)),
    trials = list(binned_rows(1, 0, cases), binned_rows(0, 1, cases)),
    proportion = FALSE
  )
}

# Hard classes have thrown away the order that a ranking metric is about.
is_classes <- function(x) is_indicator(x) && any(x != x[1L])

classes_text <- "the predictions are classes of 0 and 1, not risks"
