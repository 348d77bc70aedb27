#' @rdname weights_methods
#' @export
weights_given <- function(column) {
  if (missing(column) || is.null(check_column_name(column))) {
    refuse_argument("column", "the name of a column, in quotes")
  }
  new_method("given", list(column = column))
}

given_method <- function() {
  new_weight_method(
    function(options) {
      sprintf("column %s, taken as known and checked", options$column)
    },
    given_weighter,
    refuse = function(study, design) {
      refuse("weights", "The given weights are all 0.")
    },
    balances = FALSE
  )
}

# The user's weights, scaled to the target's total.
given_weighter <- function(study, design, options, threads) {
  labelled <- study$rows$labelled
  target <- study$rows$target
  given <- ifelse(labelled, as.double(study$frame[[options$column]]), 0)
  function(row_weights) {
    totals <- colSums(row_weights * target)
    weights <- outer(given, totals / colSums(row_weights * given))
    new_weighted(
      study,
      weights,
      pullback = function() {
        pull <- (target - drop(weights)) / totals
        function(slope) outer_like(slope, pull, column_totals(slope, weights))
      },
      anywhere = function() {
        trend <- weight_trend(design, weights, row_weights * labelled, threads)
        exp(glm_eta(trend, design))
      },
      own = 0
    )
  }
}

#' A log-linear regression of weights on the adjustment terms
#'
#' It says what weight a row outside the source would get.
#' @param design The design of those terms.
#' @param weights Double, by row.
#' @param amount Double, by row: the source's row weights, and 0 elsewhere.
#' @param threads Integer.
#' @return A column of `solve_glm()`.
#' @noRd
weight_trend <- function(design, weights, amount, threads) {
  family <- response_families$positive
  fit <- solve_glm(design, drop(weights), cbind(amount), family, threads)
  check_converged(fit, "regression of the weights", "Simplify `adjust`.")
  fit$columns[[1L]]
}

#' Mark a method's column of weights, so that it is checked and `.` omits it
#' @param data A `transport_data`.
#' @param method A `transport_method`.
#' @noRd
with_given_weights <- function(data, method) {
  column <- method$options$column
  if (!is.null(column)) {
    check_columns(data$source$table, column, data$source$label)
    data$source$roles$given <- NULL
    if (column %in% unlist(data$source$roles)) {
      refuse("weights", c(
        "{.field {column}} is in the design already, and would count twice.",
        i = "Given weights multiply the sampling weights: name it in one place."
      ))
    }
    data$source$roles$given <- column
    for (i in seq_along(data$imputations)) {
      data$imputations[[i]]$source$roles$given <- column
    }
  }
  data
}
