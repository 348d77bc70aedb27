# Exponential tilting, as a factor on each source row: exp(eta * y) over its
# expectation given the covariates.

#' A stored analysis, ready to be rerun at any tilt
#' @param x A `transport_performance` with no imputations.
#' @param settings The checked arguments of `transport_tilt()`.
#' @return A list: the `unit` that is a moderate `eta`; the source's effective
#'   `size(eta)`; and `state(eta, shift)` for the model with `shift` added to
#'   its logit, if it is recalibrated. The first metric is the outcome's mean;
#'   with no anchor under label shift, the last is what the estimated prevalence
#'   brings to 0.
#' @noRd
new_tilter <- function(x, settings) {
  study <- stored_study(x$weighting)
  estimator <- c(
    intersect(x$cells$estimator, c("doubly_robust", "weighting")),
    if (x$predicts_target) "doubly_robust",
    "weighting"
  )[1L]
  if (settings$label) {
    x <- without_covariates(x)
    estimator <- "weighting"
  }
  weighting <- stored_weighting(x, settings$threads, subgroups = TRUE)
  metrics <- c(
    expand_metrics(list(metric_outcome_mean(x$outcome))),
    expand_metrics(
      settings$metrics$chosen,
      settings$metrics$threshold,
      names(weighting$subgroups)
    ),
    if (settings$label && is.null(settings$anchor)) {
      expand_metrics(list(metric_prediction_gap(study$rows$prediction)))
    }
  )
  plan <- restore_plan(x, weighting, metrics, estimator, settings$threads)
  plan$observes_target <- settings$label
  plan <- add_tilt_factors(plan, weighting, x, settings$label)
  list(
    unit = outcome_kind(x$outcome)$tilt(study$rows)$unit,
    step = if (is.null(x$outcome_learner)) 1e-4 else 0.1,
    size = function(eta) {
      rows <- weigh_rows(with_tilt(plan, eta))
      weights <- rows$weights(rows$seen)$transport$values
      cpp_effective_size(weighted_by(weights, rows$row_weights))
    },
    state = function(eta, shift = eta) {
      fit_nuisances(map_plans(plan, function(plan) {
        plan <- with_tilt(plan, eta)
        if (settings$recalibrate) {
          logit <- stats::qlogis(plan$study$rows$prediction)
          risk <- stats::plogis(logit + shift)
          plan$study <- with_columns(plan$study, prediction = risk)
        }
        plan
      }))
    }
  )
}

#' @param plan A plan.
#' @param weighting The weighting that it was made from.
#' @inheritParams new_tilter
#' @param label Flag: whether the shift is label shift.
#' @return The plan, in which each population has `tilt_by()`, as from
#'   `new_tilt_factor()`.
#' @noRd
add_tilt_factors <- function(plan, weighting, x, label) {
  add <- function(plan, weighting) {
    if (!is.null(plan$failure)) {
      return(plan)
    }
    terms <- varying_terms(x$outcome_model, plan$study$frame)
    design <- outcome_design(weighting, terms, x$outcome_learner, plan$threads)
    spares_own <- is_nested(plan$study) && !label && !x$weighting$size$alone
    c(plan, list(tilt_by = new_tilt_factor(plan, design, spares_own)))
  }
  plan$populations <- Map(add, plan$populations, weighting$subgroups)
  add(plan, weighting)
}

with_tilt <- function(plan, eta) {
  tilt <- plan$tilt_by
  plan$tilt <- if (eta != 0) function(...) tilt(eta, ...)
  plan
}

# Label shift is a tilt of the source as it stands.
without_covariates <- function(x) {
  x$outcome_model <- new_formula(1)
  x$weighting$adjust$encoding <- learn_encoding(
    x$outcome_model,
    x$weighting$study$frame
  )
  x$weighting$adjust$formula <- x$outcome_model
  x$weighting$method <- "logistic"
  x$weighting[c("trim", "withheld", "scores")] <- x$outcome_learner <- NULL
  x$by_settings[["balance_prediction"]] <- x$restored <- NULL
  x
}

#' @param plan A plan.
#' @param design The outcome model's design.
#' @param spares_own Flag: see `source_weights()`.
#' @return A function of `eta`, the row weights and the censoring factor, that
#'   gives the tilting factor.
#' @noRd
new_tilt_factor <- function(plan, design, spares_own) {
  study <- plan$study
  tilt <- outcome_kind(study$outcome)$tilt(study$rows)
  # The plan's own regression follows the tilt, and would displace this one.
  regress <- new_nuisances(study)$regress
  padded <- function(x) cpp_pad(x, length(x), study_height(study))
  function(eta, row_weights, seen) {
    regression <- function(y, kind) {
      fit <- \(x) {
        regress(design, y, kind, x, plan$outcome_learner, plan$threads)
      }
      fit_with_factor(fit, row_weights, seen)
    }
    expected <- tilt$expect(regression, eta)
    for (glm in expected$fit$fits) {
      check_converged(glm, "model of the tilt", "Use values of `eta` nearer 0.")
    }
    values <- exp(eta * tilt$y - expected$log_mean)
    pullback <- function() {
      through_fit <- expected$fit$pullback()
      in_link <- padded(-values * expected$log_slope)
      function(slope) through_fit(slope * in_link)
    }
    list(
      values = `dim<-`(padded(values), dim(row_weights)),
      pullback = pullback,
      spares_own = spares_own
    )
  }
}

tilted_values <- function(tilter, eta, shift = eta) {
  state <- tilter$state(eta, shift)
  stats::setNames(drop(pipeline_values(state)), state$plan$ids)
}

tilted_cells <- function(tilter, eta) {
  cells <- estimate_state(tilter$state(eta))$cells
  vec_slice(cells, which(cells$id != "(gap)"))
}

# A tilt toward outcomes that the source hardly has rests on a few rows.
thin_tilt_note <- function(tilter, etas) {
  ends <- range(etas)
  sizes <- vapply(ends, tilter$size, 0)
  if (min(sizes) < min(overlap_rules$least_ess, tilter$size(0) / 2)) {
    sprintf(
      "At eta = %.3g the source is worth only %s, which is unsafe.",
      ends[which.min(sizes)],
      rows_text(round(min(sizes)))
    )
  }
}
