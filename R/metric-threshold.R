# Metrics of the rule "positive if the prediction is at least the threshold".
# A proportion is a ratio of two target means, given as what an event and a
# non-event add to the numerator (`top`) and to the denominator (`bottom`).

threshold_metrics <- function() {
  list(
    threshold_metric("sensitivity", "Sensitivity", function(positive) {
      list(top = list(positive, 0), bottom = list(1, 0))
    }),
    threshold_metric("specificity", "Specificity", function(positive) {
      list(top = list(0, 1 - positive), bottom = list(0, 1))
    }),
    threshold_metric("ppv", "PPV", function(positive) {
      list(top = list(positive, 0), bottom = list(positive, positive))
    }),
    threshold_metric("npv", "NPV", function(positive) {
      list(
        top = list(0, 1 - positive),
        bottom = list(1 - positive, 1 - positive)
      )
    }),
    metric_net_benefit()
  )
}

#' True positives, less false ones times the threshold's odds, per person
#'
#' Under censoring it is the share who are positive, which is known, times a
#' function of the Kaplan-Meier risk among them.
#' @param name String.
#' @param treat_all Flag: whether everyone is positive.
#' @noRd
metric_net_benefit <- function(name = "net_benefit", treat_all = FALSE) {
  prepare <- function(cases) {
    treated <- if (treat_all) 1 else positives(cases)
    odds <- cases$threshold / (1 - cases$threshold)
    benefit <- new_moment(
      list(everyone = -odds * treated, event = (1 + odds) * treated),
      event_responses(cases)
    )
    everyone <- new_moment(list(everyone = 1))
    ratio_statistic(benefit, everyone, among = if (!treat_all) treated)
  }
  new_threshold_metric(name, "Net benefit", prepare, c(-Inf, Inf))
}

threshold_metric <- function(name, label, parts) {
  prepare <- function(cases) {
    ratio <- parts(positives(cases))
    moments <- lapply(ratio, function(k) event_moment(k[[1L]], k[[2L]], cases))
    among <- binned_rows(ratio$bottom[[1L]], ratio$bottom[[2L]], cases)
    if (attr(among, "count") > 0L) {
      ratio_statistic(moments$top, moments$bottom, trials = list(among))
    } else if (length(ratio$bottom[[1L]]) == 1L) {
      lacking_text(ratio$bottom[[1L]] == 1)
    } else {
      "every prediction in the source is on one side of the threshold"
    }
  }
  new_threshold_metric(name, label, prepare, c(0, 1))
}

new_threshold_metric <- function(name, label, prepare, range) {
  new_metric(
    name,
    label,
    prepare,
    range,
    events = TRUE,
    thresholded = TRUE,
    by_prediction = TRUE
  )
}
