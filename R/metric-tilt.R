# The quantities that a tilt is anchored by.

metric_outcome_mean <- function(outcome) {
  kind <- outcome_kind(outcome)
  new_metric(
    kind$words$anchor,
    kind$words$anchor_label,
    prepare_outcome_mean,
    kind$range
  )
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
