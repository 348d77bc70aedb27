# Predicting rows from fits that did not see them.

#' Predict each fold from a model trained without it
#' @param sample A sample with `rows$origin` and `rows$fold`.
#' @param trainer A list: the number of training `rows`; `fit(multipliers)`,
#'   which gives a fit for each column of multipliers of their weights;
#'   `design(frame)` for the rows to predict; and the `learner` and `family`.
#' @param multipliers Double, by row of the sample, or 1.
#' @param folds Integer: the folds to predict. Fold 0 holds nothing out and
#'   predicts every row.
#' @return A list: the `prediction`, by row; and the `fit`, if there is one
#'   fold.
#' @noRd
held_out_predictions <- function(sample, trainer, multipliers, folds) {
  fold <- sample$rows$fold %||% rep(-1L, sample_height(sample))
  prediction <- sample$rows$prediction
  design <- trainer$design(sample$frame)
  predicted <- function(rows) {
    if (identical(folds, 0L)) {
      rows <- seq_along(fold)
    }
    if (anyNA(prediction)) rows[!is.na(prediction[rows])] else rows
  }
  refit <- function(block) {
    kept <- matrix(multipliers, length(fold), length(block))
    rows <- lapply(folds[block], function(k) which(fold == k))
    for (j in seq_along(block)) {
      kept[rows[[j]], j] <- 0
    }
    fits <- trainer$fit(training_multipliers(kept, sample$rows, trainer$rows))
    lapply(seq_along(block), function(j) {
      rows <- predicted(rows[[j]])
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
    prediction[part$rows] <- check_refitted(part$values)
  }
  check_probabilities(prediction, sample$outcome)
  list(prediction = prediction, fit = refitted[[1L]]$fit)
}

# Training rows that the sample lacks are never held out.
training_multipliers <- function(multipliers, rows, training_rows) {
  if (identical(rows$origin, seq_len(training_rows))) {
    return(multipliers)
  }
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

check_refitted <- function(values) {
  if (length(missing_rows(values)) > 0L) {
    refuse("prediction", c(
      "Refitted without a fold, the model gave infinite predictions.",
      i = "Look for extreme values in the predictors."
    ))
  }
  values
}
