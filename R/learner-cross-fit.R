# Nuisance models by learners. Each row is predicted by a fit that did not see
# it, so that the doubly robust estimator can take the fit as given.

#' @param learner A learner.
#' @return What `cross_fit()` needs to give the same result again.
#' @noRd
nuisance_learner <- function(learner) {
  list(learner = check_learner(learner), folds = 5L, seed = draw_seed())
}

#' @param spec A list of `learner`, `folds` and `seed`.
#' @param task A task.
#' @param weights Double, by row.
#' @return Double, by row: the predicted mean.
#' @noRd
cross_fit <- function(spec, task, weights) {
  with_own_seed(spec$seed, predict_across_folds(spec, task, weights))
}

predict_across_folds <- function(spec, task, weights) {
  learner <- spec$learner
  rows <- task$study$rows
  fold <- assign_folds(task$study, spec$folds)
  # A row that counts many people has its share of them in every fold.
  crowd <- rows$count >= max(fold) & is.na(rows$cluster)
  held_out <- function(k) {
    kept <- weights * ifelse(crowd, 1 - 1 / max(fold), fold != k)
    fit <- fit_nuisance_learner(learner, task, kept)
    predict_learner(learner, fit, task$design, task$family, which(fold == k))
  }
  by_fold <- map_fits(learner, max(fold), length(fold), \(k) {
    lapply(k, held_out)
  })
  means <- unsplit(by_fold, fold)
  if (!all(is.finite(means))) {
    refuse("convergence", c(
      "The {learner_text(learner)} could not be cross-fitted.",
      i = "It needs source rows, or clusters, of every kind in several folds."
    ))
  }
  means
}

fit_nuisance_learner <- function(learner, task, weights) {
  options <- learner$options
  if (needs_tuning(learner)) {
    fold <- inner_folds(task$study, weights > 0)
    trials <- list(tune_learner(learner, task, weights, weights, fold))
    options <- trials[[best_trial(trials)]]$options
  }
  learner_kind(learner)$train(task, cbind(weights), options)[[1L]]
}

# The pullback of a stage whose own error the interval leaves out.
held_fixed <- function() function(slope) 0

bounded_logit <- function(p, margin = 1e-6) {
  p <- project(p, c(margin, 1 - margin))
  log(p / (1 - p))
}
