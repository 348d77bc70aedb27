#' @export
print.transport_performance <- function(x, ...) {
  print_performance(x, x$cells)
}

#' @export
print.summary.transport_performance <- function(x, ...) {
  cells <- with_differences(x$result)
  print_performance(
    x$result,
    cells,
    list(df = sprintf("%.1f", cells$df), Raw = number_text(cells$raw))
  )
  invisible(x)
}

print_performance <- function(x, cells, extra = NULL) {
  x <- open_result(x)
  print_title(x$title)
  print_fields(x$fields)
  labels <- label_columns(x, cells)
  print_table(c(labels, estimate_columns(x, cells), extra), length(labels))
  gaps <- gap_columns(x)
  if (!is.null(gaps)) {
    cat("Gaps between subgroups (", estimator_labels(x)[1L], ")\n", sep = "")
    print_table(gaps, 2L)
  }
  print_fields(c(
    weighting_fields(x$weighting),
    performance_shift(x),
    Intervals = interval_method(x)
  ))
  print_notes(c(weighting_notes(x$weighting), performance_notes(x)))
  invisible(x)
}

interval_method <- function(x) {
  switch(
    x$inference,
    influence = "from influence values",
    bootstrap = paste("from", count_text(NROW(x$draws)), "bootstrap replicates")
  )
}

performance_notes <- function(x) {
  unpredicted <- if (isFALSE(x$predicts_target)) {
    "The target has no predictions: `adjust` alone accounts for their shift."
  }
  caveat <- table_words(x$weighting)$caveat %||% unpredicted
  c(x$notes, sampling_cost_text(x), caveat)
}

label_columns <- function(x, cells) {
  metric <- threshold_labels(cells)
  Filter(
    length,
    list(
      Metric = replace(
        metric,
        duplicated(paste(cells$metric, metric)),
        ""
      ),
      Subgroup = if (!anyNA(cells$subgroup)) {
        replace(cells$subgroup, duplicated(cells$id), "")
      },
      Estimator = if (!x$weighting$size$alone) estimator_labels(x, cells)
    )
  )
}

estimate_columns <- function(
  x,
  cells,
  table = result_estimates(x, cells, x$level)
) {
  # A metric's rows share one precision, so that they line up.
  smallest <- function(se) c(sort(se[se > 1e-12]), NA)[1L]
  scale <- stats::ave(table$std.error, cells$metric, FUN = smallest)
  columns <- list(Estimate = number_text(table$estimate, scale))
  if (x$inference != "none") {
    columns$`Std. error` <- number_text(table$std.error, scale)
    columns[[interval_heading(x$level)]] <- interval_text(
      table$conf.low,
      table$conf.high,
      scale
    )
  }
  if (!is.null(table$pred.low)) {
    columns$`Std. error` <- NULL
    text <- interval_text(table$pred.low, table$pred.high, scale)
    columns$`New site` <- replace(text, is.na(table$pred.low), "")
  }
  columns
}

estimator_labels <- function(x, cells = x$cells) {
  label <- function(name) {
    if (name == "difference") {
      return("target - source")
    }
    raw <- !x$normalize &&
      estimators[[name]]$weights %in% c("transport", "steady")
    paste0(estimators[[name]]$label, if (raw) ", unnormalised")
  }
  vapply(cells$estimator, label, "", USE.NAMES = FALSE)
}

# Each subgroup less the first, by the headline estimator.
gap_columns <- function(x) {
  names <- subgroup_names(x)
  if (length(names) < 2L) {
    return(NULL)
  }
  gaps <- subgroup_gaps(x, names[1L], x$level)
  gaps <- lapply(gaps, vec_slice, gaps$cells$estimator == x$cells$estimator[1L])
  c(
    label_columns(x, gaps$cells)[c("Metric", "Subgroup")],
    estimate_columns(x, gaps$cells, gaps$table)
  )
}

# A diagnostic test has neither sites nor labels to be checked by.
performance_shift <- function(x) {
  if (x$weighting$size$alone) {
    return(c(Sites = back_test_text(x$sites)))
  }
  if (!is.null(x$predicts_target)) {
    return(shift_fields(x))
  }
  c(
    Assumed = paste(
      "NOT CHECKED. People with the same covariates and disease have the same",
      "test results in both populations."
    )
  )
}
