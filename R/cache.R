# Not doing the same work twice.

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

#' Remember what a function makes of each piece of code
#' @param compute A function of one expression, which depends on nothing else.
#' @noRd
remember_by_code <- function(compute) {
  asked <- results <- list()
  function(code) {
    for (i in seq_along(asked)) {
      if (identical(asked[[i]], code)) {
        return(results[[i]])
      }
    }
    result <- compute(code)
    kept <- seq_len(min(length(asked), 31L))
    asked <<- c(list(code), asked[kept])
    results <<- c(list(result), results[kept])
    result
  }
}
