# Showing a transport_comparison.

# nolint start: object_name_linter. These names are broom's and base R's.

#' @export
tidy.transport_comparison <- function(
  x,
  conf.level = x$models[[1L]]$level,
  ...
) {
  check_dots(...)
  check_level(conf.level)
  names <- names(open_result(x)$models)
  cells <- bind_rows(lapply(x$models, .subset2, "cells"))
  difference <- cell_estimates(bind_rows(x$differences), conf.level)
  names(difference) <- paste0(
    "difference",
    c("", ".std.error", ".low", ".high")
  )
  size <- dim(x$ranks)
  table <- c(
    list(model = rep(names, each = size[1L])),
    cell_table(
      cells,
      bind_rows(lapply(x$models, \(x) result_estimates(x, x$cells, conf.level)))
    ),
    list(rank = c(x$ranks)),
    difference
  )
  vec_slice(new_frame(table), c(t(matrix(seq_along(x$ranks), size[1L]))))
}

# nolint end

#' @export
coef.transport_comparison <- function(object, ...) {
  vapply(open_result(object)$models, function(x) coef(x, ...)[[1L]], 0)
}

#' @export
weights.transport_comparison <- function(object, ...) {
  weights(open_result(object)$weighting, ...)
}

#' @export
nobs.transport_comparison <- function(object, ...) {
  nobs(open_result(object)$weighting)
}

#' @param x A `transport_comparison`.
#' @param estimator String.
#' @return That estimator's rows of `tidy()`, with a `label` for the metric.
#' @noRd
comparison_rows <- function(x, estimator = x$models[[1L]]$cells$estimator[1L]) {
  table <- tidy(x)
  table$label <- rep(metric_names(x$models[[1L]]$cells), each = ncol(x$ranks))
  table[table$estimator == estimator, ]
}

#' @export
print.transport_comparison <- function(x, ...) {
  x <- open_result(x)
  best <- x$models[[1L]]
  fields <- lapply(x$models, `[[`, "fields")
  refitted <- Filter(function(x) "Validation" %in% names(x), fields)
  print_title(sub(
    "^\\w+",
    if (is.null(best$predicts_target)) "Tests compared" else "Models compared",
    best$title
  ))
  print_fields(c(
    best$fields[setdiff(
      names(best$fields),
      c("Model", "Test", "Threshold", "Validation")
    )],
    Models = toString(sprintf(
      "%s (%s)",
      names(fields),
      vapply(fields, `[[`, "", 1L)
    )),
    Thresholds = if ("Threshold" %in% names(best$fields)) {
      paste(
        names(fields),
        vapply(fields, `[[`, "", "Threshold"),
        collapse = "; "
      )
    },
    Estimator = estimator_labels(best)[1L],
    Validation = if (length(refitted) > 0L) {
      paste0(
        sub(",.*", "", refitted[[1L]][["Validation"]]),
        if (length(refitted) < length(fields)) {
          sprintf(" (%s)", toString(names(refitted)))
        }
      )
    }
  ))
  for (columns in comparison_tables(x)) {
    print_table(columns, end = "")
  }
  cat("\n")
  print_fields(c(
    Difference = paste("each model less", x$reference),
    weighting_fields(x$weighting),
    performance_shift(best)
  ))
  print_notes(c(
    weighting_notes(x$weighting),
    comparison_notes(x),
    sampling_cost_text(x)
  ))
  invisible(x)
}

# One for each metric.
comparison_tables <- function(x) {
  table <- comparison_rows(x)
  naive <- comparison_rows(x, "naive")
  lapply(unique(table$label), function(label) {
    rows <- table$label == label
    comparison_columns(x, table[rows, ], naive$estimate[rows])
  })
}

comparison_columns <- function(x, table, naive) {
  scale <- c(sort(table$difference.std.error), NA)[1L]
  scale <- rep(pmax(scale, min(table$std.error) / 100), nrow(table))
  other <- function(text) replace(text, table$model == x$reference, "")
  columns <- list(
    table$model,
    number_text(table$estimate, scale),
    Difference = other(number_text(table$difference, scale)),
    other(interval_text(table$difference.low, table$difference.high, scale)),
    `In source` = number_text(naive, scale)
  )
  best <- x$models[[1L]]
  names(columns)[c(1L, 2L, 4L)] <- c(
    table$label[1L],
    "Estimate",
    interval_heading(best$level)
  )
  columns[c(
    TRUE,
    TRUE,
    TRUE,
    best$inference != "none",
    !all(is.na(naive)) && !x$weighting$size$alone
  )]
}

# A note that every model has is said once.
comparison_notes <- function(x) {
  notes <- lapply(x$models, `[[`, "notes")
  common <- Reduce(intersect, notes)
  own <- Map(
    \(name, x) sprintf("%s: %s", name, setdiff(x, common)),
    names(notes),
    notes
  )
  c(common, unlist(own, use.names = FALSE))
}

#' @export
plot.transport_comparison <- function(x, ...) {
  check_dots(...)
  table <- comparison_rows(open_result(x))
  table[c("estimate", "conf.low", "conf.high")] <-
    table[c("difference", "difference.low", "difference.high")]
  draw_apart(
    forest_plot,
    table,
    table$model,
    rep("difference", nrow(table)),
    table$label,
    x$models[[1L]]$level,
    paste("Difference from", x$reference),
    null = 0
  )
}
