# Showing a transport_sample.

#' @export
tidy.transport_sample <- function(x, ...) {
  check_dots(...)
  new_frame(open_result(x)[c("probability", "selected")])
}

#' @export
print.transport_sample <- function(x, ...) {
  x <- open_result(x)
  print_title("Rows of the target to label")
  chance <- stats::na.omit(x$probability)
  print_fields(c(
    Labels = sprintf(
      "%s of %s, with probabilities from %.2g to %.2g",
      count_text(x$n),
      rows_text(length(chance)),
      min(chance),
      max(chance)
    ),
    Metric = x$label,
    Width = sprintf(
      "about %.2g for its %s; %.2g from a simple random sample of that size",
      x$width,
      interval_heading(x$level),
      x$even_width
    )
  ))
  invisible(x)
}
