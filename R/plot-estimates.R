#' @rdname transport_performance-methods
#' @export
plot.transport_performance <- function(x, ...) {
  check_dots(...)
  forest_plot(tidy(x), estimator_labels(x), x$cells$label, x$level)
}

#' @rdname transport_model-methods
#' @export
plot.transport_model <- function(x, ...) {
  check_dots(...)
  table <- rbind(tidy(x), tidy(x, tailored = FALSE))
  fits <- rep(c("tailored", "unweighted"), each = nrow(table) / 2)
  forest_plot(table, fits, table$term, 0.95)
}

#' @param table A data frame with `estimate`, `conf.low` and `conf.high`.
#' @param rows,panels Character, by row. The first row label is highlighted.
#' @param level Number: the intervals' level.
#' @return A ggplot.
#' @noRd
forest_plot <- function(table, rows, panels, level) {
  table$row <- factor(rows, rev(unique(rows)))
  table$panel <- factor(panels, unique(panels))
  table$headline <- rows == rows[1L]
  has_intervals <- !all(is.na(table$conf.low))
  ggplot2::ggplot(
    table,
    ggplot2::aes(.data$estimate, .data$row, colour = .data$headline)
  ) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      data = table[!is.na(table$conf.low), ]
    ) +
    ggplot2::geom_point(size = 2, na.rm = TRUE) +
    ggplot2::facet_wrap("panel", scales = "free_x") +
    ggplot2::scale_x_continuous(n.breaks = 4L) +
    ggplot2::scale_colour_manual(
      values = c(
        `TRUE` = plot_colours[["blue"]],
        `FALSE` = plot_colours[["grey"]]
      ),
      guide = "none"
    ) +
    ggplot2::labs(
      x = paste0(
        "Estimate",
        if (has_intervals) paste(" and", interval_heading(level))
      ),
      y = NULL
    ) +
    plot_theme()
}
