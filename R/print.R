#' @export
print.transport_weights <- function(x, ...) {
  check_format(x)
  print_title("Weights for the source to stand for the target")
  print_fields(weighting_fields(x))
  print_notes(weighting_notes(x))
  invisible(x)
}

#' @export
print.transport_model <- function(x, ...) {
  print_model(x, function(tailored, unweighted) {
    list(
      Tailored = number_text(tailored$estimate, tailored$std.error),
      `Std. error` = number_text(tailored$std.error, tailored$std.error),
      Unweighted = number_text(unweighted$estimate, unweighted$std.error),
      `Std. error` = number_text(unweighted$std.error, unweighted$std.error)
    )
  })
}

#' @export
print.summary.transport_model <- function(x, ...) {
  print_model(
    x$model,
    function(tailored, unweighted) {
      se <- tailored$std.error
      columns <- list(
        Tailored = number_text(tailored$estimate, se),
        `Std. error` = number_text(se, se),
        interval_text(tailored$conf.low, tailored$conf.high, se),
        p = format.pval(tailored$p.value, digits = 2L, eps = 1e-4),
        Unweighted = number_text(unweighted$estimate, se)
      )
      names(columns)[3L] <- interval_heading(x$level)
      columns
    },
    x$level
  )
  invisible(x)
}

print_model <- function(x, columns, level = 0.95) {
  check_format(x)
  tailored <- tidy(x, conf.level = level)
  print_title("Model tailored to the target")
  print_fields(c(
    Model = sprintf(
      "%s (%s, %s link)",
      code_text(x$formula),
      x$family$distribution,
      x$family$link
    ),
    Outcome = if (x$outcome$binary) outcome_text(x$outcome),
    Tailoring = if (x$tailor != 1) paste("weights to the power", x$tailor)
  ))
  print_table(c(
    list(Term = tailored$term),
    columns(tailored, tidy(x, tailored = FALSE))
  ))
  print_fields(weighting_fields(x$weighting))
  dropped <- tailored$term[is.na(tailored$estimate)]
  print_notes(c(
    weighting_notes(x$weighting),
    if (length(dropped) > 0L) {
      sprintf("Dropped as constant or collinear: %s.", toString(dropped))
    },
    separation_note(x),
    saturation_note(x)
  ))
  invisible(x)
}

outcome_text <- function(outcome) {
  if (!outcome$binary) {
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
    apparent = "none: judged on its own training rows, so too optimistic"
  )
}

weighting_fields <- function(x) {
  size <- x$size
  if (size$alone) {
    return(c(Rows = count_text(size$source)))
  }
  c(
    Rows = paste0(
      count_text(size$source),
      " source",
      if (size$nested) " in a cohort of " else " and ",
      count_text(size$target),
      if (!size$nested) " target",
      if (size$clusters > 0L) {
        paste(";", count_text(size$clusters), "clusters")
      }
    ),
    Weights = paste0(
      if (size$nested) "inverse probability" else "inverse odds",
      ", ",
      x$method,
      " on ",
      code_text(x$adjust$formula[[2L]]),
      if (length(x$adjust$added) > 0L) {
        sprintf(" (added: %s)", toString(x$adjust$added))
      },
      if (length(x$adjust$unseen) > 0L) {
        sprintf(" (not in the target: %s)", toString(x$adjust$unseen))
      }
    ),
    Trimmed = if (!is.null(x$trim)) {
      sprintf("%s capped at the %s quantile", rows_text(x$capped), x$trim)
    },
    Overlap = overlap_text(x)
  )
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
