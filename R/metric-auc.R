# The chance that an event has a higher prediction than a non-event, with half
# credit for ties.
metric_auc <- function() {
  new_metric(
    "auc",
    "AUC",
    prepare_auc,
    c(0, 1),
    binary = TRUE,
    by_prediction = TRUE
  )
}

prepare_auc <- function(cases) {
  order <- order(cases$prediction)
  below <- function(mass) cpp_mass_below(cases$prediction, order, mass)
  value <- function(masses) {
    others <- masses$one - masses$event
    totals <- cbind(colSums(masses$event), colSums(others))
    pairs <- colSums(masses$event * below(others))
    ifelse(
      rowSums(totals > 0) == 2L,
      pairs / (totals[, 1L] * totals[, 2L]),
      NaN
    )
  }
  slopes <- function(masses) {
    auc <- value(masses)
    others <- masses$one - masses$event
    events <- sum(masses$event)
    if_event <- (below(others) / sum(others) - auc) / events
    otherwise <- (1 - below(masses$event) / events - auc) / sum(others)
    list(one = drop(otherwise), event = drop(if_event - otherwise))
  }
  new_statistic(event_responses(cases), value, slopes)
}
