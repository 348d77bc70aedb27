# Refitting a tailored model without a fold, or in a bootstrap replicate.

#' @param model A `transport_model`.
#' @param threads Integer.
#' @return A trainer that does as the model specified.
#' @noRd
tailored_trainer <- function(model, threads) {
  weighting <- restore_weighting(model$weighting, threads)
  study <- weighting$study
  design <- encode(model$encoding, study$frame)
  # Tuning keeps the horizon of the fit, whichever one is judged.
  family <- model$family
  family$horizon <- if (learner_kind(model$learner)$censored) {
    model$outcome$horizon
  }
  new_trainer(
    model,
    new_task(study, design, study$rows$y, family, threads),
    model_tailor(model),
    weight_refitter(weighting, weighting$result$weights),
    function(frame) new_rows_design(model, frame)
  )
}

#' Refit the weights, tune and fit
#' @param model A list with the `learner`, and the `family` to predict with.
#' @param task A task.
#' @param tailor From `check_tailor()`.
#' @param refit From `weight_refitter()`.
#' @param design A function of a frame.
#' @return A trainer; see `held_out_predictions()`.
#' @noRd
new_trainer <- function(model, task, tailor, refit, design) {
  learner <- model$learner
  amount <- row_weights(task$study)
  powers <- power_chooser(learner, task, refit(cbind(amount)), amount, tailor)
  list(
    rows = length(amount),
    learner = learner,
    family = model$family,
    fit = function(multipliers) {
      row_weights <- amount * multipliers
      # To the power 0 any weights will do, unless they judge the tuning.
      unused <- identical(tailor, 0) && !needs_tuning(learner)
      weights <- if (unused) row_weights else refit(row_weights)
      tune_and_fit(learner, task, weights, row_weights, powers(multipliers))
    },
    design = design
  )
}

#' @param weighting A list with a `weighter`.
#' @param whole Double, by row: the whole sample's weights. They serve where a
#'   fold takes a rare level's only source rows, so that exact balance is
#'   impossible; they use no outcome.
#' @return A function from a matrix of row weights to one of weights. Candidates
#'   that ask for the same folds in turn share its work.
#' @noRd
weight_refitter <- function(weighting, whole) {
  weighter <- weighting$weighter
  force(whole)
  remember_last(function(row_weights) {
    weights <- weighter(row_weights)$weights
    if (anyNA(weights)) {
      weights[, is.na(colSums(weights))] <- whole
    }
    weights
  })
}
