# Showing a transport_monitor.

#' @export
tidy.transport_monitor <- function(x, ...) {
  check_dots(...)
  drop_columns(monitor_table(open_result(x)), c("label", "id"))
}

# `tidy()`, with each metric's `id` and `label`.
monitor_table <- function(x) {
  kept <- !is_unlabelled(x$cells)
  cells <- vec_slice(x$cells, kept)
  changes <- vec_slice(x$changes, kept)
  change <- cell_estimates(changes, x$level)
  change$estimate <- changes$raw
  names(change) <- paste0("change", c("", ".std.error", ".low", ".high"))
  p <- two_sided_p(changes)
  tests <- stats::ave(as.double(!is.na(p)), cells$period, FUN = sum)
  new_frame(c(
    list(
      period = factor(cells$period, distinct(cells$period)),
      rows = cells$rows,
      id = cells$id,
      label = threshold_labels(cells)
    ),
    cell_table(cells, result_estimates(x, cells, x$level)),
    change,
    list(
      p.value = p,
      alert = replace(
        p < x$false_alarm / tests,
        cells$period %in% x$reference,
        FALSE
      ),
      driver = main_drivers(changes, x$contributions)
    )
  ))
}

# The covariate that moves each change furthest in its own direction. A labelled
# change need not come from the covariates at all.
main_drivers <- function(changes, contributions) {
  if (is.null(contributions)) {
    return(rep(NA_character_, vec_size(changes)))
  }
  key <- function(x) paste(x$period, x$id, sep = "\r")
  own <- which(changes$estimator != "labelled" & !is.na(changes$raw))
  place <- own[match(key(contributions), key(changes)[own])]
  push <- contributions$contribution * sign(changes$raw[place])
  best <- order(-push, na.last = NA)
  best <- best[push[best] > 0]
  as.character(contributions$covariate[best])[match(
    seq_along(changes$raw),
    place[best]
  )]
}

#' @export
print.transport_monitor <- function(x, ...) {
  x <- open_result(x)
  table <- monitor_table(x)
  alerts <- table[which(table$alert), ]
  untested <- names(which(tapply(is.na(table$alert), table$period, all)))
  print_title("Performance over the target's periods")
  print_fields(c(
    x$fields,
    Periods = sprintf("%d, by %s", nlevels(table$period), x$over),
    Reference = parts_text(x$reference),
    Alerts = sprintf(
      paste(
        "in %d of the periods. One with no change has",
        "at most a %s chance of one."
      ),
      length(unique(alerts$period)),
      percent_text(x$false_alarm)
    ),
    `NOT TESTED` = if (length(untested) > 0L) parts_text(untested)
  ))
  if (nrow(alerts) > 0L) {
    print_table(alert_columns(utils::tail(alerts, 20L), x$level), 2L)
  }
  print_fields(c(
    Shown = if (nrow(alerts) > 20L) {
      sprintf("the last 20 of %d alerts; tidy() has every period", nrow(alerts))
    },
    Labels = x$labels,
    `Outcome shift` = if (is.null(x$labels)) {
      paste(
        "NOT CHECKED. Only changes that come from the covariates can be seen.",
        "To see others, give transport_data() a `target_outcome`."
      )
    } else {
      "seen only in the periods that have labels."
    }
  ))
  print_notes(c(x$notes, sampling_cost_text(x)))
  invisible(x)
}

alert_columns <- function(alerts, level) {
  scale <- alerts$change.std.error
  period <- as.character(alerts$period)
  driver <- replace(alerts$driver, alerts$estimator == "labelled", "(labels)")
  columns <- list(
    Period = replace(period, duplicated(period), ""),
    Metric = alerts$label,
    Estimate = number_text(alerts$estimate, scale),
    Change = number_text(alerts$change, scale),
    interval_text(alerts$change.low, alerts$change.high, scale),
    `Mainly from` = replace(driver, is.na(driver), "")
  )
  names(columns)[5L] <- interval_heading(level)
  columns
}

#' @export
plot.transport_monitor <- function(x, ...) {
  check_dots(...)
  x <- open_result(x)
  baseline <- data.frame(
    label = threshold_labels(x$baseline),
    estimator = x$baseline$estimator,
    estimate = shown_estimates(x$baseline)
  )
  draw_apart(draw_monitor, monitor_table(x), baseline, x$over, x$level)
}

draw_monitor <- function(table, baseline, over, level) {
  labels <- unique(table$label)
  table$label <- factor(table$label, labels)
  baseline$label <- factor(baseline$label, labels)
  series <- c(transported = "blue", `target labels` = "green")
  series_of <- function(x) names(series)[1L + (x$estimator == "labelled")]
  table$series <- series_of(table)
  baseline$series <- series_of(baseline)
  shown <- table[!is.na(table$estimate), ]
  periods <- levels(table$period)
  dodge <- ggplot2::position_dodge(width = 0.5)
  ggplot2::ggplot(
    shown,
    ggplot2::aes(
      .data$period,
      .data$estimate,
      colour = .data$series,
      group = .data$series
    )
  ) +
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$estimate, colour = .data$series),
      baseline[!is.na(baseline$estimate), ],
      linetype = "dotted",
      show.legend = FALSE
    ) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high),
      position = dodge,
      alpha = 0.5,
      na.rm = TRUE
    ) +
    ggplot2::geom_point(position = dodge, size = 1.2) +
    ggplot2::geom_point(
      ggplot2::aes(alpha = as.double(.data$alert %in% TRUE)),
      position = dodge,
      shape = 1,
      size = 3.5,
      stroke = 0.9,
      colour = plot_colours[["orange"]]
    ) +
    ggplot2::facet_wrap(
      "label",
      scales = "free_y",
      ncol = 1L + (length(labels) > 3L)
    ) +
    ggplot2::scale_alpha_identity() +
    ggplot2::scale_x_discrete(
      limits = periods,
      breaks = periods[spread_rows(length(periods), 24L)],
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::scale_colour_manual(
      NULL,
      values = stats::setNames(plot_colours[series], names(series)),
      guide = if (all(table$series == "transported")) "none" else "legend"
    ) +
    ggplot2::labs(
      x = over,
      y = paste("Estimate and", interval_heading(level)),
      caption = "Dotted: the reference. Ringed: an alert."
    ) +
    plot_theme()
}
