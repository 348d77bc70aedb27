# The mean, over events, of the PPV at a threshold of that event's prediction.

metric_average_precision <- function() {
  new_metric(
    "average_precision",
    "Average precision",
    prepare_average_precision,
    c(0, 1),
    events = TRUE,
    by_prediction = TRUE,
    contrasts = TRUE,
    aligned = TRUE
  )
}

prepare_average_precision <- function(cases) {
  if (is_classes(cases$prediction)) {
    return(classes_text)
  }
  step <- rank_groups(cases)
  curve <- function(event, one) {
    events <- cpp_sum_by(event, step, max(step))
    alerts <- cumsum(cpp_sum_by(one, step, max(step)))
    # A doubly robust mass can be negative, and is slight where few rows alert.
    precision <- ifelse(alerts > 1e-12, cumsum(events) / alerts, 0)
    inside <- alerts > 1e-12 & precision >= 0 & precision <= 1 + 1e-12
    precision <- project(precision, 0:1)
    list(
      value = if (sum(events) > 0) {
        sum(events * precision) / sum(events)
      } else {
        NaN
      },
      precision = precision,
      pull = ifelse(inside, events / alerts, 0)
    )
  }
  value <- function(masses) {
    each <- function(j) curve(masses$event[, j], masses$one[, j])$value
    vapply(seq_len(ncol(masses$one)), each, 0)
  }
  slopes <- function(masses) {
    x <- curve(drop(masses$event), drop(masses$one))
    onward <- function(values) {
      rev(cumsum(rev(values)))[step] / sum(masses$event)
    }
    list(
      one = -onward(x$pull * x$precision),
      event = onward(x$pull) + (x$precision[step] - x$value) / sum(masses$event)
    )
  }
  new_statistic(
    event_responses(cases),
    value,
    slopes,
    trials = list(cases$y == 1),
    proportion = FALSE
  )
}
