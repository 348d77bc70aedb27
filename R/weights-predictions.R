# A model's predictions as a covariate. They can differ between the populations
# in ways that the adjustment terms miss, and every metric depends on them.

#' @param sample A sample.
#' @return A list of each model's `name` and `scheme`, and its `values`
#'   by row; less those that the target lacks.
#' @noRd
judged_predictions <- function(sample) {
  columns <- sample$rows$prediction
  if (!is.list(columns)) {
    columns <- list(columns)
  }
  models <- Map(
    \(x, values) c(x, list(values = values)),
    sample$models,
    columns[seq_along(sample$models)]
  )
  Filter(function(x) !anyNA(x$values), models)
}

#' What a model's predictions add to the adjustment terms, on one scale
#' @param model An element of `judged_predictions()`.
#' @param design The design of those terms.
#' @param sample A sample.
#' @param link String: the scale.
#' @return A list: whether they lie `beyond` the terms; and functions that give,
#'   by row, their `score` on that scale and the `index`, its part that the
#'   terms span.
#' @noRd
score_prediction <- function(model, design, sample, link = usual_link(sample)) {
  link <- stats::make.link(link)
  values <- model$values
  rows <- telling_positions(sample, 1000L + 10L * length(design$names))
  inner <- if (sample$outcome$binary) inner_risks(values) else values
  score <- suppressWarnings(link$linkfun(inner[rows]))
  few <- new_design(list(design_matrix(design, rows)), length(rows))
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
      fold_noise(values, length(design$names), sample) / slope^2
    )
  }
  list(
    # What only a few rows add would separate them, not balance anything.
    beyond = isTRUE(mean(squares) > least) && cpp_effective_size(squares) >= 5,
    score = function() link$linkfun(inner),
    index = function() glm_eta(fit, design)
  )
}

usual_link <- function(sample) {
  if (sample$outcome$binary) "logit" else "identity"
}

# Up to `count` rows of each table.
telling_positions <- function(sample, count) {
  spread <- function(rows) rows[spread_rows(length(rows), count)]
  target <- part_rows(sample, "target")
  c(
    spread(part_rows(sample, "source")),
    if (length(target) > 0L) spread(target)
  )
}

#' A bound on the variance that the folds' differing fits give to a prediction
#'
#' That part of an out-of-fold prediction is the mirror image of its own fold's
#' outcomes, so a model that was given it would learn them back.
#' @param values Double, by row: the predictions.
#' @param columns Number of columns that the terms make.
#' @inheritParams score_prediction
#' @noRd
fold_noise <- function(values, columns, sample) {
  y <- source_outcomes(sample$rows)
  4 * columns / length(y) * mean((y - values[seq_along(y)])^2)
}

#' The predictions that the weights should balance and the check should see
#'
#' A fit to a row's own outcome is no covariate.
#' @inheritParams score_prediction
#' @return As `judged_predictions()`, named as in the balance table. Each has a
#'   function giving its `score`, to be balanced; which is `FALSE` if it follows
#'   from the terms on some link's scale.
#' @noRd
prediction_covariates <- function(sample, design) {
  models <- Filter(
    function(x) !x$scheme %in% c("apparent", "optimism"),
    judged_predictions(sample)
  )
  names(models) <- vapply(
    models,
    \(x) paste0("(", paste(c("prediction", x$name), collapse = " by "), ")"),
    ""
  )
  links <- if (isTRUE(sample$outcome$binary)) {
    glm_links$binomial
  } else {
    union(glm_links$gaussian, glm_links$poisson)
  }
  lapply(models, function(model) {
    on_scale <- function(...) score_prediction(model, design, sample, ...)
    score <- function() {
      follows <- Position(function(link) !on_scale(link)$beyond, links)
      if (is.na(follows)) on_scale()$score() else FALSE
    }
    c(model, list(score = once(score)))
  })
}

is_beyond_terms <- function(prediction) !isFALSE(prediction$score())

#' Risks with 0 and 1 moved halfway to the nearest other risk
#'
#' Such a risk is a rounded one, and its logit would be infinite.
#' @param risk Double.
#' @noRd
inner_risks <- function(risk) {
  ends <- cpp_extremes(risk)
  if (ends[1L] > 0 && ends[2L] < 1) {
    return(risk)
  }
  ends <- range(risk[risk > 0 & risk < 1], 0.5)
  project(risk, c(ends[1L] / 2, min(1 - 2^-53, (1 + ends[2L]) / 2)))
}
