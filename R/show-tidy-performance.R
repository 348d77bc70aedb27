#' Methods for performance estimates
#'
#' @param x,object The result of [transport_performance()], [transport_mse()]
#'   or [transport_accuracy()].
#' @param ... Must be empty.
#' @param level,conf.level Number: the confidence level; by default the one in
#'   the original call.
#' @param conf.int Flag: whether to give intervals.
#' @param difference Flag: add rows with estimator `"difference"`, the headline
#'   estimate less the naive one. Its interval allows for their sharing rows.
#' @param gaps `TRUE`, or the name of a subgroup: give each subgroup's estimate
#'   less that of the first, or of the one named. A gap's interval is built from
#'   the two subgroups' own, and is not adjusted for the number of gaps.
#' @param parm Names or positions of metrics; all by default.
#' @return
#' * `tidy()`, `as.data.frame()`: a data frame with a row for each metric and
#'   estimator, and columns `metric`, `estimator`, `estimate`, `std.error`,
#'   `conf.low` and `conf.high`; and any `horizon`, `threshold`, `rule` and
#'   `subgroup`. A source with sites adds `pred.low` and `pred.high`; see
#'   [transport_sites()].
#' * `coef()`, `vcov()`, `confint()`: the headline (first) estimator's
#'   estimates, covariance and intervals, named by metric: with several
#'   thresholds or subgroups, as in `"ppv@0.1[male]"`; with several horizons, as
#'   in `"auc@t5"`.
#' * `summary()`: prints also the differences from the source, the degrees of
#'   freedom, and each estimate before it was kept within its range.
#' * `augment()`: the source rows that judged the model, with `.weight`, the
#'   `.prediction` that was judged (out of fold, if cross-validated; one for
#'   each class, if there are several), and each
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
  ...,
  difference = FALSE,
  gaps = FALSE
) {
  check_dots(...)
  cells <- open_result(x)$cells
  if (check_flag(difference)) {
    if (is.null(x$differences)) {
      refuse("argument", "A difference needs {.val naive} after another
                          {.arg estimator}.")
    }
    cells <- with_differences(x)
  }
  table <- cell_table(
    cells,
    result_estimates(x, cells, check_level(conf.level))
  )
  if (!isFALSE(gaps)) {
    table <- gap_table(open_result(x), gaps, difference, conf.level)
  }
  if (!check_flag(conf.int)) {
    table[c("conf.low", "conf.high", "pred.low", "pred.high")] <- NULL
  }
  new_frame(table)
}

#' @param cells Cells.
#' @param estimates As from `cell_estimates()`.
#' @return A list of the columns of `tidy()`.
#' @noRd
cell_table <- function(cells, estimates) {
  labels <- c(
    "metric",
    "estimator",
    among("horizon", names(cells)),
    if (!all(is.na(cells$threshold))) "threshold",
    if (!all(is.na(cells$rule))) "rule",
    if (!all(is.na(cells$subgroup))) "subgroup"
  )
  c(.subset(cells, labels), estimates)
}

gap_table <- function(x, gaps, difference, level) {
  names <- subgroup_names(x)
  if (length(names) < 2L || difference) {
    refuse("argument", "{.arg gaps} needs two or more subgroups, from {.arg by},
                        and cannot go with {.arg difference}.")
  }
  reference <- if (isTRUE(gaps)) names[1L] else check_choice(gaps, names)
  gaps <- subgroup_gaps(x, reference, level)
  cell_table(gaps$cells, gaps$table)
}

with_differences <- function(x) {
  cells <- rbind(x$cells, x$differences)
  vec_slice(cells, order(match(cells$id, cells$id)))
}

# nolint end

#' @rdname transport_performance-methods
#' @export
coef.transport_performance <- function(object, ...) {
  check_dots(...)
  cells <- open_result(object)$cells
  stats::setNames(shown_estimates(cells), cells$id)[is_headline(object)]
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
  interval_matrix(table, names(coef(object)), parm, level)
}

#' @rdname transport_performance-methods
#' @export
summary.transport_performance <- function(object, ...) {
  check_dots(...)
  table <- tidy(object, difference = !is.null(object$differences))
  estimates <- cbind(table, with_differences(object)[c("df", "raw")])
  structure(
    list(result = object, estimates = estimates),
    class = "summary.transport_performance"
  )
}

#' @rdname transport_performance-methods
#' @export
augment.transport_performance <- function(x, ...) {
  x <- open_result(x)
  check_dots(...)
  table <- weighted_source(x$weighting)
  rows <- seq_len(nrow(table))
  judged <- x$weighting$study$rows
  if (is.null(judged$chances)) {
    table$.prediction <- judged$prediction[rows]
  } else {
    table[paste0(
      ".prediction_",
      colnames(judged$chances)
    )] <- matrix_columns(judged$chances[rows, ])
  }
  if (!is.null(x$influence)) {
    table[paste0(".influence_", names(coef(x)))] <- matrix_columns(as.matrix(
      x$influence
    )[rows, , drop = FALSE])
  }
  table
}

#' @rdname transport_performance-methods
#' @export
weights.transport_performance <- function(object, ...) {
  weights(open_result(object)$weighting, ...)
}

#' @rdname transport_performance-methods
#' @export
nobs.transport_performance <- function(object, ...) {
  nobs(open_result(object)$weighting)
}

#' @rdname transport_performance-methods
#' @export
glance.transport_performance <- function(x, ...) {
  glance(open_result(x)$weighting, ...)
}
