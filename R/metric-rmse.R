# The root of the mean squared error.

metric_rmse <- function() {
  prepare <- function(cases) {
    error <- loss_moment(squared_error, "squared error", cases)
    if (is.character(error)) {
      return(error)
    }
    combine_statistics(
      list(error = error),
      function(error) sqrt(replace(error, error < 0, NaN)),
      function(error) list(error = 0.5 / sqrt(abs(error))),
      skew = 2 * has_tail(error, cases),
      failure = "the mean squared error came out negative"
    )
  }
  new_metric("rmse", "RMSE", prepare, c(0, Inf), ideal = -Inf)
}
