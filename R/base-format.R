# Results hold plain data and no function of this package, so that a saved one
# opens in later releases. Raise this, with a migration, when their layout
# changes.
format_version <- 2L

#' @param fields A named list.
#' @param class String: the S3 class.
#' @noRd
new_result <- function(fields, class) {
  `class<-`(c(list(format_version = format_version), fields), class)
}

#' @param x A result, perhaps read from a file.
#' @return `x` in today's format. Every method and verb starts with this.
#' @noRd
open_result <- function(x) {
  version <- .subset2(x, "format_version")
  if (identical(version, format_version)) {
    return(x)
  }
  if (!identical(version, 1L)) {
    refuse("format", c(
      "This object was saved by a newer version of transportpred.",
      i = "Update the package to read it."
    ))
  }
  from_format_1(x)
}

result_classes <- c(
  "transport_weights",
  "transport_model",
  "transport_performance",
  "transport_comparison",
  "transport_modifiers"
)
