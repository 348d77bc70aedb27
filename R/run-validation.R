# Judging a model on rows that it was not trained on.

validation_schemes <- c("cv", "split", "apparent", "optimism")

#' Replace predictions for training rows with honest ones
#' @param evaluation From `prepare_evaluation()`.
#' @param settings A list with `validation`, `folds` and `threads`.
#' @return A list: the `study` to evaluate, and for each of the `models` what
#'   `own_validation()` gives, with a split's `fit`.
#' @noRd
validate <- function(evaluation, settings) {
  study <- evaluation$study
  scheme <- settings$validation
  models <- rep(list(list(scheme = "external")), length(evaluation$predictors))
  if (is.null(study$rows$origin)) {
    check_external(scheme)
    return(list(study = study, models = models))
  }
  own <- which(vapply(study$rows$origin, has_any, TRUE))
  trainers <- lapply(own, own_trainer, evaluation, settings)
  if (scheme %in% c("cv", "split")) {
    # Several horizons have different events, and must have the same folds.
    if (length(settings$horizons) > 1L) {
      study <- with_columns(study, dealt_by = study$rows$status)
    }
    study <- with_folds(study, scheme, settings$folds)
  }
  folds <- switch(scheme, cv = seq_len(max(study$rows$fold)), split = 2L, 0L)
  models[own] <- lapply(trainers, own_validation, scheme, folds)
  for (i in seq_along(own)[scheme %in% c("cv", "split")]) {
    j <- own[i]
    held <- about_model(
      names(evaluation$predictors)[j],
      held_out_predictions(model_study(study, j), trainers[[i]], 1, folds)
    )
    for (name in names(held$judged)) {
      columns <- study$rows[[name]] %||% vector("list", length(models))
      held$judged[[name]] <- replace(columns, j, held$judged[name])
    }
    study <- with_columns(study, columns = held$judged)
    models[[j]]$fit <- held$fit
  }
  if (scheme == "split") {
    study <- slice_study(study, which(study$rows$fold == 2L))
  }
  list(study = study, models = models)
}

check_external <- function(scheme) {
  if (scheme == "split" || scheme == "optimism") {
    refuse("validation", c(
      "{.code validation = \"{scheme}\"} is for a model trained on these rows,
       and this one was not.",
      i = "Leave {.arg validation} out: every row can judge it."
    ))
  }
}

#' @param j Integer: a model that was trained on the study's rows.
#' @inheritParams validate
#' @return Its trainer; `NULL` if it has none and needs none.
#' @noRd
own_trainer <- function(j, evaluation, settings) {
  predictor <- evaluation$predictors[[j]]
  name <- names(evaluation$predictors)[j]
  # A fold's model gives one prediction a row, not one for each class.
  if (!is.null(evaluation$study$rows$chances)) {
    predictor$trainer <- NULL
  }
  if (is.null(predictor$trainer) && settings$validation != "apparent") {
    about_model(name, refuse_own_rows())
  }
  if (predictor$memorises && settings$validation == "optimism") {
    about_model(name, refuse_optimism())
  }
  if (!is.null(predictor$trainer)) {
    settings$event <- evaluation$study$outcome$event
    trainer <- predictor$trainer(settings)
    trainer$predict <- trainer$predict %||%
      function(fit, design, rows) {
        predict_learner(trainer$learner, fit, design, trainer$family, rows)
      }
    design <- trainer$design
    trainer$design <- function(frame) design(predictor$coder(frame))
    trainer
  }
}

#' @param trainer From `own_trainer()`.
#' @param scheme String.
#' @param folds As in `held_out_predictions()`.
#' @return A list: the `scheme`, and the number of `folds`; `refit()`, as
#'   `refit_replicates()`; whether the learner is `smooth`; and for
#'   cross-validation `pairs()`, as `paired_predictions()`. A split's estimand
#'   is the error of the model fitted to the first half, so that model is never
#'   refitted.
#' @noRd
own_validation <- function(trainer, scheme, folds) {
  list(
    scheme = scheme,
    folds = if (scheme == "cv") length(folds),
    refit = if (!is.null(trainer) && scheme != "split") {
      function(study, multipliers) {
        refit_replicates(study, trainer, multipliers, folds)
      }
    },
    smooth = !is.null(trainer) && !learner_kind(trainer$learner)$memorises,
    pairs = if (scheme == "cv") {
      # One seed gives every model of a comparison the same blocks.
      function(study) with_own_seed(1L, paired_predictions(study, trainer))
    }
  )
}

#' @inheritParams held_out_predictions
#' @param multipliers A matrix, rows by replicates.
#' @return A list with each replicate's predictions; `NULL` where it failed.
#' @noRd
refit_replicates <- function(study, trainer, multipliers, folds) {
  refit <- function(j) {
    tryCatch(
      held_out_predictions(study, trainer, multipliers[, j], folds)$judged,
      transportpred_error = function(problem) NULL
    )
  }
  map_fits(trainer$learner, ncol(multipliers), nrow(multipliers), \(block) {
    lapply(block, refit)
  })
}

refuse_optimism <- function() {
  refuse("validation", c(
    "The bootstrap finds too little optimism in a learner that can reproduce its
     training rows.",
    i = "Use {.code validation = \"cv\"}."
  ))
}

refuse_own_rows <- function() {
  refuse("validation", c(
    "The model was trained on these source rows, so its error in them is too
     low, and only an unstripped {.cls transport_model}, {.cls lm}, {.cls glm}
     or plain {.cls coxph} can be refitted by fold.",
    i = "Give a source that it has not seen, or a column of out-of-sample
         predictions.",
    i = "A class of your own can have a {.fn model_refit} method.",
    i = "To accept the optimism, use {.code validation = \"apparent\"}."
  ))
}

validation_text <- function(validation) {
  switch(
    validation$scheme,
    cv = paste0(
      validation$folds,
      "-fold cross-validation, which judges the fitting ",
      "procedure rather than this one fit"
    ),
    split = "fitted on a random half of the rows and judged on the rest",
    apparent = "none: judged on its own training rows, so too optimistic",
    optimism = "its error in its own rows, plus the bootstrap's optimism"
  )
}
