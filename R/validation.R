# Judging a model on rows that it was not trained on.

#' Replace predictions for training rows with honest ones
#' @param evaluation From `prepare_evaluation()`.
#' @param predictor A predictor.
#' @param settings A list with `validation`, `folds` and `threads`.
#' @return A list: the `sample` to evaluate, the `scheme` that was used, its
#'   `folds`, and `refit`. That is `NULL` if the model is to be held fixed, and
#'   otherwise a function of a sample and its row multipliers that trains the
#'   model again and predicts.
#' @noRd
validate <- function(evaluation, predictor, settings) {
  sample <- evaluation$sample
  origin <- evaluation$origin
  scheme <- settings$validation
  if (all(is.na(origin))) {
    if (scheme == "split") {
      refuse("validation", c(
        "{.code validation = \"split\"} is for a model trained on these rows,
         and this one was not.",
        i = "Leave {.arg validation} out: every row can judge it."
      ))
    }
    return(list(sample = sample, scheme = "external"))
  }
  if (is.null(predictor$trainer)) {
    if (scheme != "apparent") {
      refuse_own_rows()
    }
    return(list(sample = sample, scheme = scheme))
  }
  sample$rows$origin <- origin[seq_len(nrow(sample$rows))]
  trainer <- predictor$trainer(settings)
  design <- trainer$design
  trainer$design <- function(frame) design(evaluation$coder(frame))
  switch(
    scheme,
    cv = cross_validate(sample, trainer, settings$folds),
    split = split_validate(sample, trainer),
    apparent = list(
      sample = sample,
      scheme = scheme,
      refit = function(sample, multipliers) {
        held_out_predictions(sample, trainer, multipliers, folds = 0L)
      }
    )
  )
}

refuse_own_rows <- function() {
  refuse("validation", c(
    "The model was trained on these source rows, so its error in them is too
     low, and only an unstripped {.cls transport_model}, {.cls lm} or
     {.cls glm} can be refitted by fold.",
    i = "Give a source that it has not seen, or a column of out-of-sample
         predictions.",
    i = "To accept the optimism, use {.code validation = \"apparent\"}."
  ))
}

with_folds <- function(sample, folds) {
  sample <- split_counts(sample, folds)
  sample$rows$fold <- assign_folds(sample, folds)
  if (length(unique(sample$rows$fold[!sample$rows$in_source])) < 2L) {
    refuse("rows", "The target has too few rows or clusters to form folds.")
  }
  sample
}

cross_validate <- function(sample, trainer, folds) {
  sample <- with_folds(sample, folds)
  folds <- seq_len(max(sample$rows$fold))
  refit <- function(sample, multipliers) {
    held_out_predictions(sample, trainer, multipliers, folds)
  }
  sample$rows$full_fit <- sample$rows$prediction
  sample$rows$prediction <- refit(sample, 1)
  list(sample = sample, scheme = "cv", folds = length(folds), refit = refit)
}

# The estimand is the error of the model fitted to the first half, so that model
# stays fixed in the bootstrap.
split_validate <- function(sample, trainer) {
  sample <- with_folds(sample, 2L)
  sample$rows$prediction <- held_out_predictions(sample, trainer, 1, folds = 2L)
  test <- slice_sample(sample, which(sample$rows$fold == 2L))
  list(sample = test, scheme = "split")
}

#' Predict each fold from a model trained without it
#' @param sample A sample with `rows$origin` and `rows$fold`.
#' @param trainer A list: the number of training `rows`; `fit(multipliers)`,
#'   which trains once for each column of multipliers of their weights; and
#'   `design(frame)` for the rows to predict.
#' @param multipliers Double, by row of the sample, or 1.
#' @param folds Integer: the folds to predict. Fold 0 holds nothing out and
#'   predicts every row.
#' @return Double, by row.
#' @noRd
held_out_predictions <- function(sample, trainer, multipliers, folds) {
  fold <- sample$rows$fold %||% rep(-1L, nrow(sample$rows))
  prediction <- sample$rows$prediction
  known <- !is.na(prediction)
  design <- trainer$design(sample$frame)
  by_blocks(
    length(folds),
    trainer$rows,
    function(block) {
      kept <- multipliers * outer(fold, folds[block], `!=`)
      fit <- trainer$fit(training_multipliers(kept, sample$rows, trainer$rows))
      for (j in seq_along(block)) {
        rows <- known & (fold == folds[block[j]] | folds[block[j]] == 0L)
        eta <- glm_eta(fit$columns[[j]], design)[rows]
        prediction[rows] <<- inverse_link(eta, fit$family)
      }
    },
    "Cross-validating"
  )
  check_refitted(prediction, known, sample)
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
  sample$rows$prediction <- prediction
  check_probabilities(sample)$rows$prediction
}
