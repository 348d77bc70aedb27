# The grouped points and the spread of predictions on a calibration plot.

calibration_span <- function(points, details) {
  shown <- c(
    points[c("position", "estimate", "conf.low", "conf.high")],
    details$groups[c("prediction", "conf.low", "conf.high", "estimate")]
  )
  range(unlist(shown), na.rm = TRUE)
}

#' @param details From `calibration_details()`, or `NULL`.
#' @param points The curve's, with their `position` and `population`.
#' @return A list of layers. The spread is drawn in a strip below the curve.
#' @noRd
calibration_layers <- function(details, points) {
  if (is.null(details)) {
    return(NULL)
  }
  span <- calibration_span(points, details)
  spread <- details$spread
  names(spread)[1L] <- "position"
  spread$estimate <- span[1L] - 0.1 * diff(span)
  height <- 0.08 * diff(span) / max(spread[c("target", "source")])
  spikes <- function(reach, colour) {
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$position, yend = .data$estimate + .data$reach),
      cbind(spread, reach = reach),
      colour = plot_colours[[colour]],
      linewidth = 1
    )
  }
  compared <- nlevels(points$population) > 1L
  list(
    ggplot2::geom_pointrange(
      ggplot2::aes(
        .data$prediction,
        ymin = .data$conf.low,
        ymax = .data$conf.high
      ),
      details$groups,
      colour = plot_colours[["blue"]],
      size = 0.25,
      linewidth = 0.3,
      na.rm = TRUE
    ),
    spikes(height * spread$target, "blue"),
    if (compared) spikes(-height * spread$source, "grey"),
    ggplot2::scale_y_continuous(
      breaks = Filter(\(x) x >= span[1L] - 0.02 * diff(span), pretty(span))
    ),
    ggplot2::labs(
      caption = paste0(
        "Points: tenths of the predictions. Below: their spread",
        if (compared) ",\nin the target (up) and the source (down)",
        "."
      )
    )
  )
}
