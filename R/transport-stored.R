# The results that a verb can start from.

#' @param x The user's result or model.
#' @param threads Integer.
#' @return A `transport_performance` whose predictions are the ones it judged.
#' @noRd
as_performance <- function(x, threads) {
  if (inherits(x, "transport_model")) {
    x <- transport_mse(x, inference = "none", threads = threads)
  }
  if (
    !inherits(x, "transport_performance") ||
      is.null(open_result(x)$predicts_target)
  ) {
    refuse_argument(
      "x",
      "from transport_performance(), transport_mse() or transport_model()"
    )
  }
  if (x$validation$scheme == "optimism") {
    refuse("validation", c(
      "A correction for optimism holds only for the metrics asked for.",
      i = "Start from a result with {.code validation = \"cv\"}."
    ))
  }
  if (x$format_version < format_version) {
    mention(
      "format",
      paste(
        "An earlier version saved this result, and its methods differed a",
        "little. What follows may not match it unless you estimate it again."
      )
    )
  }
  open_result(x)
}
