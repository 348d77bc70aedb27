#' Remove row-level data from a result
#'
#' Results hold the columns that they used. Strip one before you share it. A
#' stripped model still predicts and prints, and can be judged in new tables; it
#' cannot be cross-validated, nor give weights, residuals, prediction intervals
#' or overlap plots.
#'
#' What remains is aggregate, but not all of it is anonymous: the labels and
#' shares of levels however rare, a spline's knots (by default its boundary
#' knots are the source's extremes), the medians that stand in for missing
#' values, and any values quoted in warnings. A Cox model keeps its event times,
#' and a forest its splits and leaves.
#'
#' Your own functions, in a formula or a learner, are kept with the values that
#' they use and nothing else. A summary such as `mean(cohort$age)` is kept as
#' its value. If a function needs a column of your tables, stripping is refused.
#' Any other long vector that your code keeps gets a warning, and so does one in
#' the fit of a custom, parsnip or mlr3 learner.
#'
#' Plots need no stripping: they hold only what they show.
#'
#' @param x The result of [transport_weights()], [transport_model()],
#'   [transport_performance()], [transport_accuracy()], [transport_compare()] or
#'   [transport_modifiers()].
#' @return An object of the same class.
#' @examples
#' set.seed(1)
#' source <- data.frame(x = rnorm(5000), y = rnorm(5000))
#' fit <- transport_model(y ~ x, source, data.frame(x = rnorm(5000, 0.3)))
#' small <- transport_strip(fit)
#' c(object.size(fit), object.size(small))
#' predict(small, data.frame(x = 1))
#' @export
transport_strip <- function(x) {
  if (missing(x) || !inherits(x, result_classes)) {
    refuse_argument("x", "weights, a model or a performance estimate")
  }
  x <- open_result(x)
  check_stripped(strip_rows(x), x[["weighting"]] %||% x)
}

strip_rows <- function(x) {
  if (inherits(x, "transport_weights")) {
    x[c("study", "weights", "density_ratio", "scores")] <- NULL
    return(x)
  }
  if (inherits(x, "transport_model") && !is.null(x$weighting$study)) {
    x$fingerprint <- source_fingerprint(x, x$weighting$study)
    x$call <- without_literal_tables(x$call)
  }
  x[c("influence", "held_out", "loss")] <- NULL
  for (name in intersect(c("models", "imputations", "horizons"), names(x))) {
    x[[name]] <- lapply(x[[name]], strip_rows)
  }
  x$weighting <- strip_rows(x$weighting)
  x
}
