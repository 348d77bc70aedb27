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

#' Remember a function's last results, which several callers may ask for
#' @param count Integer: how many.
#' @noRd
remember_last <- function(compute, count = 1L) {
  asked <- results <- list()
  function(...) {
    question <- list(...)
    for (i in seq_along(asked)) {
      if (identical(asked[[i]], question)) {
        return(results[[i]])
      }
    }
    result <- compute(...)
    kept <- seq_len(min(length(asked), count - 1L))
    asked <<- c(list(question), asked[kept])
    results <<- c(list(result), results[kept])
    result
  }
}

#' Remember what a function makes of each formula's code
#' @param compute A function of that code, which depends on nothing else.
#' @noRd
remember_by_code <- function(compute) {
  remembered <- remember_last(compute, 32L)
  function(formula) remembered(`attributes<-`(formula, NULL))
}
