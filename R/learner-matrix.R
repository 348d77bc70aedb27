# Learners that run in R, on a matrix of the rows that have weight.

#' @param label,coefficients,... As in `new_learner_kind()`.
#' @param fit A `function(rows, options)`; see `learning_rows()`.
#' @param predict A `function(fit, x, offset, family)` that gives means.
#' @param path `NULL`, or a `function(rows, options)`.
#' @param offsets Flag: whether it can use an offset.
#' @noRd
matrix_learner <- function(
  label,
  fit,
  predict,
  path = NULL,
  coefficients = NULL,
  offsets = FALSE,
  ...
) {
  run <- function(step, task, weights, options) {
    if (!offsets && !is.null(task$design$offset)) {
      refuse("term", "A {label} cannot use {.fn offset}.")
    }
    if (!task$design$intercept) {
      refuse("term", "A {label} cannot be fitted without an intercept.")
    }
    rows <- learning_rows(task, weights)
    if (!nothing_to_learn(rows)) {
      with_cause(
        step(rows, options), "convergence", "The {label} could not be fitted.",
        label = label
      )
    }
  }
  new_learner_kind(
    label,
    function(task, weights, options) {
      lapply(matrix_columns(weights), function(weights) {
        list(
          engine = run(fit, task, weights, options),
          mean = stats::weighted.mean(task$y, weights)
        )
      })
    },
    function(fit, design, rows, family) {
      predict_rows(predict, label, fit, design, rows, family)
    },
    if (!is.null(path)) {
      function(task, weights, options) run(path, task, weights, options)
    },
    if (!is.null(coefficients)) {
      function(fit) {
        if (is.null(fit$engine)) NULL else coefficients(fit$engine)
      }
    },
    ...
  )
}

#' @param task A task.
#' @param weights Double, by row.
#' @return A list of `x`, `y`, `weights` (with mean 1) and `offset` for the rows
#'   that have weight; the `family`; and `threads`.
#' @noRd
learning_rows <- function(task, weights) {
  rows <- which(weights > 0)
  list(
    x = design_matrix(task$design, rows),
    y = task$y[rows],
    weights = weights[rows] / mean(weights[rows]),
    offset = task$design$offset[rows],
    family = task$family,
    threads = task$threads
  )
}

# Libraries stop at a constant outcome or constant columns, where the mean is
# the answer.
nothing_to_learn <- function(rows) {
  constant <- function(x) all(x == x[1L])
  is.null(rows$offset) &&
    (constant(rows$y) || all(vapply(matrix_columns(rows$x), constant, TRUE)))
}

# A row with a missing predictor is not shown to the learner, and gets NA.
predict_rows <- function(predict, label, fit, design, rows, family) {
  x <- design_matrix(design, rows)
  offset <- design$offset[rows]
  known <- which(is.finite(rowSums(x) + (offset %||% 0)))
  means <- if (is.null(fit$engine) || length(known) == 0L) {
    rep(fit$mean, length(known))
  } else {
    with_cause(
      predict(fit$engine, x[known, , drop = FALSE], offset[known], family),
      "prediction", "The {label} could not predict.",
      label = label
    )
  }
  unname(cbind(means))[match(seq_along(rows), known), ]
}

#' An R family object. Quasi forms accept weights that are not whole numbers.
#' @param family A list of `distribution` and `link`.
#' @noRd
r_family <- function(family) {
  name <- sub("^(binomial|poisson)$", "quasi\\1", family$distribution)
  do.call(getExportedValue("stats", name), list(link = family$link))
}

numbered_columns <- function(x) {
  colnames(x) <- sprintf("x%d", seq_len(ncol(x)))
  x
}
