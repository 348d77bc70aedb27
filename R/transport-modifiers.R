#' Find the covariates that modify a model's error
#'
#' A covariate is a *prediction error modifier* if the model's expected loss in
#' the source changes with it. Where a modifier is distributed differently in
#' the target, the source's error misleads. This tests each covariate, and
#' splits the gap between the target's and the source's error among them.
#'
#' A category enters as indicators, and a number as a natural spline with up to
#' three degrees of freedom.
#'
#' **The test** is a score test that the mean loss does not vary with that
#' covariate, taken alone. It allows for unequal variances, sampling weights and
#' clusters. Losses are skewed, and a small group that happens to have no large
#' one would look too certain, so the statistic is the smaller of those with
#' each group's own variance and with the pooled one. `p.holm` adjusts for the
#' number of covariates.
#'
#' **The gap** is split by one linear regression of the loss on all the
#' covariates. A covariate's contribution is its coefficients times the shift in
#' its columns from source to target, so one that is only correlated with a
#' modifier tests positive but contributes little. What interactions and
#' curvature add is the remainder. Neither part is causal.
#'
#' @param x A result of [transport_performance()] or [transport_mse()], or a
#'   [transport_model()], which is cross-validated first. The covariates are the
#'   columns of its `adjust`.
#' @param metric `"mse"`, `"brier"`, `"mae"`, `"log_loss"` or a [metric_loss()].
#' @param ... Must be empty.
#' @param level Number or `NULL`: the confidence level; by default that of `x`.
#' @inheritParams transport_weights
#' @return An object of class `transport_modifiers`. `tidy()` and
#'   `as.data.frame()` give a row for each covariate, with its test
#'   (`statistic`, `df`, `p.value`, `p.holm`) and its contribution (`estimate`,
#'   `std.error`, `conf.low`, `conf.high`), and rows for the `(remainder)` and
#'   the whole `(gap)`.
#'
#'   `plot(x, covariate = NULL)` draws the outcome, the two populations, the
#'   weights and the mean loss along one covariate; by default the one that
#'   contributes most. `plot(x, "gap")` draws the contributions.
#' @inherit transport_model references
#' @examples
#' set.seed(1)
#' draw <- function(n, shift) {
#'   data.frame(age = rnorm(n, 55 + 6 * shift, 10), bmi = rnorm(n, 27, 4))
#' }
#' cohort <- draw(1000, 0)
#' cohort$y <- rnorm(1000, cohort$bmi / 4, exp((cohort$age - 55) / 30))
#'
#' fit <- transport_model(y ~ age + bmi, cohort, draw(1000, 1))
#' modifiers <- transport_modifiers(fit)
#' modifiers
#' plot(modifiers)
#' @export
transport_modifiers <- function(
  x,
  metric = "mse",
  ...,
  level = NULL,
  threads = 2L
) {
  check_dots(...)
  threads <- check_whole(threads, 1L, limits$threads)
  metrics <- check_metrics(metric)
  if (length(metrics) != 1L || is.null(metrics[[1L]]$loss)) {
    refuse_argument("metric", "one loss, such as \"mse\" or \"log_loss\"")
  }
  x <- as_performance(if (!missing(x)) x, threads)
  level <- check_level(level %||% x$level)
  metrics <- expand_metrics(settle_metrics(metrics, x$outcome, NULL))
  headline <- c(setdiff(x$cells$estimator, "naive"), "doubly_robust")[1L]
  state <- restore_analysis(x, metrics, headline, threads)
  sample <- state$plan$sample
  loss <- source_loss(metrics[[1L]], sample)
  bases <- modifier_bases(sample, formula_columns(x$weighting$adjust$formula))
  gap <- split_gap(state, loss, bases, threads)
  new_result(
    list(
      label = metrics[[1L]]$label,
      level = level,
      errors = gap$errors,
      table = modifier_table(bases, loss, gap$cells, sample, level),
      notes = gap$notes,
      loss = loss[sample$rows$in_source],
      weighting = x$weighting
    ),
    "transport_modifiers"
  )
}

source_loss <- function(metric, sample) {
  rows <- sample$rows
  source <- rows$in_source
  loss <- metric$loss(rows$y[source], rows$prediction[source])
  if (!all(is.finite(loss))) {
    refuse("prediction", "The loss is infinite or undefined in
                          {rows_text(sum(!is.finite(loss)))} of the source.")
  }
  replace(rows$y, source, loss)
}

#' @param sample A sample.
#' @param columns Character: the covariates.
#' @return A named list of matrices, rows by basis columns.
#' @noRd
modifier_bases <- function(sample, columns) {
  if (length(columns) == 0L) {
    refuse("argument", "There is no covariate in {.arg adjust} to examine.")
  }
  source <- sample$rows$in_source
  lapply(sample$frame[columns], function(x) {
    if (is_category(x) || length(unique(x[source])) <= 2L) {
      levels <- unique(x[source])
      return(1 * outer(match(x, levels, 0L), seq_along(levels)[-1L], `==`))
    }
    x <- as.double(x)
    x <- (x - mean(x[source])) / stats::sd(x[source])
    knots <- if (is_continuous(x, source)) spline_knots(sum(source), 1L, 1L)
    if (length(knots) > 4L) {
      knots <- c(0.05, 0.35, 0.65, 0.95)
    }
    cbind(x, if (!is.null(knots)) spline_bends(x, source, knots))
  })
}

modifier_table <- function(bases, loss, cells, sample, level) {
  tests <- do.call(rbind, lapply(bases, modifier_test, loss, sample))
  tests$p.holm <- stats::p.adjust(tests$p.value, "holm")
  table <- cbind(
    covariate = c(names(bases), "(remainder)", "(gap)"),
    tests[c(seq_along(bases), NA, NA), ],
    cell_estimates(cells, level)
  )
  largest <- order(-abs(table$estimate[seq_along(bases)]))
  slice_frame(table, c(largest, length(bases) + 1:2))
}
