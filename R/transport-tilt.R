#' Ask what happens if outcomes differ beyond the covariates
#'
#' Every other estimate assumes that people with the same covariates have the
#' same outcomes in both populations, which only sites or labels can check; see
#' [transport_data()]. This gives each metric over a range of departures from
#' that, at the departure that matches a known prevalence or mean, and at the
#' point where a requirement fails.
#'
#' @section Outcome shift:
#' Given the covariates, the target's outcome has the source's distribution
#' times \eqn{\exp(\eta y)}, rescaled. For a binary outcome \eqn{\exp(\eta)} is
#' the odds ratio, target to source. For a normal one the mean moves by
#' \eqn{\eta} times the variance. In a nested design, only the rows outside the
#' source shift.
#'
#' At \eqn{\eta = 0} the estimate is that of `x`. Elsewhere it needs the outcome
#' model to be right, whatever the estimator: it is not doubly robust. The shift
#' is taken to be the same for everyone, which matching a prevalence cannot
#' confirm.
#'
#' @section Label shift:
#' With `assumption = "label"`, cases look alike in both populations, and so do
#' non-cases; only their shares differ, by an odds ratio of \eqn{\exp(\eta)}.
#' This replaces the usual assumption, so the covariates' weights are not used,
#' and \eqn{\eta = 0} is the source itself. The AUC, sensitivity and specificity
#' do not change. Without `prevalence`, it is estimated as the one that explains
#' the target's mean prediction.
#'
#' `recalibrate = TRUE` judges the model with \eqn{\eta} added to its logit,
#' which carries a model that is calibrated in the source to the target's
#' prevalence.
#'
#' @inheritParams transport_modifiers
#' @param x A result of [transport_performance()] or [transport_mse()], or a
#'   [transport_model()], which is cross-validated first.
#' @param eta Up to 50 numbers, or `NULL`. The default spans -1 to 1 for a
#'   binary outcome, and otherwise half a residual standard deviation either
#'   way; wider if the anchor needs it. 0 is always included.
#' @param prevalence,mean Number or `NULL`: the anchor, which is the target's
#'   known prevalence (its risk by the horizon, if censored), or the mean of an
#'   outcome that is not binary.
#' @param anchor_se Number: the anchor's standard error, if it comes from an
#'   independent sample.
#' @param requirement A one-sided formula or `NULL`: comparisons of metrics with
#'   numbers, joined by `&`, such as `~ auc >= 0.7 & brier < 0.15`. Names are
#'   those of `coef(x)`. The tipping point is where the estimate, not its
#'   interval, first fails.
#' @param assumption String: `"outcome"` or `"label"`.
#' @param recalibrate Flag; see Label shift.
#' @param metrics As in [transport_performance()], or `NULL` for those of `x`. A
#'   [metric_loss()] is not stored in `x`, and must be given again.
#' @return An object of class `transport_tilt`. `tidy()` and `as.data.frame()`
#'   give a row for each `eta` and metric, the target's `prevalence` or `mean`
#'   among them; rows at the anchor are marked `anchored`, and include `eta`
#'   itself. `coef()` gives the anchored estimates, and `plot()` draws every
#'   metric. `$tipping` is a data frame of the nearest `eta` on each side at
#'   which each requirement fails, with the `outcome` (prevalence or mean)
#'   there; `NA` if it holds throughout.
#'
#'   Intervals come from influence values. At the anchor they allow for the
#'   estimated `eta`. They take cross-validated predictions as fixed.
#' @examples
#' set.seed(1)
#' cohort <- data.frame(age = rnorm(1500, 55, 10))
#' risk <- function(newdata) plogis(-7 + 0.09 * newdata$age)
#' cohort$died <- rbinom(1500, 1, risk(cohort))
#' clinic <- data.frame(age = rnorm(1500, 60, 10))
#' result <- transport_performance(risk, cohort, clinic, c("brier", "oe_ratio"),
#'   adjust = ~age, outcome = "died"
#' )
#'
#' tilt <- transport_tilt(result,
#'   prevalence = 0.25, requirement = ~ brier < 0.18
#' )
#' tilt
#' plot(tilt)
#' @export
transport_tilt <- function(
  x,
  eta = NULL,
  prevalence = NULL,
  ...,
  mean = NULL,
  anchor_se = 0,
  requirement = NULL,
  assumption = "outcome",
  recalibrate = FALSE,
  metrics = NULL,
  level = NULL,
  threads = 2L
) {
  check_dots(...)
  threads <- check_whole(threads, 1L, limits$threads)
  x <- as_performance(if (!missing(x)) x, threads)
  check_single_outcome(x$outcome, "A tilt")
  settings <- list(
    eta = if (!is.null(eta)) {
      zapsmall(check_thresholds(eta, FALSE, name = "eta"), 14L)
    },
    anchor = check_anchor(prevalence, mean, x$outcome),
    anchor_se = check_anchor_error(anchor_se, prevalence, mean),
    label = check_choice(assumption, c("outcome", "label")) == "label",
    recalibrate = check_flag(recalibrate),
    metrics = stored_metrics(metrics, x),
    level = check_level(level %||% x$level),
    threads = threads
  )
  check_assumption(settings, x)
  clauses <- requirement_clauses(check_one_sided(requirement))
  tilters <- with_progress(
    imputations(x),
    \(x) new_tilter(x, settings),
    "Weighting"
  )
  new_tilt(x, tilters, clauses, settings)
}

check_anchor <- function(prevalence, mean, outcome) {
  given <- names(Filter(length, list(prevalence = prevalence, mean = mean)))
  if (any(given != outcome_kind(outcome)$words$anchor)) {
    refuse("argument", "Anchor a binary outcome with {.arg prevalence}, and any
                        other with {.arg mean}.")
  }
  if (!is.null(prevalence)) {
    check_level(prevalence, example = 0.02)
  } else if (!is.null(mean)) {
    check_number(mean, -Inf, Inf)
  }
}

check_anchor_error <- function(anchor_se, prevalence, mean) {
  check_number(anchor_se, 0, if (is.null(prevalence)) Inf else 0.5)
  if (anchor_se > 0 && is.null(c(prevalence, mean))) {
    refuse("argument", "{.arg anchor_se} needs a {.arg prevalence} or
                        {.arg mean}.")
  }
  anchor_se
}

check_assumption <- function(settings, x) {
  if (settings$recalibrate && !settings$label) {
    refuse("argument", "{.arg recalibrate} needs
                        {.code assumption = \"label\"}.")
  }
  if (settings$label && !outcome_kind(x$outcome)$events) {
    refuse("outcome", "Label shift needs a binary outcome.")
  }
  if (settings$label && is.null(settings$anchor) && !x$predicts_target) {
    refuse("argument", "The target has no predictions to estimate its prevalence
                        from. Give {.arg prevalence}.")
  }
}

#' @param x From `as_performance()`.
#' @param tilters A list from `new_tilter()`, one an imputation.
#' @param clauses From `requirement_clauses()`.
#' @param settings The checked arguments.
#' @noRd
new_tilt <- function(x, tilters, clauses, settings) {
  pooled <- function(compute) pool_cells(lapply(tilters, compute))$cells
  anchored <- if (settings$label || !is.null(settings$anchor)) {
    cbind(
      pooled(function(tilter) anchored_cells(tilter, settings)),
      anchored = TRUE
    )
  }
  shift <- anchored$raw[anchored$id == "eta"]
  reach <- max(tilters[[1L]]$unit, 1.2 * abs(shift %||% 0))
  etas <- sort(union(0, settings$eta %||% pretty(c(-reach, reach), 8L)))
  along <- with_progress(etas, label = "Tilting", function(eta) {
    cells <- pooled(function(tilter) tilted_cells(tilter, eta))
    cbind(cells, anchored = FALSE, eta = eta)
  })
  cells <- do.call(
    rbind,
    c(along, list(if (length(shift) > 0L) cbind(anchored, eta = shift)))
  )
  estimates <- function(eta) average(lapply(tilters, tilted_values, eta))
  notes <- c(
    reason_notes(cells, cells$undefined, "%s is not always available: %s."),
    reason_notes(
      cells,
      cells$withheld,
      "No interval is given for some of %s: %s."
    ),
    thin_tilt_note(tilters[[1L]], c(etas, shift))
  )
  caution_each("estimate", notes)
  new_result(
    c(
      settings[c("anchor", "label", "recalibrate", "level")],
      list(
        of = x$cells$raw,
        outcome = x$outcome,
        cells = cells,
        tipping = tipping_points(clauses, do.call(rbind, along), estimates),
        notes = c(
          if (!settings$label) weighting_notes(x$weighting),
          notes,
          if (!is.null(x$labels)) {
            "A tilt starts from the source, and uses no label."
          }
        )
      )
    ),
    "transport_tilt"
  )
}
