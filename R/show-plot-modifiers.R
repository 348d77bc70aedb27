#' @export
plot.transport_modifiers <- function(
  x,
  type = "covariate",
  ...,
  covariate = NULL
) {
  x <- open_result(x)
  check_dots(...)
  table <- tidy(x)
  if (check_choice(type, c("covariate", "gap")) == "gap") {
    title <- paste(x$label, "in the target less the source")
    same <- function(text) rep(text, nrow(table))
    return(
      draw_apart(
        forest_plot,
        table,
        table$covariate,
        same(""),
        same(title),
        x$level,
        null = 0
      )
    )
  }
  covariates <- utils::head(table$covariate, -2L)
  plot_modifier(x, check_choice(covariate %||% covariates[1L], covariates))
}

# The outcome, the populations, the weights and the loss, on one axis.
plot_modifier <- function(x, covariate) {
  study <- stored_study(x$weighting)
  values <- study$frame[[covariate]]
  discrete <- is_category(values) || length(unique(values)) <= 6L
  panels <- c("Outcome", "Share of population", "Weight (mean 1)", x$label)
  means <- modifier_means(x, if (discrete) factor(values) else values)
  means$panel <- factor(panels[means$panel], panels)
  draw_apart(draw_modifier, means, covariate, discrete)
}

draw_modifier <- function(means, covariate, discrete) {
  colours <- c(
    source = plot_colours[["grey"]],
    target = plot_colours[["orange"]],
    predicted = plot_colours[["blue"]]
  )
  dodge <- if (discrete) ggplot2::position_dodge(0.3) else "identity"
  ggplot2::ggplot(
    means,
    ggplot2::aes(.data$x, .data$y, colour = .data$series)
  ) +
    (if (!discrete) ggplot2::geom_line(na.rm = TRUE)) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      position = dodge,
      na.rm = TRUE
    ) +
    ggplot2::geom_point(position = dodge, na.rm = TRUE) +
    ggplot2::geom_blank(
      ggplot2::aes(y = 0),
      means[means$panel != "Outcome", ]
    ) +
    (if (discrete) {
      ggplot2::scale_x_discrete(
        guide = ggplot2::guide_axis(
          angle = if (nlevels(means$x) > 5L) 35 else 0
        )
      )
    }) +
    ggplot2::facet_wrap("panel", ncol = 1L, scales = "free_y") +
    ggplot2::scale_colour_manual(
      NULL,
      values = colours,
      breaks = names(colours)
    ) +
    ggplot2::labs(
      x = covariate,
      y = NULL,
      caption = "Groups of 5 or more source rows; bars: two standard errors."
    ) +
    plot_theme()
}

#' @param x A `transport_modifiers`.
#' @param values A factor, or numbers or dates, by row.
#' @return A data frame of the points to draw: `panel`, `series`, `x`, `y` and
#'   a bar's `low` and `high`.
#' @noRd
modifier_means <- function(x, values) {
  study <- x$weighting$study
  rows <- study$rows
  groups <- if (is.factor(values)) {
    list(group = as.integer(values), x = factor(levels(values), levels(values)))
  } else {
    equal_bins(values, sum(rows$labelled))
  }
  total <- function(x) cpp_sum_by(x, groups$group, length(groups$x))
  shares <- population_shares(study, x$weighting$weights)
  source <- total(shares$source)
  # The mean of a few rows says little, and too much about them.
  enough <- ifelse(total(as.double(rows$labelled)) >= 5, 1, NA)
  points <- function(panel, series, y, low = NA_real_, high = NA_real_) {
    data.frame(panel, series, x = groups$x, y, low, high)
  }
  mean_points <- function(panel, series, y, bars = TRUE) {
    y <- replace(0 * shares$source, rows$labelled, y[rows$labelled])
    mean <- total(shares$source * y) / source
    spread <- total((shares$source * (y - mean[groups$group]))^2)
    reach <- if (bars) enough * 2 * sqrt(spread) / source else NA
    ends <- lapply(
      list(mean - reach, mean + reach),
      project,
      range(y[rows$labelled])
    )
    points(panel, series, enough * mean, ends[[1L]], ends[[2L]])
  }
  rbind(
    mean_points(1L, "source", uncensored(rows$y, study)),
    mean_points(1L, "predicted", rows$prediction, bars = FALSE),
    points(2L, "source", source),
    points(2L, "target", total(shares$target)),
    points(3L, "source", enough * total(shares$weighted) / source),
    mean_points(4L, "source", x$loss[seq_along(rows$y)])
  )
}

# Bins of one width, between the 1st and 99th percentiles; the outer two take
# the tails as well.
equal_bins <- function(values, source_rows) {
  numbers <- as.double(values)
  ends <- stats::quantile(numbers, c(0.01, 0.99), names = FALSE)
  if (ends[1L] == ends[2L]) {
    ends <- range(numbers)
  }
  bins <- project(round(sqrt(source_rows) / 3), c(4, 12))
  edges <- seq(ends[1L], ends[2L], length.out = bins + 1)
  group <- findInterval(numbers, edges, all.inside = TRUE)
  group <- match(group, sort(unique(group)))
  x <- cpp_sum_by(numbers, group, max(group)) / tabulate(group)
  if (inherits(values, c("Date", "POSIXct"))) {
    attributes(x) <- attributes(values)
  }
  list(group = group, x = x)
}
