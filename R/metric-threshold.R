# Metrics of the rule "positive if the prediction is at least the threshold".
# Each is a ratio of two target means, given as what an event and a non-event
# add to the numerator (`top`) and to the denominator (`bottom`).

threshold_metrics <- function() {
  list(
    threshold_metric("sensitivity", "Sensitivity", function(positive, odds) {
      list(top = list(positive, 0), bottom = list(1, 0))
    }),
    threshold_metric("specificity", "Specificity", function(positive, odds) {
      list(top = list(0, 1 - positive), bottom = list(0, 1))
    }),
    threshold_metric("ppv", "PPV", function(positive, odds) {
      list(top = list(positive, 0), bottom = list(positive, positive))
    }),
    threshold_metric("npv", "NPV", function(positive, odds) {
      list(
        top = list(0, 1 - positive),
        bottom = list(1 - positive, 1 - positive)
      )
    }),
    metric_net_benefit()
  )
}

metric_net_benefit <- function(name = "net_benefit", treat_all = FALSE) {
  parts <- function(positive, odds) {
    treated <- if (treat_all) 1 else positive
    list(top = list(treated, -odds * treated), bottom = list(1, 1))
  }
  threshold_metric(name, "Net benefit", parts, proportion = FALSE)
}

threshold_metric <- function(name, label, parts, proportion = TRUE) {
  prepare <- function(cases) {
    threshold <- cases$threshold
    ratio <- parts(
      as.double(cases$prediction >= threshold),
      threshold / (1 - threshold)
    )
    moments <- lapply(ratio, function(k) event_moment(k[[1L]], k[[2L]], cases))
    among <- ifelse(cases$y == 1, ratio$bottom[[1L]], ratio$bottom[[2L]]) > 0
    if (!any(among[cases$in_source])) {
      return("every prediction in the source is on one side of the threshold")
    }
    ratio_statistic(moments$top, moments$bottom, trials = if (proportion) among)
  }
  range <- if (proportion) c(0, 1) else c(-Inf, Inf)
  new_metric(
    name,
    label,
    prepare,
    range,
    binary = TRUE,
    thresholded = TRUE,
    by_prediction = TRUE
  )
}
