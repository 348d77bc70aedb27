#' @export
print.transport_recalibration <- function(x, ...) {
  x <- open_result(x)
  print_title(sub("^a r", "R", x$label))
  print_fields(c(Outcome = outcome_text(x$outcome), Update = update_text(x)))
  equation <- x$equation %||% tailored_equation(x)
  if (!is.null(equation)) {
    print_table(equation_columns(equation), end = "")
    print_wrapped(equation_text(equation), "")
  }
  print_table(update_columns(x))
  print_fields(c(
    Supported = paste0(
      x$supported,
      ", the simplest update within one standard error of the lowest error"
    ),
    weighting_fields(x$weighting)
  ))
  print_notes(c(weighting_notes(x$weighting), separation_note(x)))
  invisible(x)
}

# The intercept and the slope that were fitted to the score.
update_text <- function(x) {
  if (is.null(x$equation) || is.null(x$tailored$vcov)) {
    return(NULL)
  }
  table <- tidy(x)
  toString(sprintf(
    "%s %s (%s)",
    ifelse(table$term == "(Intercept)", "intercept", "slope"),
    number_text(table$estimate, table$std.error),
    interval_text(table$conf.low, table$conf.high, table$std.error)
  ))
}

update_columns <- function(x) {
  table <- x$updates
  scale <- rep(c(sort(table$std.error), NA)[1L], nrow(table))
  others <- \(values) replace(number_text(values, scale), table$excess == 0, "")
  columns <- list(
    Update = table$update,
    number_text(table$error, scale),
    `Above lowest` = others(table$excess),
    `Std. error` = others(table$std.error)
  )
  names(columns)[2L] <- paste("Cross-validated", outcome_words(x)$squared_error)
  columns
}

equation_columns <- function(equation) {
  values <- equation$coefficients
  list(
    Term = names(values),
    Coefficient = ifelse(is.na(values), "dropped", sprintf("%.6g", values))
  )
}
