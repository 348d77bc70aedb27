# A metric is a function of masses. An estimator gives each row a mass for the
# constant `one` and for each response (the outcome, a loss), such that
# sum(k * mass) estimates the target mean of k times that response, for any k
# that depends on the covariates alone.

#' @param name String: the metric's name in results.
#' @param label String: its name in print.
#' @param prepare A function of the cases (see `evaluation_cases()`). It gives a
#'   statistic, or a string that says why the metric is undefined.
#' @param range Double: the lowest and highest possible value.
#' @param binary Flag: whether it needs a binary outcome.
#' @return An object of class `transport_metric`.
#' @noRd
new_metric <- function(name, label, prepare, range, binary = FALSE) {
  structure(as.list(environment()), class = "transport_metric")
}

#' @param responses A named list of the responses whose masses it needs.
#' @param value A function of a named list of masses (matrices, rows by
#'   analyses), giving a value for each analysis.
#' @param slopes A function of one analysis's masses, giving the derivative of
#'   the value in each, as a named list.
#' @param range As in `new_metric()`, if the data decide it.
#' @noRd
new_statistic <- function(responses, value, slopes, range = NULL) {
  as.list(environment())
}

metric_registry <- function() {
  list(
    mse = metric_squared_error("mse"),
    brier = metric_squared_error("brier"),
    mae = metric_absolute_error(),
    log_loss = metric_log_loss(),
    r_squared = metric_r_squared()
  )
}

default_metrics <- function(binary) {
  if (binary) {
    c("brier", "log_loss", "r_squared")
  } else {
    c("mse", "mae", "r_squared")
  }
}

#' @param metrics The user's `metrics`.
#' @return A named list of metrics; empty for the default.
#' @noRd
check_metrics <- function(metrics) {
  if (inherits(metrics, "transport_metric")) {
    metrics <- list(metrics)
  }
  registry <- metric_registry()
  metrics <- lapply(unique(as.list(metrics)), function(metric) {
    if (inherits(metric, "transport_metric")) {
      return(metric)
    }
    registry[[check_choice(metric, names(registry), "metrics")]]
  })
  names(metrics) <- vapply(metrics, `[[`, "", "name")
  if (anyDuplicated(names(metrics)) > 0L) {
    refuse("argument", "Give each {.fn metric_loss} a {.arg name} of its own.")
  }
  metrics
}

#' @param metrics From `check_metrics()`.
#' @param outcome A sample's outcome.
#' @return The metrics to compute.
#' @noRd
settle_metrics <- function(metrics, outcome) {
  if (length(metrics) == 0L) {
    metrics <- metric_registry()[default_metrics(outcome$binary)]
  }
  for (metric in metrics) {
    if (metric$binary && !outcome$binary) {
      refuse("outcome", c(
        "Metric {.val {metric$name}} needs predicted probabilities of a binary
         outcome, but {.field {outcome$label}} is predicted as a number.",
        i = "Use {.val mse}, {.val mae} or {.val r_squared}."
      ))
    }
  }
  if (outcome$binary && "mse" %in% names(metrics)) {
    metrics$mse$label <- metric_registry()$brier$label
  }
  metrics
}

#' What a metric may know of the rows
#' @param sample A sample with its outcome.
#' @param prediction Double, by row.
#' @noRd
evaluation_cases <- function(sample, prediction) {
  list(
    y = sample$rows$y,
    prediction = prediction,
    in_source = sample$rows$in_source,
    binary = sample$outcome$binary,
    predicts_target = !anyNA(prediction)
  )
}

#' A quantity that is seen in the source and modelled in the target
#' @param values Double, by row. Those outside the source are ignored.
#' @param kind String: `"binary"`, `"positive"` or `"signed"`.
#' @param cases From `evaluation_cases()`.
#' @noRd
new_response <- function(values, kind, cases) {
  list(values = replace(values, !cases$in_source, 0), kind = kind)
}
