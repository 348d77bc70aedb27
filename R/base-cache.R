# Not doing the same work twice.

# For a function of no arguments.
once <- function(compute) {
  result <- NULL
  function() {
    if (is.null(result)) {
      result <<- compute()
    }
    result
  }
}

#' Remember a function's last result, which several callers may ask for
#' @noRd
remember_last <- function(compute) {
  asked <- result <- NULL
  function(...) {
    if (!identical(asked, list(...))) {
      result <<- compute(...)
      asked <<- list(...)
    }
    result
  }
}

#' Remember what a function makes of each formula's code
#' @param compute A function of that code, which depends on nothing else.
#' @noRd
remember_by_code <- function(compute) {
  asked <- results <- list()
  function(formula) {
    attributes(formula) <- NULL
    for (i in seq_along(asked)) {
      if (identical(asked[[i]], formula)) {
        return(results[[i]])
      }
    }
    result <- compute(formula)
    kept <- seq_len(min(length(asked), 31L))
    asked <<- c(list(formula), asked[kept])
    results <<- c(list(result), results[kept])
    result
  }
}
