#' @rdname transport_performance-methods
#' @export
plot.transport_performance <- function(x, ...) {
  check_dots(...)
  x <- open_result(x)
  table <- tidy(x)
  series <- if (x$weighting$size$alone) {
    rep("sample", nrow(table))
  } else {
    estimator_labels(x)
  }
  ideal <- vapply(metric_registry(), `[[`, 0, "ideal")[table$metric]
  rows <- table$subgroup %||% series
  draw_apart(
    forest_plot,
    table,
    rows,
    series,
    threshold_labels(x$cells),
    x$level,
    null = unname(ideal)
  )
}

#' @rdname transport_model-methods
#' @export
plot.transport_model <- function(x, ...) {
  check_dots(...)
  table <- rbind(tidy(x), tidy(x, tailored = FALSE))
  fits <- rep(c("tailored", "unweighted"), each = nrow(table) / 2)
  draw_apart(forest_plot, table, fits, fits, table$term, 0.95)
}

#' @param table A data frame with `estimate`, `conf.low` and `conf.high`.
#' @param rows,series,panels Character, by row. Series have their own colours,
#'   and a legend unless they are the rows.
#' @param level Number: the intervals' level.
#' @param what String: the axis's title.
#' @param null Double, by row or scalar, or `NULL`: where to draw a line for the
#'   ideal value.
#' @return A ggplot.
#' @noRd
forest_plot <- function(
  table,
  rows,
  series,
  panels,
  level,
  what = "Estimate",
  null = NULL
) {
  table$row <- factor(rows, rev(unique(rows)))
  table$series <- factor(series, rev(unique(series)))
  table$panel <- factor(panels, unique(panels))
  colours <- series_colours(
    unique(series),
    c(estimators$naive$label, "unweighted")
  )
  table$null <- null
  # Dodging is slow, and a row of one series needs none.
  alone <- identical(rows, series)
  dodge <- if (alone) "identity" else ggplot2::position_dodge(width = 0.6)
  interval <- if (!all(is.na(table$conf.low))) {
    paste(" and", interval_heading(level))
  }
  ggplot2::ggplot(
    table,
    ggplot2::aes(.data$estimate, .data$row, colour = .data$series)
  ) +
    new_site_layer(table, dodge) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      data = table[!is.na(table$conf.low), ],
      position = dodge,
      orientation = "y"
    ) +
    ggplot2::geom_point(
      data = table[!is.na(table$estimate), ],
      size = 2,
      position = dodge
    ) +
    (if (!is.null(null)) {
      ggplot2::geom_vline(
        ggplot2::aes(xintercept = .data$null),
        unique(table[is.finite(table$null), c("panel", "null")]),
        linetype = "dotted"
      )
    }) +
    ggplot2::facet_wrap(
      "panel",
      scales = "free_x",
      ncol = if (nlevels(table$panel) > 4L) 3L
    ) +
    ggplot2::scale_y_discrete(limits = levels(table$row)) +
    ggplot2::scale_x_continuous(
      n.breaks = 4L,
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::scale_colour_manual(
      NULL,
      values = colours,
      breaks = names(colours),
      guide = if (alone || nlevels(table$series) == 1L) {
        "none"
      } else {
        "legend"
      }
    ) +
    ggplot2::labs(x = paste0(what, interval), y = NULL) +
    plot_theme()
}

new_site_layer <- function(table, position) {
  if (!all(is.na(table$pred.low))) {
    list(
      ggplot2::geom_linerange(
        ggplot2::aes(xmin = .data$pred.low, xmax = .data$pred.high),
        position = position,
        orientation = "y",
        linewidth = 3,
        alpha = 0.25,
        na.rm = TRUE,
        show.legend = FALSE
      ),
      ggplot2::labs(caption = "Pale band: the interval for a new site.")
    )
  }
}
