#' ROC, precision-recall, calibration and decision curves in the target
#'
#' Draws a curve for the target, by the result's headline estimator, beside the
#' same curve in the source. Bands are pointwise intervals from influence
#' values, for the whole target whatever `by` was. They take cross-validated
#' predictions as fixed, so are too narrow for a model with little signal.
#'
#' * `"roc"`: sensitivity at each false positive rate. The band allows for the
#'   threshold being estimated. A doubly robust curve need not rise everywhere,
#'   so each point is raised to the highest before it; `raw` has the value
#'   before that.
#' * `"precision_recall"`: the PPV (precision) at each sensitivity (recall).
#' * `"calibration"`: the mean outcome at each prediction, from a natural spline
#'   with 4 knots (in the logit, for a binary outcome). By default it spans the
#'   middle 98% of the source's predictions. Its plot adds the mean outcome in
#'   each tenth of the target's predictions, and their spread in both
#'   populations.
#' * `"decision"`: net benefit at each risk threshold, for the model and for
#'   treating everyone.
#'
#' @param x The result of [transport_performance()] or [transport_mse()]; or a
#'   [transport_model()], which is then cross-validated with the defaults. A
#'   [transport_compare()] gives each model's curve in the target, and the
#'   [transport_accuracy()] of a measurement its ROC curve. For the methods, a
#'   curve.
#' @param type String: `"roc"`, `"precision_recall"`, `"calibration"` or
#'   `"decision"`. Only calibration suits a continuous outcome.
#' @param ... Must be empty.
#' @param at Up to 1,000 numbers, or `NULL` for a default grid: the false
#'   positive rates, recalls, predictions or thresholds.
#' @param level Number: the confidence level; by default that of `x`.
#' @param threads Whole number: the most threads to use.
#' @return An object of class `transport_curve`, with no row-level data.
#'   `plot()` gives a ggplot. `tidy()` and `as.data.frame()` give its points:
#'   `metric`, `estimator`, the position (`false_positive_rate`, `recall`,
#'   `prediction` or `threshold`), `estimate`, `std.error`, `conf.low`,
#'   `conf.high` and `raw`; and for a comparison, `model`.
#' @examples
#' set.seed(1)
#' draw <- function(n, mean_age) {
#'   age <- rnorm(n, mean_age, 10)
#'   data.frame(age, died = rbinom(n, 1, plogis(-7 + 0.1 * age)))
#' }
#' published <- glm(died ~ age, binomial, draw(500, 55))
#' result <- transport_mse(published, draw(1500, 55), draw(1500, 61))
#'
#' plot(transport_curve(result, "roc"))
#' plot(transport_curve(result, "calibration"))
#' tidy(transport_curve(result, "decision", at = c(0.1, 0.2)))
#' @export
#' @order 1
transport_curve <- function(
  x,
  type = "roc",
  ...,
  at = NULL,
  level = NULL,
  threads = 2L
) {
  check_dots(...)
  kind <- curve_kinds()[[check_choice(type, names(curve_kinds()))]]
  threads <- check_whole(threads, 1L, limits$threads)
  if (!missing(x) && inherits(x, "transport_comparison")) {
    return(compare_curves(lapply(
      open_result(x)$models,
      transport_curve,
      type,
      at = at,
      level = level,
      threads = threads
    )))
  }
  x <- curve_source(if (!missing(x)) x, type, threads)
  level <- check_level(level %||% x$level)
  at <- check_positions(at, outcome_kind(x$outcome)$range)

  headline <- x$cells$estimator[1L]
  if (!isTRUE(x$predicts_target) && estimator_models[[headline]] != "none") {
    headline <- "weighting"
  }
  if (type == "calibration" && headline == "model_based") {
    refuse("argument", "The model-based estimator assumes perfect calibration.")
  }
  trace <- function(x) {
    study <- stored_study(x$weighting)
    points <- kind$points(evaluation_cases(study), at)
    # Every imputation takes the first one's positions.
    at <<- points$at
    metrics <- expand_metrics(population_points(points, kind), at)
    estimate_state(restore_analysis(x, metrics, headline, threads))$cells
  }
  cells <- pool_cells(with_progress(imputations(x), trace, "Tracing"))$cells
  notes <- reason_notes(cells, cells$undefined, "%s is not available: %s.")
  caution_each("estimate", notes)
  new_result(
    list(
      type = type,
      level = level,
      outcome = x$outcome,
      alone = x$weighting$size$alone,
      points = curve_table(cells, kind, level),
      details = if (!is.null(kind$details)) {
        kind$details(x, headline, level, threads)
      },
      notes = c(weighting_notes(x$weighting), notes, band_notes(cells))
    ),
    "transport_curve"
  )
}

curve_kinds <- function() {
  list(
    roc = list(
      title = "ROC curve",
      points = roc_points,
      position = "false_positive_rate",
      rising = TRUE
    ),
    precision_recall = list(
      title = "Precision-recall curve",
      points = precision_points,
      position = "recall"
    ),
    calibration = list(
      title = "Calibration curve",
      points = calibration_points,
      position = "prediction",
      details = calibration_details
    ),
    decision = list(
      title = "Decision curve",
      points = decision_points,
      position = "threshold"
    )
  )
}

# A curve's metrics are made for one population's rows, and labels are another.
population_points <- function(points, kind) {
  metrics_of <- remember_last(function(cases) {
    kind$points(cases, points$at)$metrics
  })
  lapply(seq_along(points$metrics), function(k) {
    metric <- points$metrics[[k]]
    metric$prepare <- function(cases) {
      metrics_of(cases[names(cases) != "threshold"])[[k]]$prepare(cases)
    }
    metric
  })
}

curve_source <- function(x, type, threads) {
  if (inherits(x, "transport_performance") && isTRUE(x[["marker"]])) {
    check_choice(type, "roc")
    return(open_result(x))
  }
  x <- as_performance(x, threads)
  check_single_outcome(x$outcome, "A curve")
  if (!type %in% outcome_kind(x$outcome)$curves) {
    refuse("outcome", c(
      "This curve needs a binary outcome.",
      i = "Use {.code type = \"calibration\"}."
    ))
  }
  x
}

check_positions <- function(at, range) {
  if (!is.null(at)) {
    sort(check_thresholds(at, identical(range, c(0, 1)), limits$points, "at"))
  }
}

curve_table <- function(cells, kind, level) {
  table <- cbind(
    cells[c("metric", "estimator", "threshold")],
    cell_estimates(cells, level),
    cells["raw"]
  )
  names(table)[3L] <- kind$position
  if (isTRUE(kind$rising)) {
    rise <- function(x) replace(x, !is.na(x), cummax(x[!is.na(x)]))
    for (name in c("estimate", "conf.low", "conf.high")) {
      table[[name]] <- stats::ave(table[[name]], table$estimator, FUN = rise)
    }
  }
  table
}

band_notes <- function(cells) {
  reasons <- unique(stats::na.omit(cells$withheld[!is.na(cells$raw)]))
  sprintf("Some points have no band: %s.", reasons)
}

# Each model's headline curve, as one.
compare_curves <- function(curves) {
  own <- function(curve, name) {
    points <- curve$points
    cbind(model = name, points[points$estimator == points$estimator[1L], ])
  }
  curve <- curves[[1L]]
  curve$points <- bind_rows(Map(own, curves, names(curves)))
  curve$details <- NULL
  curve$notes <- distinct(unlist(field_of(curves, "notes")))
  curve
}
