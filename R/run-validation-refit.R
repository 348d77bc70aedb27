# Predicting rows from fits that did not see them.

#' Predict each fold from a model trained without it
#' @param study A study with `rows$origin` and `rows$fold`.
#' @param trainer A list: the number of training `rows`; `fit(multipliers)`,
#'   which gives a fit for each column of multipliers of their weights;
#'   `design(frame)` for the rows to predict; and the `learner` and `family`,
#'   or its own `predict(fit, design, rows)`.
#' @param multipliers Double, by row of the study, or 1.
#' @param folds Integer: the folds to predict. Fold 0 holds nothing out and
#'   predicts every row.
#' @return A list: the `judged` predictions, as from `pool_folds()`; and the
#'   `fit`, if there is one fold.
#' @noRd
held_out_predictions <- function(study, trainer, multipliers, folds) {
  predicted <- !is.na(study$rows$prediction)
  jobs <- lapply(folds, function(k) {
    out <- if (k > 0L) study$rows$fold == k else FALSE
    list(out = which(out), rows = which((out | k == 0L) & predicted))
  })
  populations <- if (length(folds) > 1L) reference_populations(study)
  parts <- refit_without(study, trainer, multipliers, jobs, populations)
  list(judged = pool_folds(study, parts, populations), fit = parts[[1L]]$fit)
}

#' @inheritParams held_out_predictions
#' @param jobs A list of the rows to leave `out`, and the `rows` to predict.
#' @param populations From `reference_populations()`, or `NULL`.
#' @return For each job, a part as in `pool_folds()`; with the `fit`, if it is
#'   the only one.
#' @noRd
refit_without <- function(study, trainer, multipliers, jobs, populations) {
  design <- trainer$design(study$frame)
  reference <- lapply(populations, `[[`, "rows")
  predict_job <- function(job, fit) {
    wanted <- c(list(job$rows), reference)
    values <- check_refitted(trainer$predict(fit, design, unlist(wanted)))
    values <- Map(
      \(end, n) values[end - n + seq_len(n)],
      cumsum(lengths(wanted)),
      lengths(wanted)
    )
    list(
      rows = job$rows,
      values = values[[1L]],
      reference = values[-1L],
      fit = if (length(jobs) == 1L) fit
    )
  }
  map_fits(trainer$learner, length(jobs), trainer$rows, function(block) {
    kept <- matrix(multipliers, study_height(study), length(block))
    for (j in seq_along(block)) {
      kept[jobs[[block[j]]]$out, j] <- 0
    }
    fits <- trainer$fit(training_multipliers(kept, study$rows, trainer$rows))
    Map(predict_job, jobs[block], fits)
  })
}

# Training rows that the study lacks are never held out.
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
