# Printing and tidying a transport_curve.

#' @export
print.transport_curve <- function(x, ...) {
  x <- open_result(x)
  kind <- curve_kinds()[[x$type]]
  points <- x$points[x$points$metric == x$points$metric[1L], ]
  # Compared models have positions of their own.
  for (own in split(
    points,
    factor(points[["model"]] %||% "", unique(points[["model"]] %||% ""))
  )) {
    print_points(x, own, kind)
  }
  print_wrapped(
    paste0(
      curve_axes(x)[2L],
      " with ",
      interval_heading(x$level),
      "s. Use plot() or tidy() for the whole curve."
    ),
    ""
  )
  print_notes(x$notes)
  invisible(x)
}

print_points <- function(x, points, kind) {
  positions <- unique(points[[kind$position]])
  shown <- positions[spread_rows(length(positions), 7L)]
  points <- points[points[[kind$position]] %in% shown, ]
  describe <- function(rows) {
    se <- rep(stats::median(points$std.error, na.rm = TRUE), nrow(rows))
    sprintf(
      "%s (%s)",
      number_text(rows$estimate, se),
      interval_text(rows$conf.low, rows$conf.high, se)
    )
  }
  print_title(sprintf(
    "%s: %d of %d points",
    kind$title,
    length(shown),
    length(positions)
  ))
  print_table(c(
    stats::setNames(list(format(shown, digits = 3L)), curve_axes(x)[1L]),
    lapply(split(points, curve_populations(points, x$alone)), describe)
  ))
}

#' @rdname transport_curve
#' @export
tidy.transport_curve <- function(x, ...) {
  check_dots(...)
  open_result(x)$points
}
