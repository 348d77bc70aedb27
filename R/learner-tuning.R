# Choosing a learner's options by weighted cross-validation.

needs_tuning <- function(learner) {
  !is.null(.subset2(learner, "grid")) ||
    (!is.null(learner_kind(learner)$path) &&
      length(learner$options[["lambda"]]) != 1L)
}

#' Cross-validate each of a learner's candidates, and keep the best
#' @param learner A learner.
#' @param task A task.
#' @param weights Double, by row: the weights to fit with.
#' @param worth Double, by row: the weights to judge with.
#' @param fold From `inner_folds()`.
#' @return A list: the best `options`, their `error` (`NA` if no candidate could
#'   be fitted in every fold) and `held_out` predictions; and a `table` of every
#'   candidate's tuned options and error.
#' @noRd
tune_learner <- function(learner, task, weights, worth, fold) {
  best <- list(options = learner$options, error = NA_real_)
  tables <- list()
  judged <- which(worth > 0)
  kind <- learner_kind(learner)
  for (i in seq_len(max(vec_size(learner$grid), 1L))) {
    tuned <- lapply(learner$grid, `[`, i)
    options <- c(learner$options, tuned)
    path <- if (!is.null(kind$path)) kind$path(task, weights, options)
    options[names(path)] <- tuned[names(path)] <- path
    held_out <- kind$held_out(learner, options, task, weights, fold, path)
    squares <- (held_out[judged, , drop = FALSE] - task$y[judged])^2
    error <- colSums(worth[judged] * squares) / sum(worth)
    error[!is.finite(error)] <- NA
    tables[[i]] <- new_frame(c(
      lapply(tuned, rep_len, length(error)),
      list(error = error)
    ))
    j <- which.min(error)
    if (length(j) == 1L && !isTRUE(best$error <= error[j])) {
      options[names(path)] <- lapply(path, `[`, j)
      best <- list(
        options = options,
        error = error[j],
        held_out = held_out[, j]
      )
    }
  }
  c(best, list(table = bind_rows(tables)))
}

#' @inheritParams tune_learner
#' @param options A named list.
#' @param path What the learner's `path` gave, or `NULL`.
#' @return A matrix of predictions, rows by values of the path.
#' @noRd
out_of_fold <- function(learner, options, task, weights, fold, path) {
  held_out <- matrix(NA_real_, length(fold), max(lengths(path), 1L))
  predictions <- predict_left_out(
    learner,
    options,
    task,
    weights,
    fold,
    seq_len(max(fold))
  )
  for (k in seq_along(predictions)) {
    held_out[fold == k, ] <- predictions[[k]]
  }
  held_out
}

#' @inheritParams out_of_fold
#' @param sets A list of sets of folds.
#' @return For each set, what a fit without it predicts in its rows.
#' @noRd
predict_left_out <- function(learner, options, task, weights, fold, sets) {
  kind <- learner_kind(learner)
  map_fits(learner, length(sets), length(fold), function(block) {
    out <- vapply(sets[block], function(set) fold %in% set, fold > 0L)
    fits <- kind$train(task, drop(weights) * !out, options)
    lapply(seq_along(block), function(j) {
      kind$predict(fits[[j]], task$design, which(out[, j]), task$family)
    })
  })
}

#' @param trials A list of results of `tune_learner()`.
#' @return The position of the best.
#' @noRd
best_trial <- function(trials) {
  errors <- vapply(trials, `[[`, 0, "error")
  if (all(is.na(errors))) {
    refuse("convergence", c(
      "No candidate could be fitted in every tuning fold.",
      i = "Use fewer terms, or fix {.arg tailor} and the learner's options."
    ))
  }
  least_error(errors)
}

# Of candidates that differ by rounding alone, the first.
least_error <- function(errors) {
  which(errors <= min(errors, na.rm = TRUE) * (1 + 1e-9))[1L]
}
