#' @rdname transport_curve
#' @export
plot.transport_curve <- function(x, ...) {
  x <- open_result(x)
  draw_apart(draw_curve, x, tidy(x, ...))
}

draw_curve <- function(x, points) {
  points$position <- points[[curve_kinds()[[x$type]]$position]]
  points$population <- curve_populations(points, x$alone)
  curve <- points[points$metric != "treat_all" & !is.na(points$estimate), ]
  if (x$type == "roc") {
    curve <- with_corners(curve)
  }
  colours <- series_colours(levels(points$population), "Source")
  axes <- curve_axes(x)
  ggplot2::ggplot(curve, ggplot2::aes(.data$position, .data$estimate)) +
    curve_frame(x$type, points, x$details) +
    ggplot2::geom_ribbon(
      ggplot2::aes(
        ymin = .data$conf.low,
        ymax = .data$conf.high,
        fill = .data$population
      ),
      curve[!is.na(curve$conf.low), ],
      alpha = 0.18
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$population)) +
    ggplot2::scale_colour_manual(
      NULL,
      values = colours,
      aesthetics = c("colour", "fill")
    ) +
    calibration_layers(x$details, points) +
    ggplot2::labs(x = axes[1L], y = axes[2L]) +
    plot_theme()
}

curve_populations <- function(points, alone = FALSE) {
  labels <- points[["model"]] %||%
    ifelse(
      points$estimator == "naive",
      if (isTRUE(alone)) "Sample" else "Source",
      sprintf("Target (%s)", estimator_names(points$estimator))
    )
  factor(labels, unique(labels))
}

curve_axes <- function(x) {
  switch(
    x$type,
    roc = c("1 - specificity", "Sensitivity"),
    precision_recall = c("Recall (sensitivity)", "Precision (PPV)"),
    calibration = paste(
      c("Predicted", "Observed"),
      paste0(
        outcome_words(x)$predicted,
        sprintf(" by time %s", x$outcome$horizon)
      )
    ),
    decision = c("Risk threshold", "Net benefit")
  )
}

with_corners <- function(curve) {
  corners <- lapply(0:1, function(corner) {
    rows <- curve[!duplicated(curve$population), ]
    rows[c("position", "estimate", "conf.low", "conf.high")] <- corner
    rows
  })
  rbind(corners[[1L]], curve, corners[[2L]])
}

# The lines that a curve is read against, and the window that shows it.
curve_frame <- function(type, points, details) {
  diagonal <- ggplot2::geom_abline(linetype = "dotted")
  if (type == "precision_recall") {
    return(ggplot2::coord_fixed(xlim = 0:1, ylim = 0:1))
  }
  if (type != "decision") {
    span <- if (type == "roc") {
      0:1
    } else {
      calibration_span(points, details)
    }
    return(list(
      diagonal,
      ggplot2::coord_fixed(
        xlim = span,
        ylim = span - c(if (is.null(details)) 0 else 0.16 * diff(span), 0)
      )
    ))
  }
  top <- max(points[c("estimate", "conf.high")], 0.01, na.rm = TRUE)
  list(
    ggplot2::geom_hline(yintercept = 0, linetype = "dotted"),
    ggplot2::geom_line(
      ggplot2::aes(colour = .data$population),
      data = points[points$metric == "treat_all", ],
      linetype = "dashed",
      show.legend = FALSE,
      na.rm = TRUE
    ),
    ggplot2::coord_cartesian(ylim = c(-0.15, 1) * top),
    ggplot2::labs(caption = "Dashed: treat everyone. Dotted: treat no one.")
  )
}
