# The quantities that a tilt is anchored by.

metric_outcome_mean <- function(outcome) {
  binary <- outcome$binary
  prepare <- function(cases) {
    total <- if (binary) {
      event_moment(1, 0, cases)
    } else if (cases$predicts_target) {
      new_moment(
        list(one = cases$prediction, residual = 1),
        residual_responses(cases)
      )
    } else {
      response_moment("outcome", cases$y, "signed", cases, NULL)
    }
    trials <- if (binary) list(cases$in_source)
    ratio_statistic(total, new_moment(list(one = 1)), trials = trials)
  }
  if (binary) {
    label <- if (is.null(outcome$horizon)) "Prevalence" else "Risk by horizon"
    new_metric("prevalence", label, prepare, c(0, 1))
  } else {
    new_metric("mean", "Mean outcome", prepare)
  }
}

# The mean prediction in the tilted source, less that in the target.
metric_prediction_gap <- function(prediction) {
  new_metric("(gap)", "(gap)", function(cases) {
    mean_in <- function(mass, x) new_moment(stats::setNames(list(x), mass))
    combine_statistics(
      list(
        source = ratio_statistic(
          mean_in("everyone", prediction),
          mean_in("everyone", 1)
        ),
        target = mean_in("target", prediction)
      ),
      function(source, target) source - target,
      function(source, target) list(source = 1, target = -1)
    )
  })
}
