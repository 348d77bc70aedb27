#' Find the covariates that modify a model's error
#'
#' A covariate is a *prediction error modifier* if the model's expected loss in
#' the source changes with it. Where a modifier is distributed differently in
#' the target, the source's error misleads. This tests each covariate, and
#' splits the gap between the target's and the source's error among them.
#'
#' Any other metric, such as the AUC, is examined through what each row adds to
#' it: the metric's value plus the row's influence. That is the row's "loss"
#' below. A covariate modifies the metric if shifting it would change the
#' metric.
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
#' @param metric One metric, as in [transport_performance()]. The default is the
#'   first of `"mse"`, `"brier"`, `"mae"` and `"log_loss"` that `x` has, or else
#'   `"mse"`.
#' @param ... Must be empty.
#' @param level Number or `NULL`: the confidence level; by default that of `x`.
#' @inheritParams transport_weights
#' @return An object of class `transport_modifiers`. `tidy()` and
#'   `as.data.frame()` give a row for each covariate, with its test
#'   (`statistic`, `df`, `p.value`, `p.holm`) and its contribution (`estimate`,
#'   `std.error`, `conf.low`, `conf.high`), and rows for the `(remainder)` and
#'   the whole `(gap)`.
#'
#'   `plot(x, covariate = "age")` draws the outcome, the two populations, the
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
  metric = NULL,
  ...,
  level = NULL,
  threads = 2L
) {
  check_dots(...)
  threads <- check_whole(threads, 1L, limits$threads)
  x <- as_performance(if (!missing(x)) x, threads)
  check_single_outcome(x$outcome, "The search for modifiers")
  losses <- intersect(x$cells$metric, c("mse", "brier", "mae", "log_loss"))
  stored <- stored_metrics(metric %||% c(losses, "mse")[1L], x, timed = TRUE)
  metrics <- expand_metrics(stored$chosen, stored$threshold)
  if (length(metrics) != 1L) {
    refuse_argument("metric", "one metric, at one threshold if it needs any")
  }
  level <- check_level(level %||% x$level)
  parts <- with_progress(
    imputations(x),
    \(x) examine_loss(x, metrics, threads),
    "Examining"
  )
  first <- parts[[1L]]
  first$errors[c("target", "source")] <- lapply(
    c("target", "source"),
    function(name) average(lapply(parts, function(x) x$errors[[name]]))
  )
  table <- modifier_table(
    first$covariates,
    pool_tests(field_of(parts, "tests")),
    cell_estimates(pool_cells(field_of(parts, "cells"))$cells, level)
  )
  new_result(
    c(
      first[c("errors", "loss")],
      list(
        label = threshold_labels(metrics[[1L]]),
        level = level,
        table = table,
        notes = unique(unlist(field_of(parts, "notes"))),
        weighting = x$weighting
      )
    ),
    "transport_modifiers"
  )
}

#' @param x A `transport_performance` with no imputations.
#' @param metrics From `expand_metrics()`: one metric.
#' @param threads Integer.
#' @return What `split_gap()` gives, with the `covariates`, their `tests`, and
#'   the source's `loss`.
#' @noRd
examine_loss <- function(x, metrics, threads) {
  chosen <- without(x$cells$estimator, "naive")[1L]
  modelled <- !metrics[[1L]]$timed &&
    (x$predicts_target || !metrics[[1L]]$by_prediction)
  headline <- if (modelled && !is.na(chosen)) chosen else "weighting"
  state <- restore_analysis(x, metrics, headline, threads)
  study <- state$plan$study
  loss <- source_values(state)
  bases <- modifier_bases(study, formula_columns(x$weighting$adjust$formula))
  c(
    split_gap(state, loss, bases, threads),
    list(
      covariates = names(bases),
      tests = do.call(rbind, lapply(bases, modifier_test, loss, study)),
      loss = loss[study$rows$labelled]
    )
  )
}

# What each source row adds to the naive estimate. For a loss, that is its loss.
source_values <- function(state) {
  naive <- vec_slice(describe_cells(state), 2L)
  if (is.na(naive$raw)) {
    refuse("prediction", "{naive$label} is not available: {naive$undefined}.")
  }
  study <- state$plan$study
  share <- population_shares(study, 1)$source
  influence <- as.matrix(form_columns(pipeline_influence(state, identity), 2L))
  replace(naive$raw + drop(influence) / share, share == 0, 0)
}

modifier_table <- function(covariates, tests, estimates) {
  tests$p.holm <- stats::p.adjust(tests$p.value, "holm")
  own <- seq_along(covariates)
  table <- cbind(
    covariate = c(covariates, "(remainder)", "(gap)"),
    tests[c(own, NA, NA), ],
    estimates
  )
  vec_slice(
    new_frame(table),
    c(order(-abs(table$estimate[own])), length(own) + 1:2)
  )
}
