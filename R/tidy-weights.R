#' Methods for transport weights
#'
#' @param x,object The result of [transport_weights()].
#' @param ... Must be empty.
#' @return
#' * `weights()`: a double for each source row, in the rows' order, with mean 1.
#'   It includes any sampling weight, and is `NA` for a row that was left out.
#' * `nobs()`: the number of source rows used.
#' * `glance()`: a one-row data frame of `nobs`, `n_target`, the effective
#'   sample size `ess`, and `weight_ratio`: the sum of the unscaled weights over
#'   the target's size, which should be near 1.
#' @examples
#' w <- transport_weights(iris[c(TRUE, FALSE), ], iris[20:150, ], ~Species)
#' head(weights(w))
#' glance(w)
#' @name transport_weights-methods
NULL

#' @rdname transport_weights-methods
#' @export
weights.transport_weights <- function(object, ...) {
  check_dots(...)
  sample <- check_format(object)$sample
  weights <- spread_source(object$weights * row_weights(sample), sample, 0)
  weights / mean(weights, na.rm = TRUE)
}

#' @rdname transport_weights-methods
#' @export
nobs.transport_weights <- function(object, ...) check_format(object)$size$source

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
