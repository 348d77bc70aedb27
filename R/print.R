#' @export
print.transport_weights <- function(x, ...) {
  check_format(x)
  print_title("Weights for the source to stand for the target")
  print_fields(weighting_fields(x))
  print_notes(weighting_notes(x))
  invisible(x)
}

outcome_text <- function(outcome) {
  if (!is.null(outcome$horizon)) {
    return(sprintf("%s (event by time %s)", outcome$label, outcome$horizon))
  }
  if (!outcome$binary || isTRUE(outcome$censored)) {
    return(outcome$label)
  }
  sprintf(
    "%s (event: %s)",
    outcome$label,
    paste(outcome$event, collapse = " or ")
  )
}

validation_text <- function(validation) {
  switch(
    validation$scheme,
    cv = paste0(
      validation$folds,
      "-fold cross-validation, which judges the fitting ",
      "procedure rather than this one fit"
    ),
    split = "fitted on a random half of the rows and judged on the rest",
    apparent = "none: judged on its own training rows, so too optimistic",
    optimism = "its error in its own rows, plus the bootstrap's optimism"
  )
}

weighting_fields <- function(x) {
  size <- x$size
  if (size$alone) {
    return(c(Rows = count_text(size$source), Imputed = imputed_text(x)))
  }
  c(
    Rows = paste0(
      count_text(size$source),
      " source",
      if (size$nested) " in a cohort of " else " and ",
      if (isTRUE(size$estimated)) "about ",
      count_text(size$target),
      if (!size$nested) " target",
      sprintf(" (a %s)", size$kind),
      if (size$clusters > 0L) {
        paste0(
          "; ",
          count_text(size$clusters),
          " clusters",
          if (isTRUE(size$sampled)) " in the rows drawn"
        )
      }
    ),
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
      worst$variable
    ),
    if (!is.null(overlap$largest_row)) {
      paste("largest row", percent_text(overlap$largest_row), "of the error")
    }
  )
  verdict <- if (length(overlap$alarms) > 0L) "WEAK" else "no problem found"
  paste0(verdict, ". ", toString(figures), ".")
}

weighting_notes <- function(x) c(x$overlap$alarms, x$notes)
