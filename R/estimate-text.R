# What a result says of its estimators' choices.

#' What is unusual in a plan's outcome model and its correction
#' @param state From `fit_nuisances()`.
#' @return Named strings.
#' @noRd
outcome_model_fields <- function(state) {
  spec <- state$plan$outcome_learner
  added <- state$plan$outcome_design$added
  capped <- state$weights$capped
  c(
    `Outcome model` = if (!is.null(spec)) {
      paste("cross-fitted", learner_text(spec$learner))
    },
    `Added terms` = if (length(added) > 0L) {
      phrase("{added} (in the outcome model, for a non-linear shift)")
    },
    Capped = if (!is.null(capped)) {
      phrase(
        c(
          "{capped} weight{?s} in the doubly robust estimate, at {times} times",
          "the mean"
        ),
        times = signif(cap_multiple(state$plan$study), 2L)
      )
    }
  )
}
