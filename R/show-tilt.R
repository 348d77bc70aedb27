# Showing a transport_tilt.

#' @export
tidy.transport_tilt <- function(x, ...) {
  check_dots(...)
  cells <- open_result(x)$cells
  new_frame(c(
    cells[c("eta", "anchored", "metric", "estimator")],
    Filter(function(x) !all(is.na(x)), cells[c("threshold", "subgroup")]),
    cell_estimates(cells, x$level)
  ))
}


#' @export
coef.transport_tilt <- function(object, ...) {
  table <- tidy(object, ...)
  if (!any(table$anchored)) {
    refuse("argument", "There is no anchor. Use {.fn tidy} for every
                        {.arg eta}.")
  }
  stats::setNames(table$estimate, object$cells$id)[table$anchored]
}

#' @export
print.transport_tilt <- function(x, ...) {
  x <- open_result(x)
  print_title(paste(
    "Performance under",
    if (x$label) "label shift" else "outcome shift"
  ))
  print_fields(tilt_fields(x))
  print_table(tilt_columns(x))
  print_fields(tipping_text(x))
  print_notes(x$notes)
  invisible(x)
}

tilt_fields <- function(x) {
  shift <- x$cells$raw[x$cells$id == "eta"]
  c(
    Eta = if (x$label) {
      "log odds ratio of the outcome, target to source"
    } else {
      outcome_words(x)$eta
    },
    Estimator = estimator_names(x$cells$estimator[1L])[[1L]],
    Anchor = if (!is.null(x$anchor)) {
      paste(
        "a",
        x$cells$metric[1L],
        "of",
        signif(x$anchor, 4L),
        "in the target"
      )
    } else if (x$label) {
      "the prevalence that explains the target's mean prediction"
    },
    Recalibrated = if (x$recalibrate) {
      sprintf("by eta; at the anchor, plogis(qlogis(risk) %+.4f)", shift)
    }
  )
}

# A few values of eta, or else its ends and 0; then the anchor with its
# interval.
tilt_columns <- function(x) {
  table <- tidy(x)
  ids <- c(intersect("eta", x$cells$id), setdiff(x$cells$id, "eta"))
  at <- function(rows) table[rows, ][match(ids, x$cells$id[rows]), ]
  anchored <- at(table$anchored)
  scale <- at(!table$anchored & table$eta == 0)$std.error
  scale[ids == "eta"] <- anchored$std.error[ids == "eta"]
  shown <- function(values) {
    replace(number_text(values, scale), is.na(values), "")
  }
  etas <- unique(table$eta[!table$anchored])
  if (length(etas) > 4L) {
    etas <- sort(unique(c(0, range(etas))))
  }
  columns <- lapply(etas, \(eta) {
    shown(at(!table$anchored & table$eta == eta)$estimate)
  })
  names(columns) <- paste("eta", exact_text(signif(etas, 3L)))
  if (any(table$anchored)) {
    columns$Anchored <- shown(replace(
      anchored$estimate,
      is.na(anchored$eta),
      x$anchor %||% NA
    ))
    limits <- interval_text(anchored$conf.low, anchored$conf.high, scale)
    columns[[interval_heading(x$level)]] <- replace(
      limits,
      is.na(anchored$eta),
      ""
    )
  }
  c(list(Metric = metric_names(x$cells)[match(ids, x$cells$id)]), columns)
}

tipping_text <- function(x) {
  describe <- function(rows) {
    rows <- rows[!is.na(rows$eta), ]
    if (nrow(rows) == 0L) {
      return("holds over the whole range.")
    }
    if (any(rows$eta == 0)) {
      return("fails even with no shift.")
    }
    where <- sprintf(
      "%s eta = %.3g (%s %.3g)",
      rows$side,
      rows$eta,
      x$cells$metric[1L],
      rows$outcome
    )
    paste0("fails ", paste(where, collapse = " and "), ".")
  }
  requirements <- unique(x$tipping$requirement)
  vapply(
    requirements,
    \(text) describe(x$tipping[x$tipping$requirement == text, ]),
    ""
  )
}

#' @export
plot.transport_tilt <- function(x, ...) {
  x <- open_result(x)
  draw_apart(draw_tilt, x, tidy(x, ...))
}

draw_tilt <- function(x, table) {
  labels <- metric_names(x$cells)
  table$panel <- factor(labels, setdiff(labels, "eta"))
  table <- table[!is.na(table$panel), ]
  along <- table[!table$anchored, ]
  limits <- ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high)
  blue <- plot_colours[["blue"]]
  anchored <- table[table$anchored & !is.na(table$estimate), ]
  ggplot2::ggplot(along, ggplot2::aes(.data$eta, .data$estimate)) +
    ggplot2::geom_vline(xintercept = 0, linetype = "dotted") +
    ggplot2::geom_ribbon(
      limits,
      along[!is.na(along$conf.low), ],
      fill = blue,
      alpha = 0.18
    ) +
    ggplot2::geom_line(data = along[!is.na(along$estimate), ], colour = blue) +
    requirement_layers(x, levels(table$panel)) +
    anchor_layers(anchored, limits) +
    ggplot2::facet_wrap("panel", scales = "free_y", ncol = 3L) +
    ggplot2::labs(
      x = outcome_words(x)$eta_axis,
      y = paste("Estimate and", interval_heading(x$level)),
      caption = paste(
        c(
          if (nrow(anchored) > 0L) "Point: at the anchor.",
          if (!is.null(x$tipping)) {
            "Dashed: the requirement. Cross: its tipping point."
          }
        ),
        collapse = " "
      )
    ) +
    plot_theme()
}

anchor_layers <- function(anchored, limits) {
  if (nrow(anchored) > 0L) {
    orange <- plot_colours[["orange"]]
    bounded <- anchored[!is.na(anchored$conf.low), ]
    list(
      ggplot2::geom_linerange(limits, bounded, colour = orange),
      ggplot2::geom_point(data = anchored, colour = orange)
    )
  }
}

requirement_layers <- function(x, panels) {
  tipping <- x$tipping
  if (is.null(tipping)) {
    return(NULL)
  }
  labels <- metric_names(x$cells)[match(tipping$metric, x$cells$id)]
  tipping$panel <- factor(labels, panels)
  list(
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$bound),
      tipping,
      linetype = "dashed"
    ),
    ggplot2::geom_point(
      ggplot2::aes(y = .data$bound),
      tipping[which(tipping$eta != 0), ],
      shape = 4L,
      size = 3
    )
  )
}
