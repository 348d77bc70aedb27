# Showing a transport_sites.

#' @export
tidy.transport_sites <- function(x, ...) {
  check_dots(...)
  drop_columns(open_result(x)$table, "label")
}

#' @export
print.transport_sites <- function(x, ...) {
  x <- open_result(x)
  print_title("Each site, estimated from the others")
  tested <- length(unique(x$table$site))
  print_fields(c(`Left out` = tested_text(tested, x$total)))
  print_table(site_summary(x))
  print_wrapped(site_legend(x), "")
  print_notes(x$notes)
  invisible(x)
}

site_summary <- function(x) {
  tables <- split(x$table, factor(x$table$label, unique(x$table$label)))
  each <- function(describe) vapply(tables, describe, "", USE.NAMES = FALSE)
  error <- function(name) {
    each(\(x) sprintf("%#.2g", mean(abs(x[[name]] - x$observed), na.rm = TRUE)))
  }
  held <- function(name) {
    each(\(x) paste(sum(x[[name]], na.rm = TRUE), "of", sum(!is.na(x[[name]]))))
  }
  list(
    Metric = names(tables),
    `Naive error` = error("naive"),
    `Transported error` = error("transported"),
    `CI held` = held("conf.held"),
    `New-site held` = held("pred.held")
  )
}

site_legend <- function(x) {
  paste(
    "An error is the mean distance from the sites'",
    "observed values. The last two",
    "columns count the sites whose observed value lay within the",
    paste0(exact_text(100 * x$level), "%"),
    "confidence interval (CI) and new-site interval, allowing for that value's",
    "own sampling error."
  )
}

#' @export
plot.transport_sites <- function(x, ...) {
  check_dots(...)
  draw_apart(draw_sites, open_result(x)$table, x$level)
}

draw_sites <- function(table, level) {
  table$label <- factor(table$label, unique(table$label))
  table$site <- factor(table$site, rev(unique(table$site)))
  series <- c(naive = "grey", transported = "blue", observed = "orange")
  points <- bind_rows(lapply(names(series), function(name) {
    cbind(table[c("label", "site")], series = name, value = table[[name]])
  }))
  span <- function(low, high, colour, ...) {
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data[[low]], xmax = .data[[high]]),
      colour = plot_colours[[colour]],
      na.rm = TRUE,
      ...
    )
  }
  ggplot2::ggplot(table, ggplot2::aes(y = .data$site)) +
    span("pred.low", "pred.high", "blue", linewidth = 3, alpha = 0.25) +
    span("observed.low", "observed.high", "orange") +
    ggplot2::geom_point(
      ggplot2::aes(.data$value, colour = .data$series, shape = .data$series),
      points,
      size = 2,
      na.rm = TRUE
    ) +
    ggplot2::facet_wrap(
      "label",
      scales = "free_x",
      ncol = if (nlevels(table$label) > 4L) 4L else nlevels(table$label)
    ) +
    ggplot2::scale_colour_manual(
      NULL,
      values = unname(plot_colours[series]),
      limits = names(series)
    ) +
    ggplot2::scale_shape_manual(
      NULL,
      values = c(4, 16, 17),
      limits = names(series)
    ) +
    ggplot2::scale_x_continuous(
      n.breaks = 4L,
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::labs(
      x = NULL,
      y = NULL,
      caption = sprintf(
        "Pale band: the new-site interval. Line: the observed value's %s.",
        interval_heading(level)
      )
    ) +
    plot_theme()
}
