# Stated in ?`transportpred-data`.
limits <- list(
  columns = 1000L,
  cells = 5e8,
  estimates = 5000L,
  magnitude = 1e50,
  replicates = 100000L,
  folds = 1000L,
  subgroups = 50L,
  thresholds = 100L,
  points = 1000L,
  threads = 256L,
  pairs = 2e10,
  grid = 200L,
  models = 50L,
  periods = 1000L,
  classes = 50L
)

check_estimate_count <- function(estimates) {
  if (estimates > limits$estimates) {
    refuse("limit", c(
      "That is {count_text(estimates)} estimates, and the limit is
       {count_text(limits$estimates)}.",
      i = "Ask for fewer metrics, thresholds, subgroups or estimators."
    ))
  }
}

#' Refuse more influence values than memory should hold
#' @param estimates,rows Numbers.
#' @noRd
check_influence_count <- function(estimates, rows) {
  if (estimates * as.double(rows) > limits$cells) {
    refuse("limit", c(
      "This needs the influence of each of {rows_text(rows)} on
       {count_text(estimates)} estimates, and the limit is
       {count_text(limits$cells)} such values.",
      i = "Ask for fewer metrics, thresholds, subgroups or estimators."
    ))
  }
}
