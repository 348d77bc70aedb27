# Distinct in the common forms of colour blindness.
plot_colours <- c(
  blue = "#0072B2",
  orange = "#D55E00",
  green = "#009E73",
  purple = "#CC79A7",
  grey = "#6B6B6B"
)

plot_theme <- function() {
  ggplot2::theme_bw() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing = ggplot2::unit(1.2, "lines"),
      strip.background = ggplot2::element_blank(),
      strip.text = ggplot2::element_text(face = "bold"),
      legend.position = "bottom"
    )
}
