# Stated in ?`transportpred-data`.
limits <- list(
  columns = 1000L,
  cells = 5e8,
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

#' Refuse more influence values than memory should hold
#' @param estimates,rows Numbers.
#' @noRd
check_estimate_count <- function(estimates, rows) {
  if (estimates > 5000L || estimates * as.double(rows) > limits$cells) {
    refuse("limit", c(
      "That is {count_text(estimates)} estimates in {rows_text(rows)}; the
       limits are 5,000, and {count_text(limits$cells)} for the product.",
      i = "Ask for fewer metrics, thresholds, subgroups or estimators."
    ))
  }
}
