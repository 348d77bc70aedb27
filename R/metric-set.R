# Choosing the metrics of an analysis, by threshold and subgroup.

metric_registry <- once(function() {
  name_metrics(c(
    list(
      metric_squared_error("mse"),
      metric_squared_error("brier"),
      metric_absolute_error(),
      metric_log_loss(),
      metric_r_squared("r_squared"),
      metric_r_squared("scaled_brier"),
      metric_auc(),
      metric_rmse(),
      metric_average_precision()
    ),
    calibration_metrics(),
    risk_metrics(),
    distance_metrics(),
    timed_metrics(),
    threshold_metrics(),
    alert_metrics()
  ))
})

name_metrics <- function(metrics) {
  `names<-`(metrics, vapply(metrics, .subset2, "", "name"))
}

metric_flags <- function(metrics, name) {
  vapply(metrics, \(x) isTRUE(.subset2(x, name)), TRUE)
}

#' @param metrics The user's `metrics`.
#' @return A named list of metrics; empty for the default.
#' @noRd
check_metrics <- function(metrics) {
  if (inherits(metrics, "metric_set")) {
    metrics <- yardstick_metrics(metrics)
  } else if (inherits(metrics, "transport_metric") || is.function(metrics)) {
    metrics <- list(metrics)
  }
  registry <- c(
    metric_registry(),
    integrated_brier = list(metric_integrated_brier())
  )
  metrics <- name_metrics(lapply(unique(metrics), function(metric) {
    if (inherits(metric, "transport_metric")) {
      # One that was saved beside a result in format 1 is made again.
      return(
        if (is.null(metric$events)) {
          metric_loss(metric$loss, metric$name)
        } else {
          metric
        }
      )
    }
    registry[[check_choice(metric, names(registry), "metrics")]]
  }))
  if (anyDuplicated(names(metrics)) > 0L) {
    refuse("argument", "Give each {.fn metric_loss} a {.arg name} of its own.")
  }
  metrics
}

#' @param metrics From `check_metrics()`.
#' @param outcome A study's outcome.
#' @param threshold Double or `NULL`.
#' @return The metrics to compute.
#' @noRd
settle_metrics <- function(metrics, outcome, threshold) {
  kind <- outcome_kind(outcome)
  if (length(metrics) == 0L) {
    metrics <- c(
      metric_registry()[kind$metrics],
      if (kind$events && !is.null(threshold)) name_metrics(threshold_metrics())
    )
  }
  if (!is.null(kind$classes)) {
    if (!is.null(threshold)) {
      check_single_outcome(outcome, "A threshold")
    }
    return(multiclass_metrics(metrics, kind$classes))
  }
  check_suited(metrics, outcome, kind)
  if (any(metric_flags(metrics, "thresholded")) == is.null(threshold)) {
    refuse("argument", c(
      "{.arg threshold} and the metrics that use it go together.",
      i = "They are {.val {known}}, for a binary outcome."
    ), known = names(which(metric_flags(metric_registry(), "thresholded"))))
  }
  for (name in among(names(kind$words$labels), names(metrics))) {
    metrics[[name]]$label <- kind$words$labels[[name]]
  }
  metrics
}

check_suited <- function(metrics, outcome, kind) {
  unsuited <- names(metrics)[metric_flags(metrics, "events")]
  if (!kind$events && length(unsuited) > 0L) {
    refuse("outcome", c(
      "Metric {.val {unsuited[1]}} needs predicted probabilities of a binary
       outcome, but {.field {outcome$label}} is predicted as a number.",
      i = "Use {.or {.val {kind$metrics}}}."
    ))
  }
  timed <- names(metrics)[metric_flags(metrics, "timed")]
  if (is.null(kind$timeline) && length(timed) > 0L) {
    refuse("outcome", "Metric {.val {timed[1]}} needs a {.code Surv(time,
                       status)} outcome. For a binary one, the C index is {.val
                       auc}.")
  }
}

#' One copy of each metric for each of its thresholds and each subgroup
#' @param metrics A list of metrics.
#' @param threshold Double or `NULL`.
#' @param subgroups Character or `NULL`: their names.
#' @return A list of metrics, named as `coef()` names them. Each has its
#'   `threshold` and the `rule` that chose it, and its `subgroup`'s name and
#'   number (`group`; 0 for the whole).
#' @noRd
expand_metrics <- function(metrics, threshold = NULL, subgroups = NULL) {
  copies <- list()
  for (metric in metrics) {
    metric <- unclass(metric)
    used <- (if (metric$thresholded) threshold) %||% NA_real_
    for (i in seq_along(used)) {
      name <- metric$name
      if (length(used) > 1L) {
        name <- paste0(name, "@", names(used)[i] %||% exact_text(used[i]))
      }
      own <- c(
        metric,
        threshold = used[[i]],
        rule = names(used)[i] %||% NA_character_
      )
      copies <- c(copies, subgroup_copies(own, name, subgroups))
    }
  }
  copies
}

subgroup_copies <- function(metric, name, subgroups) {
  copy <- function(subgroup, group) {
    c(metric, subgroup = subgroup, group = group)
  }
  if (length(subgroups) == 0L) {
    return(`names<-`(list(copy(NA_character_, 0L)), name))
  }
  subgroups <- c("overall", subgroups)
  stats::setNames(
    Map(copy, subgroups, seq_along(subgroups) - 1L),
    paste0(name, "[", subgroups, "]")
  )
}

#' @param metric An element from `expand_metrics()`.
#' @param cases From `evaluation_cases()`.
#' @return A statistic, or the reason that there is none.
#' @noRd
prepare_metric <- function(metric, cases) {
  y <- cases$seen
  if (length(y) == 0L) {
    return("the source has no such rows")
  }
  if (metric$contrasts && cases$kind$events && all(y == y[1L])) {
    return(lacking_text(y[1L] == 0))
  }
  cases$threshold <- metric$threshold
  metric$prepare(cases)
}

lacking_text <- function(events) {
  paste("its source rows have no", if (events) "events" else "non-events")
}
