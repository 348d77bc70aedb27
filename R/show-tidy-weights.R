#' Methods for transport weights
#'
#' @param x,object The result of [transport_weights()].
#' @param ... Must be empty.
#' @return
#' * `weights()`: a double for each source row, in the rows' order, with mean 1.
#'   It includes any sampling weight, and is `NA` for a row that was left out.
#' * `summary()`: prints the source, the weighted source and the target side by
#'   side, with standardised differences, and the five heaviest rows.
#' * `tidy()`: that table as a data frame, with a row for each numeric covariate
#'   (mean and standard deviation) or level (proportion).
#' * `augment()`: the source rows that were used, with `.weight`.
#' * `plot()`: a ggplot.
#' * `nobs()`: the number of source rows used.
#' * `glance()`: a one-row data frame of `nobs`, `n_target`, the effective
#'   sample size `ess`, and `weight_ratio`: the sum of the unscaled weights over
#'   the target's size, which should be near 1.
#' @seealso [transportpred-overlap]
#' @examples
#' set.seed(1)
#' draw <- function(n, age, smokers) {
#'   data.frame(age = rnorm(n, age, 10), smoker = runif(n) < smokers)
#' }
#' trial <- draw(500, 58, 0.2)
#' w <- transport_weights(trial, draw(800, 63, 0.3), ~ age + smoker)
#' summary(w)
#' plot(w, covariate = "age")
#' plot(w, "balance")
#' plot(w, "weights")
#' @name transport_weights-methods
NULL

#' @rdname transport_weights-methods
#' @export
weights.transport_weights <- function(object, ...) {
  check_dots(...)
  study <- stored_study(object)
  weights <- spread_source(
    weighted_by(object$weights, row_weights(study)),
    study,
    0
  )
  weights / mean(weights, na.rm = TRUE)
}

#' @rdname transport_weights-methods
#' @export
nobs.transport_weights <- function(object, ...) open_result(object)$size$source

#' @rdname transport_weights-methods
#' @export
glance.transport_weights <- function(x, ...) {
  check_dots(...)
  data.frame(
    nobs = nobs(x),
    n_target = x$size$target,
    ess = x$overlap$ess,
    weight_ratio = x$overlap$weight_ratio
  )
}

#' @rdname transport_weights-methods
#' @export
tidy.transport_weights <- function(x, ...) {
  check_dots(...)
  open_result(x)$overlap$balance
}

#' @rdname transport_weights-methods
#' @export
augment.transport_weights <- function(x, ...) {
  check_dots(...)
  weighted_source(x)
}

#' The source rows that were used, named by their numbers in the user's table
#' @param weighting A `transport_weights`.
#' @noRd
weighted_source <- function(weighting) {
  weights <- weights(weighting)
  study <- stored_study(weighting)
  index <- study$rows$index[study$rows$labelled]
  table <- given_source(study)
  table$.weight <- weights[index]
  row.names(table) <- study$parts$source$position[index]
  table
}
