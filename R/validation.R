# Judging a model on rows that it was not trained on.

#' Replace predictions for training rows with honest ones
#' @param evaluation From `prepare_evaluation()`.
#' @param settings A list with `validation`, `folds` and `threads`.
#' @return A list: the `sample` to evaluate, and for each of the `models` the
#'   `scheme` that was used, its `folds`, and `refit`. That is `NULL` if the
#'   model is to be held fixed, and otherwise a function of its sample and row
#'   multipliers that trains it again and predicts.
#' @noRd
validate <- function(evaluation, settings) {
  sample <- evaluation$sample
  scheme <- settings$validation
  models <- rep(list(list(scheme = "external")), length(evaluation$predictors))
  if (is.null(sample$rows$origin)) {
    check_external(scheme)
    return(list(sample = sample, models = models))
  }
  own <- which(colSums(!is.na(sample$rows$origin)) > 0L)
  trainers <- lapply(own, own_trainer, evaluation, settings)
  if (scheme %in% c("cv", "split")) {
    sample <- with_folds(sample, if (scheme == "cv") settings$folds else 2L)
  }
  folds <- switch(scheme, cv = seq_len(max(sample$rows$fold)), split = 2L, 0L)
  models[own] <- lapply(trainers, own_validation, scheme, folds)
  if (scheme == "cv") {
    sample$rows$full_fit <- sample$rows$prediction
  }
  for (i in seq_along(own)[scheme %in% c("cv", "split")]) {
    j <- own[i]
    held <- about_model(
      names(evaluation$predictors)[j],
      held_out_predictions(model_sample(sample, j), trainers[[i]], 1, folds)
    )
    sample$rows$prediction[, j] <- held$prediction
    # A fit that the user gave keeps its own equation.
    if (!is.null(evaluation$predictors[[j]]$recipe)) {
      models[[j]]$fit <- held$fit
    }
  }
  if (scheme == "split") {
    sample <- slice_sample(sample, which(sample$rows$fold == 2L))
  }
  list(sample = sample, models = models)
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

#' @param j Integer: a model that was trained on the sample's rows.
#' @inheritParams validate
#' @return Its trainer; `NULL` if it has none and needs none.
#' @noRd
own_trainer <- function(j, evaluation, settings) {
  predictor <- evaluation$predictors[[j]]
  about_model(names(evaluation$predictors)[j], {
    if (is.null(predictor$trainer) && settings$validation != "apparent") {
      refuse_own_rows()
    }
    if (predictor$memorises && settings$validation == "optimism") {
      refuse("validation", c(
        "The bootstrap finds too little optimism in a learner that can reproduce
         its training rows.",
        i = "Use {.code validation = \"cv\"}."
      ))
    }
  })
  if (!is.null(predictor$trainer)) {
    trainer <- predictor$trainer(settings)
    design <- trainer$design
    trainer$design <- function(frame) design(predictor$coder(frame))
    trainer
  }
}

# A split's estimand is the error of the model fitted to the first half, so that
# model stays fixed in the bootstrap.
own_validation <- function(trainer, scheme, folds) {
  list(
    scheme = scheme,
    folds = if (scheme == "cv") length(folds),
    refit = if (!is.null(trainer) && scheme != "split") {
      function(sample, multipliers) {
        refit_replicates(sample, trainer, multipliers, folds)
      }
    }
  )
}

#' @inheritParams held_out_predictions
#' @param multipliers A matrix, rows by replicates.
#' @return A list with each replicate's predictions; `NULL` where it failed.
#' @noRd
refit_replicates <- function(sample, trainer, multipliers, folds) {
  refit <- function(j) {
    tryCatch(
      held_out_predictions(sample, trainer, multipliers[, j], folds)$prediction,
      transportpred_error = function(problem) NULL
    )
  }
  map_fits(trainer$learner, ncol(multipliers), nrow(multipliers), \(block) {
    lapply(block, refit)
  })
}

refuse_own_rows <- function() {
  refuse("validation", c(
    "The model was trained on these source rows, so its error in them is too
     low, and only an unstripped {.cls transport_model}, {.cls lm}, {.cls glm}
     or plain {.cls coxph} can be refitted by fold.",
    i = "Give a source that it has not seen, or a column of out-of-sample
         predictions.",
    i = "To accept the optimism, use {.code validation = \"apparent\"}."
  ))
}

with_folds <- function(sample, folds) {
  sample <- split_counts(sample, folds)
  sample$rows$fold <- assign_folds(sample, folds)
  if (!is.null(sample$parts$target$summary)) {
    # Only all of its rows together have a published table's figures.
    sample$rows$fold[!sample$rows$in_source] <- 0L
  } else if (length(unique(sample$rows$fold[!sample$rows$in_source])) < 2L) {
    refuse("rows", "The target has too few rows or clusters to form folds.")
  }
  sample
}

#' Predict each fold from a model trained without it
#' @param sample A sample with `rows$origin` and `rows$fold`.
#' @param trainer A list: the number of training `rows`; `fit(multipliers)`,
#'   which gives a fit for each column of multipliers of their weights;
#'   `design(frame)` for the rows to predict; and the `learner` and `family`.
#' @param multipliers Double, by row of the sample, or 1.
#' @param folds Integer: the folds to predict. Fold 0 holds nothing out and
#'   predicts every row.
#' @return A list: the `prediction`, by row; and the `fit`, if there is one fold.
#' @noRd
held_out_predictions <- function(sample, trainer, multipliers, folds) {
  fold <- sample$rows$fold %||% rep(-1L, sample_height(sample))
  prediction <- sample$rows$prediction
  known <- !is.na(prediction)
  design <- trainer$design(sample$frame)
  held <- function(k) which(known & (fold == k | k == 0L))
  refit <- function(block) {
    kept <- multipliers * outer(fold, folds[block], `!=`)
    fits <- trainer$fit(training_multipliers(kept, sample$rows, trainer$rows))
    lapply(seq_along(block), function(j) {
      rows <- held(folds[block[j]])
      list(
        rows = rows,
        values = predict_learner(
          trainer$learner,
          fits[[j]],
          design,
          trainer$family,
          rows
        ),
        fit = if (length(folds) == 1L) fits[[j]]
      )
    })
  }
  refitted <- map_fits(trainer$learner, length(folds), trainer$rows, refit)
  for (part in refitted) {
    prediction[part$rows] <- part$values
  }
  check_refitted(prediction, known, sample)
  list(prediction = prediction, fit = part$fit)
}

# Training rows that the sample lacks are never held out.
training_multipliers <- function(multipliers, rows, training_rows) {
  matched <- which(!is.na(rows$origin))
  origin <- rows$origin[matched]
  multipliers <- multipliers[matched, , drop = FALSE]
  if (!is.null(rows$piece)) {
    count <- rows$count[matched]
    multipliers <- rowsum(multipliers * count, origin) /
      drop(rowsum(count, origin))
    origin <- sort(unique(origin))
  }
  result <- matrix(1, training_rows, ncol(multipliers))
  result[origin, ] <- multipliers
  result
}

check_refitted <- function(prediction, known, sample) {
  if (!all(is.finite(prediction[known]))) {
    refuse("prediction", c(
      "Refitted without a fold, the model gave infinite predictions.",
      i = "Look for extreme values in the predictors."
    ))
  }
  check_probabilities(prediction, sample$outcome)
}
