# A model's predictions as a covariate. They can differ between the populations
# in ways that the adjustment terms miss, and every metric depends on them.

#' @param study A study.
#' @return A list of each model's `name` and `scheme`, and its `values`
#'   by row; less those that the target lacks. A model of several classes has
#'   an element for each `class`.
#' @noRd
judged_predictions <- function(study) {
  column <- function(x, j) if (is.list(x)) x[[j]] else x
  judged <- list()
  for (j in seq_along(study$models)) {
    chances <- column(study$rows$chances, j)
    values <- if (is.null(chances)) {
      list(column(study$rows$prediction, j))
    } else {
      matrix_columns(chances)
    }
    for (k in seq_along(values)[!anyNA(values[[1L]])]) {
      own <- list(values = values[[k]], class = colnames(chances)[k])
      judged <- c(judged, list(c(study$models[[j]], own)))
    }
  }
  judged
}

#' What a model's predictions add to the adjustment terms, on one scale
#' @param model An element of `judged_predictions()`.
#' @param design The design of those terms.
#' @param study A study.
#' @param link String: the scale.
#' @return A list: whether they lie `beyond` the terms; and functions that give,
#'   by row, their `score` on that scale and the `index`, its part that the
#'   terms span.
#' @noRd
score_prediction <- function(model, design, study, link) {
  kind <- outcome_kind(study$outcome)
  link <- stats::make.link(link)
  values <- model$values
  rows <- telling_positions(study, 1000L + 10L * length(design$names))
  inner <- kind$inner(values)
  score <- suppressWarnings(link$linkfun(inner[rows]))
  few <- new_design(slice_blocks(design$blocks, rows), length(rows))
  fit <- if (is.finite(cpp_total(score))) {
    ones <- cbind(rep(1, length(rows)))
    solve_glm(few, score, ones, response_families$signed, 1L)$columns[[1L]]
  }
  if (!isTRUE(fit$converged)) {
    return(list(beyond = TRUE, score = function() link$linkfun(inner)))
  }
  squares <- (score - glm_eta(fit, few))^2
  least <- 1e-8 * stats::var(score) + 1e-24 * mean(score^2)
  if (model$scheme == "cv") {
    slope <- mean(link$mu.eta(score))
    least <- max(
      least,
      fold_noise(values, length(design$names), study) / slope^2
    )
  }
  list(
    # What only a few rows add would separate them, not balance anything.
    beyond = isTRUE(mean(squares) > least) && cpp_effective_size(squares) >= 5,
    score = function() link$linkfun(inner),
    index = function() glm_eta(fit, design)
  )
}

# The weights and the outcome model ask the same of a model's predictions.
prediction_scorer <- function(study, design) {
  remember_last(\(model, link) score_prediction(model, design, study, link))
}

# Up to `count` rows of each table.
telling_positions <- function(study, count) {
  source <- source_size(study)
  rest <- study_height(study) - source
  c(spread_rows(source, count), source + spread_rows(rest, count))
}

#' A bound on the variance that the folds' differing fits give to a prediction
#'
#' That part of an out-of-fold prediction is the mirror image of its own fold's
#' outcomes, so a model that was given it would learn them back.
#' @param values Double, by row: the predictions.
#' @param columns Number of columns that the terms make.
#' @inheritParams score_prediction
#' @noRd
fold_noise <- function(values, columns, study) {
  y <- source_outcomes(study$rows)
  4 * columns / length(y) * mean((y - values[seq_along(y)])^2)
}

#' The predictions that the weights should balance and the check should see
#'
#' A fit to a row's own outcome is no covariate.
#' @inheritParams score_prediction
#' @param scorer From `prediction_scorer()`.
#' @return As `judged_predictions()`, named as in the balance table. Each has a
#'   function giving its `score`, to be balanced; which is `FALSE` if it follows
#'   from the terms on some link's scale.
#' @noRd
prediction_covariates <- function(study, scorer) {
  models <- judged_predictions(study)
  if (length(models) == 0L) {
    return(NULL)
  }
  models <- models[!field_of(models, "scheme") %in% c("apparent", "optimism")]
  names(models) <- vapply(
    models,
    function(x) {
      words <- c(
        "prediction",
        sprintf("of %s", x$class),
        sprintf("by %s", x$name)
      )
      sprintf("(%s)", paste(words, collapse = " "))
    },
    ""
  )

  lapply(models, function(model) {
    on_scale <- function(link) scorer(model, link)
    score <- function() {
      kind <- outcome_kind(study$outcome)
      follows <- Position(function(link) !on_scale(link)$beyond, kind$links)
      if (is.na(follows)) on_scale(kind$link$name)$score() else FALSE
    }
    c(model, list(score = once(score)))
  })
}

is_beyond_terms <- function(prediction) !isFALSE(prediction$score())
