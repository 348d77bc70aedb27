#' @rdname transport_weights-methods
#' @param type String. `"overlap"` shows the source, the weighted source and the
#'   target along one covariate; `"balance"` the standardised differences before
#'   and after weighting; `"weights"` a histogram of the weights.
#' @param covariate String or `NULL`: the covariate for `"overlap"`. With
#'   several covariates, the default is the log density ratio, which is the
#'   direction in which the populations differ most.
#' @export
plot.transport_weights <- function(x, type = "overlap", ..., covariate = NULL) {
  check_dots(...)
  switch(
    check_choice(type, c("overlap", "balance", "weights")),
    overlap = plot_overlap(x, covariate),
    balance = draw_apart(draw_balance, tidy(x)),
    weights = plot_weights(x)
  )
}

population_colours <- function() {
  stats::setNames(
    plot_colours[c("grey", "blue", "orange")],
    c("source", "weighted source", "target")
  )
}

plot_overlap <- function(weighting, covariate) {
  study <- stored_study(weighting)
  columns <- formula_columns(weighting$adjust$formula)
  if (length(columns) == 1L) {
    covariate <- covariate %||% columns
  }
  values <- if (is.null(covariate)) {
    log(weighting$density_ratio)
  } else {
    study$frame[[check_choice(covariate, columns)]]
  }
  shares <- population_shares(study, weighting$weights)
  discrete <- is_category(values) || length(unique(values)) <= 6L
  if (discrete && is.null(covariate)) {
    values <- round(values, 2L)
  }
  table <- if (discrete) {
    grouped_shares(factor(values), shares)
  } else {
    binned_shares(values, shares)
  }
  draw_apart(draw_overlap, table, covariate)
}

draw_overlap <- function(table, covariate) {
  layers <- if (is.null(table$edge)) level_bars else binned_steps
  layers(table) +
    ggplot2::scale_y_continuous(labels = function(y) paste0(100 * y, "%")) +
    ggplot2::labs(
      x = covariate %||% "Log density ratio, target to source",
      y = "Share of population",
      colour = NULL,
      fill = NULL
    ) +
    plot_theme()
}

#' @param groups A factor, by row.
#' @param shares From `population_shares()`.
#' @return A data frame of each population's share in each group.
#' @noRd
grouped_shares <- function(groups, shares) {
  populations <- names(population_colours())
  totals <- lapply(shares, tapply, groups, sum, default = 0)
  data.frame(
    group = factor(levels(groups), levels(groups)),
    population = rep(factor(populations, populations), each = nlevels(groups)),
    share = unlist(totals, use.names = FALSE)
  )
}

level_bars <- function(table) {
  ggplot2::ggplot(
    table,
    ggplot2::aes(.data$group, .data$share, fill = .data$population)
  ) +
    ggplot2::geom_col(position = "dodge", width = 0.75) +
    ggplot2::scale_fill_manual(values = population_colours()) +
    ggplot2::coord_flip()
}

binned_shares <- function(values, shares) {
  values <- replace(values, !is.finite(values), NA)
  numbers <- as.double(values)
  edges <- pretty(numbers, min(20L, length(unique(numbers))))
  width <- edges[2L] - edges[1L]
  # An empty bin at each end brings the steps down to zero.
  edges <- c(edges[1L] - width, edges, edges[length(edges)] + width)
  bins <- factor(findInterval(numbers, edges), seq_along(edges))
  table <- grouped_shares(bins, shares)
  table$edge <- edges[table$group]
  if (inherits(values, c("Date", "POSIXct"))) {
    attributes(table$edge) <- attributes(values)
  }
  table
}

binned_steps <- function(table) {
  ggplot2::ggplot(
    table,
    ggplot2::aes(.data$edge, .data$share, colour = .data$population)
  ) +
    ggplot2::geom_step(ggplot2::aes(linetype = .data$population)) +
    ggplot2::scale_colour_manual(values = population_colours()) +
    ggplot2::scale_linetype_manual(NULL, values = c("22", "solid", "solid"))
}

draw_balance <- function(balance) {
  labels <- make.unique(balance_labels(balance))
  stages <- names(population_colours())[1:2]
  table <- data.frame(
    label = factor(rep(labels, 2L), rev(labels)),
    stage = rep(stages, each = length(labels)),
    difference = c(balance$difference_before, balance$difference_after)
  )
  ggplot2::ggplot(table, ggplot2::aes(.data$difference, .data$label)) +
    ggplot2::geom_vline(xintercept = 0) +
    ggplot2::geom_vline(xintercept = c(-0.1, 0.1), linetype = "dotted") +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$stage, shape = .data$stage),
      size = 2.2
    ) +
    ggplot2::scale_colour_manual(NULL, values = population_colours()[stages]) +
    ggplot2::scale_shape_manual(NULL, values = c(1L, 16L)) +
    ggplot2::labs(x = "Standardised difference from the target", y = NULL) +
    plot_theme()
}

plot_weights <- function(weighting) {
  weights <- weighted_source(weighting)$.weight
  width <- max(weights) / 40
  bins <- data.frame(
    weight = (1:40 - 0.5) * width,
    rows = tabulate(project(ceiling(weights / width), c(1, 40)), 40L)
  )
  largest <- data.frame(weight = signif(utils::tail(sort(weights), 20L), 3L))
  draw_apart(draw_weights, bins, largest, width)
}

draw_weights <- function(bins, largest, width) {
  ggplot2::ggplot(bins, ggplot2::aes(.data$weight)) +
    ggplot2::geom_col(
      ggplot2::aes(y = .data$rows),
      width = width,
      position = "identity",
      fill = plot_colours[["blue"]]
    ) +
    ggplot2::geom_rug(data = largest) +
    ggplot2::labs(
      x = "Weight (mean 1); ticks mark the 20 largest",
      y = "Source rows"
    ) +
    plot_theme()
}
