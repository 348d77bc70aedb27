#' @rdname transport_weights-methods
#' @export
summary.transport_weights <- function(object, ...) {
  object <- open_result(object)
  check_dots(...)
  structure(
    list(
      weights = object,
      balance = tidy(object),
      heaviest = if (!is.null(object$study)) heaviest_rows(object)
    ),
    class = "summary.transport_weights"
  )
}

heaviest_rows <- function(weighting) {
  table <- weighted_source(weighting)
  table$.share <- table$.weight / sum(table$.weight)
  columns <- c(
    among(formula_columns(weighting$adjust$formula), names(table)),
    ".weight",
    ".share"
  )
  table[utils::head(order(-table$.weight), 5L), columns]
}

#' @export
print.summary.transport_weights <- function(x, ...) {
  print_title("Source, weighted source and target")
  if (nrow(x$balance) > 0L) {
    print_table(balance_columns(x$balance))
    print_wrapped(
      paste(
        "Mean (SD) or percentage. Before and after: standardised difference",
        "from the target, before and after weighting."
      ),
      ""
    )
  }
  if (!is.null(x$heaviest)) {
    cat("\nHeaviest source rows\n")
    print(x$heaviest, digits = 3L)
  }
  cat("\n")
  print_fields(weighting_fields(x$weights))
  print_notes(weighting_notes(x$weights))
  invisible(x)
}

balance_labels <- function(balance) {
  ifelse(
    is.na(balance$level),
    balance$variable,
    paste0(balance$variable, ": ", balance$level)
  )
}

balance_columns <- function(balance) {
  describe <- function(population) {
    mean <- balance[[population]]
    scale <- balance$target_sd / 5
    sd <- number_text(balance[[paste0(population, "_sd")]], scale)
    centre <- ifelse(
      balance$is_date,
      format(.Date(floor(mean))),
      number_text(mean, scale)
    )
    ifelse(
      is.na(balance$level),
      sprintf("%s (%s)", centre, sd),
      sprintf("%.1f%%", 100 * mean)
    )
  }
  difference <- function(x) sprintf("%.2f", round(x, 2L) + 0)
  list(
    Covariate = balance_labels(balance),
    Source = describe("source"),
    Weighted = describe("weighted"),
    Target = describe("target"),
    Before = difference(balance$difference_before),
    After = difference(balance$difference_after)
  )
}
