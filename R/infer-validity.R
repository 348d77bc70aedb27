# Which methods, learners and kinds of inference go together. Weighting methods
# state their own limits: see `new_weight_method()` and `new_weighted()`.

#' Refuse a bootstrap that would not be valid
#' @param settings The checked arguments of a performance verb.
#' @noRd
check_combination <- function(settings) {
  reasons <- c(
    `these weights` = method_definition(settings$method)$no_bootstrap,
    `a learner as outcome model` = if (!is.null(settings$outcome_learner)) {
      learner_method()$no_bootstrap
    }
  )
  if (settings$inference == "bootstrap" && length(reasons) > 0L) {
    refuse("argument", c(
      "The bootstrap is not valid with {names(reasons)[1]}: {reasons[[1]]}.",
      i = "Use {.code inference = \"influence\"}."
    ))
  }
}

# These give reasons to withhold an interval, named by estimator.

learner_withheld <- function(outcome_learner) {
  if (!is.null(outcome_learner)) {
    list(
      outcome = "a learner's outcome model alone leaves a bias of unknown size"
    )
  }
}

own_fit_withheld <- function(scheme, inference) {
  if (scheme != "external" && inference == "influence") {
    list(
      model_based = paste(
        "its error is mostly that of the model's own fit, which only the",
        "bootstrap allows for"
      )
    )
  }
}

#' Refuse what the kind of target cannot support, and choose what it can
#' @inheritParams summary_settings
#' @noRd
suit_target <- function(settings, data) {
  if (
    !is.null(data$target$survey) && identical(settings$inference, "bootstrap")
  ) {
    refuse("argument", c(
      "The bootstrap would ignore the survey's design.",
      i = "Use {.code inference = \"influence\"}, which uses any replicate
           weights."
    ))
  }
  summary_settings(settings, data)
}
