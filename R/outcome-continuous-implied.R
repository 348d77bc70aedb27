# The outcome as the judged model itself describes it, for the model-based
# estimator.

#' The mean of a response when each prediction gets every source residual
#'
#' That mean depends on the prediction alone, so it is computed on a grid and
#' interpolated.
#' @param of A `function(y, prediction)`.
#' @param cases From `evaluation_cases()`.
#' @param spread Number: the power of the prediction to which the model takes
#'   the outcome's standard deviation to be proportional.
#' @param row_weights A matrix, rows by analyses.
#' @return As `fit_outcome_model()`.
#' @noRd
residual_model <- function(of, cases, spread, row_weights) {
  prediction <- cases$prediction
  # A count that is predicted to be 0 gives its residual no scale.
  source <- which(cases$labelled & (spread == 0 | prediction != 0))
  residual <- ((cases$y - prediction) / abs(prediction)^spread)[source]
  shares <- proportions(row_weights[source, , drop = FALSE], 2L)
  grid <- interpolation_grid(prediction)
  at <- function(point) {
    of(point + abs(point)^spread * residual, rep(point, length(source)))
  }
  means <- do.call(rbind, lapply(grid$points, \(x) crossprod(at(x), shares)))
  fitted <- means[grid$below, , drop = FALSE] *
    (1 - grid$part) +
    means[grid$below + 1L, , drop = FALSE] * grid$part
  pullback <- function() {
    each_column(function(slope) {
      pulls <- cpp_sum_by(
        c(slope * (1 - grid$part), slope * grid$part),
        c(grid$below, grid$below + 1L),
        length(grid$points)
      )
      change <- numeric(length(prediction))
      for (j in which(pulls != 0)) {
        change[source] <- change[source] +
          pulls[j] * (at(grid$points[j]) - means[j])
      }
      change / sum(row_weights[source])
    })
  }
  list(fitted = fitted, pullback = pullback)
}

# Points at quantiles and at equal steps, so that neither the bulk nor a tail is
# coarse; and each value's place between two of them.
interpolation_grid <- function(x) {
  steps <- seq(0, 1, length.out = 33L)
  points <- c(stats::quantile(x, steps), min(x) + steps * diff(range(x)))
  points <- sort(unique(c(points, max(x) + abs(max(x)) + 1)))
  below <- findInterval(x, points)
  list(
    points = points,
    below = below,
    part = (x - points[below]) / diff(points)[below]
  )
}
