#' Methods for performance estimates
#'
#' @param x,object The result of [transport_performance()] or [transport_mse()].
#' @param ... Must be empty.
#' @param level,conf.level Number: the confidence level; by default the one in
#'   the original call.
#' @param conf.int Flag: whether to give intervals.
#' @param parm Names or positions of metrics; all by default.
#' @return
#' * `tidy()`, `as.data.frame()`: a data frame with a row for each metric and
#'   estimator, and columns `metric`, `estimator`, `estimate`, `std.error`,
#'   `conf.low` and `conf.high`.
#' * `coef()`, `vcov()`, `confint()`: the headline (first) estimator's
#'   estimates, covariance and intervals, named by metric.
#' * `summary()`: prints also the degrees of freedom, and each estimate before
#'   it was kept within its range.
#' * `augment()`: the source rows that judged the model, with `.weight`, the
#'   `.prediction` that was judged (out of fold, if cross-validated), and each
#'   row's influence on the headline estimates, as `.influence_<metric>`.
#' * `weights()`, `nobs()`, `glance()`: as in [transport_weights-methods].
#' * `plot()`: a ggplot of the estimates and their intervals.
#' @examples
#' set.seed(1)
#' source <- data.frame(x = rnorm(400))
#' source$y <- source$x + rnorm(400, sd = exp(source$x / 3))
#' fit <- transport_model(y ~ x, source, data.frame(x = rnorm(400, 0.4)))
#'
#' result <- transport_performance(fit)
#' tidy(result)
#' confint(result, "mse", level = 0.9)
#' plot(result)
#' @name transport_performance-methods
NULL

# nolint start: object_name_linter. These names are broom's and base R's.

#' @rdname transport_performance-methods
#' @export
tidy.transport_performance <- function(
  x,
  conf.int = TRUE,
  conf.level = x$level,
  ...
) {
  check_dots(...)
  cells <- check_format(x)$cells
  ranges <- Map(c, cells$lowest, cells$highest)
  limits <- mapply(
    t_interval,
    cells$raw,
    cells$std_error,
    cells$df,
    check_level(conf.level),
    ranges
  )
  table <- new_frame(list(
    metric = cells$metric,
    estimator = cells$estimator,
    estimate = mapply(project, cells$raw, ranges),
    std.error = cells$std_error,
    conf.low = limits[1L, ],
    conf.high = limits[2L, ]
  ))
  if (check_flag(conf.int)) table else table[1:4]
}

#' @export
as.data.frame.transport_performance <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...
) {
  tidy(x)
}

# nolint end

is_headline <- function(x) x$cells$estimator == x$cells$estimator[1L]

#' @rdname transport_performance-methods
#' @export
coef.transport_performance <- function(object, ...) {
  check_dots(...)
  table <- tidy(object)[is_headline(object), ]
  stats::setNames(table$estimate, table$metric)
}

#' @rdname transport_performance-methods
#' @export
vcov.transport_performance <- function(object, ...) {
  metrics <- names(coef(object, ...))
  vcov <- object$vcov[is_headline(object), is_headline(object), drop = FALSE]
  dimnames(vcov) <- list(metrics, metrics)
  vcov
}

#' @rdname transport_performance-methods
#' @export
confint.transport_performance <- function(
  object,
  parm = NULL,
  level = object$level,
  ...
) {
  check_dots(...)
  table <- tidy(object, conf.level = check_level(level))[is_headline(object), ]
  interval_matrix(table, table$metric, parm, level)
}

#' @rdname transport_performance-methods
#' @export
summary.transport_performance <- function(object, ...) {
  check_dots(...)
  estimates <- cbind(tidy(object), object$cells[c("df", "raw")])
  structure(
    list(result = object, estimates = estimates),
    class = "summary.transport_performance"
  )
}

#' @rdname transport_performance-methods
#' @export
augment.transport_performance <- function(x, ...) {
  check_dots(...)
  table <- weighted_source(check_format(x)$weighting)
  rows <- seq_len(nrow(table))
  table$.prediction <- x$weighting$sample$rows$prediction[rows]
  if (!is.null(x$influence)) {
    table[paste0(".influence_", names(coef(x)))] <- as.data.frame(x$influence[
      rows,
    ])
  }
  table
}

#' @rdname transport_performance-methods
#' @export
weights.transport_performance <- function(object, ...) {
  weights(check_format(object)$weighting, ...)
}

#' @rdname transport_performance-methods
#' @export
nobs.transport_performance <- function(object, ...) {
  nobs(check_format(object)$weighting)
}

#' @rdname transport_performance-methods
#' @export
glance.transport_performance <- function(x, ...) {
  glance(check_format(x)$weighting, ...)
}
