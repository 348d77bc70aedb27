#' @export
print.transport_weights <- function(x, ...) {
  x <- open_result(x)
  print_title("Weights for the source to stand for the target")
  print_fields(weighting_fields(x))
  print_notes(weighting_notes(x))
  invisible(x)
}

weighting_fields <- function(x) {
  x <- open_result(x)
  size <- x$size
  if (size$alone) {
    return(c(
      Rows = toString(c(
        count_text(size$source),
        sprintf("with its %s", size[["sampling"]]),
        if (size$clusters > 0L) {
          paste("in", count_text(size$clusters), "clusters")
        }
      )),
      Censoring = x$censoring,
      Imputed = imputed_text(x)
    ))
  }
  c(
    Rows = populations_text(x),
    Target = size$reduction,
    Weights = paste0(
      if (x$method == "logistic") {
        if (size$nested) "inverse probability, " else "inverse odds, "
      },
      method_text(new_method(x$method, x$settled)),
      " on ",
      code_text(x$adjust$formula[[2L]]),
      if (length(x$balanced) > 0L) " and the predictions",
      if (length(x$adjust$added) > 0L) {
        sprintf(" (added: %s)", toString(x$adjust$added))
      },
      if (length(x$adjust$unseen) > 0L) {
        sprintf(" (not in the target: %s)", toString(x$adjust$unseen))
      },
      if (length(x$adjust$unmatched) > 0L) {
        sprintf(" (read but not matched: %s)", toString(x$adjust$unmatched))
      }
    ),
    Trimmed = if (!is.null(x$trim)) {
      sprintf("%s capped at the %s quantile", rows_text(x$capped), x$trim)
    },
    Censoring = x$censoring,
    Overlap = overlap_text(x),
    Imputed = imputed_text(x)
  )
}

populations_text <- function(x) {
  size <- x$size
  paste0(
    count_text(size$source),
    " source",
    if (size$nested) " in a cohort of " else " and ",
    if (isTRUE(size$estimated)) "about ",
    count_text(size$target),
    if (!size$nested) " target",
    sprintf(" (a %s)", table_words(x)$name),
    if (size$clusters > 0L) {
      paste0(
        "; ",
        count_text(size$clusters),
        " clusters",
        if (isTRUE(size$sampled)) " in the rows drawn"
      )
    }
  )
}

imputed_text <- function(x) {
  if (!is.null(x$imputed)) {
    paste(
      x$imputed,
      "times, pooled by Rubin's rules. Weights, tuning and overlap figures are",
      "those of the first imputation."
    )
  }
}

overlap_text <- function(x) {
  overlap <- x$overlap
  worst <- worst_balance(overlap$balance, "difference_after")
  figures <- c(
    paste0(
      "Effective size ",
      count_text(overlap$ess),
      sprintf(" (%s events)", count_text(overlap$ess_events))
    ),
    sprintf("weight sum %.2f", overlap$weight_ratio),
    sprintf(
      "worst standardised difference %.2f (%s)",
      abs(worst$difference_after),
      sub("^[(](.*)[)]$", "\\1", worst$variable)
    ),
    if (!is.null(overlap$largest_row)) {
      paste("largest row", percent_text(overlap$largest_row), "of the error")
    }
  )
  verdict <- if (length(overlap$alarms) > 0L) {
    "WEAK"
  } else {
    "checked, and adequate"
  }
  paste0(verdict, ". ", toString(figures), ".")
}

table_words <- function(weighting) table_kind(weighting$size$table)$words
