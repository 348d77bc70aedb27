# Distinct in the common forms of colour blindness.
plot_colours <- c(
  blue = "#0072B2",
  orange = "#D55E00",
  green = "#009E73",
  purple = "#CC79A7",
  grey = "#6B6B6B"
)

plot_theme <- once(function() {
  ggplot2::theme_bw() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing = ggplot2::unit(1.2, "lines"),
      strip.background = ggplot2::element_blank(),
      strip.text = ggplot2::element_text(face = "bold"),
      legend.position = "bottom"
    )
})

#' Call a function that draws, out of sight of every caller
#'
#' A ggplot keeps the frames that built it and those that called them, and so
#' would carry their tables into any file that it is saved to.
#' @param draw A function that gives a ggplot.
#' @param ... Its arguments, which must hold no row of a table.
#' @noRd
draw_apart <- function(draw, ...) {
  do.call(draw, list(...), quote = TRUE, envir = baseenv())
}

#' @param series Character.
#' @param grey Character: those that are shown only for comparison.
#' @return Colours, named by series.
#' @noRd
series_colours <- function(series, grey) {
  coloured <- !series %in% grey
  palette <- if (sum(coloured) > 4L) {
    grDevices::hcl.colors(sum(coloured), "Dark 3")
  } else {
    plot_colours
  }
  colours <- rep(plot_colours[["grey"]], length(series))
  stats::setNames(
    replace(colours, coloured, palette[seq_len(sum(coloured))]),
    series
  )
}
