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
  if (!is.null(x$horizons)) {
    mention(
      "horizon",
      phrase(c(
        "This is for the last horizon, {x$outcome$horizon}. For another,",
        "start from an element of the result's {.code $horizons}."
      ))
    )
    x <- last_horizon(x)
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
stored_metrics <- function(metrics, x, timed = FALSE) {
  cells <- x$cells
  if (is.null(metrics)) {
    metrics <- among(
      distinct(cells$metric[cells$label != cells$metric]),
      names(metric_registry())
    )
    metrics <- metrics[
      !metric_flags(metric_registry()[metrics], "timed") | timed
    ]
  }
  if (length(metrics) == 0L) {
    refuse("argument", "Give the {.arg metrics} again. A result does not store
                        your own loss, and this cannot use the order of
                        events.")
  }
  metrics <- check_metrics(metrics)
  if (!timed) {
    check_unmodelled(
      "outcome",
      NULL,
      names(metrics)[metric_flags(metrics, "timed")]
    )
  }
  threshold <- if (any(metric_flags(metrics, "thresholded"))) {
    x[["threshold"]]
  }
  list(
    chosen = settle_metrics(metrics, x$outcome, threshold),
    threshold = threshold
  )
}

last_horizon <- function(x) c(rev(x$horizons), list(x))[[1L]]
