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
  order <- order(cases$rank)
  sorted <- cases$rank[order]
  below <- function(mass) cpp_mass_below(sorted, order, mass)
  # The value and the slopes share this.
  ranked <- remember_last(count = 3L, function(events, one) {
    others <- one - events
    lower <- below(others)
    list(
      below = lower,
      pairs = cpp_column_dots(events, lower),
      events = cpp_column_dots(events, 1),
      others = cpp_column_dots(others, 1)
    )
  })
  value <- function(masses) {
    x <- ranked(masses$event, masses$one)
    ifelse(x$events > 0 & x$others > 0, x$pairs / (x$events * x$others), NaN)
  }
  slopes <- function(masses) {
    auc <- value(masses)
    x <- ranked(masses$event, masses$one)
    if_event <- (x$below / x$others - auc) / x$events
    otherwise <- (1 - below(masses$event) / x$events - auc) / x$others
    list(one = drop(otherwise), event = drop(if_event - otherwise))
  }
  new_statistic(
    event_responses(cases),
    value,
    slopes,
    trials = list(binned_rows(1, 0, cases), binned_rows(0, 1, cases)),
    proportion = FALSE
  )
}

# Hard classes have thrown away the order that a ranking metric is about.
is_classes <- function(x) is_indicator(x) && any(x != x[1L])

classes_text <- "the predictions are classes of 0 and 1, not risks"
