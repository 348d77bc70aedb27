# Printing and tidying a transport_modifiers.

#' @export
print.transport_modifiers <- function(x, ...) {
  print_title("Prediction error modifiers")
  print_fields(modifier_fields(x))
  print_table(modifier_columns(x))
  print_wrapped(modifier_legend, "")
  print_notes(c(weighting_notes(x$weighting), x$notes))
  invisible(x)
}

modifier_legend <- paste(
  "p: does the error in the source vary with this covariate? Part of gap:",
  "what its shift adds to the error, given the others."
)

modifier_fields <- function(x) {
  scale <- utils::tail(tidy(x)$std.error, 1L)
  text <- if (x$weighting$size$alone) {
    paste(number_text(x$errors$source), "in the sample")
  } else {
    sprintf(
      "%s in the target (%s), %s in the source",
      number_text(x$errors$target, scale),
      x$errors$estimator,
      number_text(x$errors$source, scale)
    )
  }
  stats::setNames(text, x$label)
}

modifier_columns <- function(x) {
  table <- tidy(x)
  scale <- rep(table$std.error[nrow(table)], nrow(table))
  p_text <- function(p) {
    ifelse(is.na(p), "", ifelse(p < 1e-4, "<0.0001", sprintf("%.4f", p)))
  }
  columns <- list(
    Covariate = table$covariate,
    p = p_text(table$p.value),
    `p (Holm)` = p_text(table$p.holm),
    `Part of gap` = number_text(table$estimate, scale),
    interval_text(table$conf.low, table$conf.high, scale)
  )
  names(columns)[5L] <- interval_heading(x$level)
  # With no target there is no gap.
  if (x$weighting$size$alone) {
    lapply(columns[1:3], utils::head, -2L)
  } else {
    columns
  }
}

#' @export
tidy.transport_modifiers <- function(x, ...) {
  check_dots(...)
  open_result(x)$table
}
