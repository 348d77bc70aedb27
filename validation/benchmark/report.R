# The benchmark's tables and figure.

geometric_mean <- function(x) exp(mean(log(x)))

# Each RMSE over the oracle's in a made pair, or the naive value's otherwise.
with_ratios <- function(errors) {
  cell <- paste(errors$set, errors$split, errors$metric)
  reference <- errors$method == ifelse(errors$natural, "naive", "oracle")
  errors$ratio <- errors$rmse /
    errors$rmse[reference][match(cell, cell[reference])]
  errors$method <- factor(errors$method, names(methods))
  errors
}

#' @param by The columns whose combinations are the table's rows.
summary_table <- function(errors, by) {
  groups <- split(errors, rev(errors[by]), drop = TRUE)
  do.call(
    rbind,
    unname(lapply(groups, function(x) {
      made <- x[!x$natural, ]
      natural <- x[x$natural, ]
      data.frame(
        x[1, by],
        made_rmse = round(geometric_mean(made$ratio), 2),
        made_coverage = round(mean(made$coverage), 1),
        natural_rmse = round(geometric_mean(natural$ratio), 2),
        natural_coverage = round(mean(natural$coverage), 1)
      )
    }))
  )
}

benchmark_page <- function(errors, tailoring) {
  errors <- with_ratios(errors)
  errors$data <- ifelse(errors$aside, "set aside", "used to tune")
  tailoring$data <- ifelse(tailoring$aside, "set aside", "used to tune")
  change <- aggregate(cbind(default, full) ~ set + data, tailoring, \(x) {
    round(100 * (mean(x) - 1), 2)
  })
  rivals <- errors[errors$method %in% c("default", "CBPE or DLE"), ]
  section <- \(title, table) {
    c("", paste("##", title), "", markdown_table(table))
  }
  c(
    "# The defaults and other methods, on real data",
    "",
    "Written by `Rscript validation/benchmark.R`; [method](../README.md).",
    sprintf(
      "The package refused %d runs, which are left out.",
      sum(unique(errors[c("set", "split", "refused")])$refused)
    ),
    section("Overall", summary_table(errors, c("data", "method"))),
    section("By metric", summary_table(rivals, c("data", "metric", "method"))),
    section("By data set", summary_table(rivals, c("data", "set", "method"))),
    section("Per cent change in squared error from tailoring", change)
  )
}

benchmark_figure <- function(errors) {
  errors <- with_ratios(errors[errors$aside, ])
  errors$pairs <- ifelse(
    errors$natural,
    "Natural pairs:\nRMSE over the naive value's",
    "Made pairs:\nRMSE over the oracle's"
  )
  errors <- errors[errors$method != "oracle", ]
  means <- aggregate(ratio ~ method + pairs, errors, geometric_mean)
  place <- ggplot2::aes(!!quote(ratio), !!quote(method))
  ggplot2::ggplot(errors, place) +
    ggplot2::geom_vline(xintercept = 1, colour = "grey50") +
    ggplot2::geom_point(
      colour = "grey65",
      size = 0.9,
      position = ggplot2::position_jitter(0, 0.15, seed = 1)
    ) +
    ggplot2::geom_point(data = means, colour = "#0072B2", size = 2.8) +
    ggplot2::geom_text(
      ggplot2::aes(label = sprintf("%.2f", !!quote(ratio))),
      means,
      colour = "#0072B2",
      size = 3,
      nudge_y = 0.36
    ) +
    ggplot2::facet_wrap("pairs", scales = "free_x") +
    ggplot2::scale_x_log10("Error of the estimate; lower is better") +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    ggplot2::theme_minimal()
}
