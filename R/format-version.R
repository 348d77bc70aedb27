# Results hold plain data and no function of this package, so that a saved one
# opens in later releases. Raise this, with a migration, when their layout
# changes.
format_version <- 1L

#' @param fields A named list.
#' @param class String: the S3 class.
#' @noRd
new_result <- function(fields, class) {
  `class<-`(c(list(format_version = format_version), fields), class)
}

#' @param x A result, perhaps read from a file.
#' @return `x`, if this release can read it.
#' @noRd
check_format <- function(x) {
  if (!identical(.subset2(x, "format_version"), format_version)) {
    refuse("format", c(
      "This object was saved by a newer version of transportpred.",
      i = "Update the package to read it."
    ))
  }
  invisible(x)
}
