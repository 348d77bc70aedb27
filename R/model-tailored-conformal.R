# Weighted conformal prediction intervals.

check_conformal <- function(model, type, tailored) {
  if (!outcome_kind(model$outcome)$intervals) {
    refuse("outcome", "A binary or censored outcome has no prediction interval:
                       the
                       predicted probability is its whole distribution.")
  }
  if (type != "response" || !check_flag(tailored)) {
    refuse("argument", c(
      "Prediction intervals are for the tailored fit, on the outcome's scale.",
      i = "For the unweighted model, fit it with {.code tailor = 0}."
    ))
  }
  stored_study(model$weighting)
  if (is.null(model$held_out)) {
    refuse("convergence", c(
      "This fit has no cross-validated residuals.",
      i = "Fit it again, with few enough terms to fit without a fifth of its
           rows."
    ))
  }
}

#' @param model A `transport_model`.
#' @param newdata A data frame, or `NULL` for the source.
#' @param level Number.
#' @return A matrix of `fit`, `lwr` and `upr`.
#' @noRd
prediction_interval <- function(model, newdata, level) {
  study <- model$weighting$study
  if (is.null(newdata)) {
    limits <- prediction_interval(model, given_source(study), level)
    return(apply(limits, 2L, spread_source, study))
  }
  fit <- predict(model, newdata)
  source <- study$rows$labelled
  spread <- function(mean) abs(mean)^family_spread(model$family$distribution)
  reach <- spread(fit) *
    conformal_reach(
      abs(study$rows$y[source] - model$held_out) /
        pmax(spread(model$held_out), 1e-300),
      (row_weights(study) * model$weighting$weights)[source],
      if (length(fit) > 0L) new_row_weights(model$weighting, newdata),
      level
    )
  if (any(is.infinite(reach))) {
    caution(
      "estimate",
      sprintf(
        "The interval is infinite in %s, where the source is too thin for %s.",
        rows_text(sum(is.infinite(reach))),
        paste0(100 * level, "% coverage")
      )
    )
  }
  positive <- model$family$distribution %in% c("poisson", "Gamma")
  cbind(
    fit,
    lwr = pmax(fit - reach, if (positive) 0 else -Inf),
    upr = fit + reach
  )
}

#' @param scores,weights Double, by source row.
#' @param own Double: the weight of each new row.
#' @param level Number.
#' @return The smallest score whose cumulative weight reaches `level` of the
#'   total with the new row's; `Inf` if none does.
#' @noRd
conformal_reach <- function(scores, weights, own, level) {
  sorted <- order(scores)
  needed <- level * (sum(weights) + own) * (1 - 1e-9)
  c(scores[sorted], Inf)[findInterval(needed, cumsum(weights[sorted])) + 1L]
}

#' @param weighting A `transport_weights`.
#' @param newdata A data frame.
#' @return The weight that a source row would get in each row's place.
#' @noRd
new_row_weights <- function(weighting, newdata) {
  study <- weighting$study
  adjust <- weighting$adjust
  own <- is_nested(study) && weighting$method != "given"
  trend <- weight_trend(
    encode(adjust$encoding, study$frame),
    pmax(weighting$weights - own, 0),
    row_weights(study) * study$rows$labelled,
    1L
  )
  adjust$prototypes <- column_prototypes(
    study,
    formula_columns(adjust$formula),
    TRUE
  )
  adjust$recodings <- study$recodings
  design <- new_rows_design(adjust, as_table(newdata, "newdata"))
  exp(glm_eta(trend, design)) + own
}
