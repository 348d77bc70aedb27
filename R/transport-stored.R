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

# A user's loss is labelled by its name, which no built-in metric is.
stored_metrics <- function(metrics, x) {
  cells <- x$cells
  if (is.null(metrics)) {
    metrics <- among(
      distinct(cells$metric[cells$label != cells$metric]),
      names(metric_registry())
    )
  }
  if (length(metrics) == 0L) {
    refuse("argument", "A result does not store your own loss. Give it again, in
                        {.arg metrics}.")
  }
  metrics <- check_metrics(metrics)
  threshold <- if (any(metric_flags(metrics, "thresholded"))) {
    x[["threshold"]]
  }
  list(
    chosen = settle_metrics(metrics, x$outcome, threshold),
    threshold = threshold
  )
}
