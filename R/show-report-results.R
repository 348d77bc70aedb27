# The sections of a report that give its results.

# A list with names has several models.
report_equations <- function(results) {
  unlist(lapply(seq_along(results), function(j) {
    c(
      md_paragraphs(sprintf("Model %s:", names(results)[j])),
      report_equation(agreed_equation(results[[j]]))
    )
  }))
}

report_comparison <- function(x, figure) {
  tables <- comparison_tables(x)
  c(
    unlist(lapply(tables, md_table)),
    md_paragraphs(sprintf(
      "Each difference is from %s, in the same rows.",
      x$reference
    )),
    md_warnings(comparison_notes(x)),
    figure(
      plot(x),
      "Differences and their intervals.",
      0.8 + ceiling(length(tables) / 3) * (0.8 + 0.2 * length(x$models))
    )
  )
}

report_equation <- function(equation) {
  if (is.null(equation)) {
    return(md_paragraphs(
      "This model has no equation that can be read from it."
    ))
  }
  c(
    md_table(equation_columns(equation)),
    md_paragraphs(paste(
      "Multiply each term by its coefficient, and add.",
      equation_text(equation)
    ))
  )
}

report_performance <- function(x, figure) {
  labels <- label_columns(x, x$cells)
  gaps <- gap_columns(x)
  panels <- length(unique(threshold_labels(x$cells)))
  rows <- nrow(x$cells) / panels
  c(
    md_table(c(labels, estimate_columns(x, x$cells)), length(labels)),
    md_paragraphs(c(
      if (!x$weighting$size$alone && "naive" %in% x$cells$estimator) {
        "The naive estimate is the source's own performance, for comparison."
      },
      sprintf("Intervals are %s.", interval_method(x))
    )),
    if (!is.null(gaps)) {
      c(md_paragraphs("The gaps between subgroups are:"), md_table(gaps, 2L))
    },
    md_warnings(performance_notes(x)),
    figure(
      plot(x),
      "Estimates and intervals.",
      0.8 + ceiling(panels / 3) * (0.8 + 0.2 * rows)
    )
  )
}

report_shift <- function(x, figure) {
  sites <- if (length(x$sites$tested) > 0L) transport_sites(x)
  c(
    md_fields(performance_shift(x)),
    if (!is.null(sites)) {
      c(
        md_table(site_summary(sites)),
        md_paragraphs(site_legend(sites)),
        md_warnings(sites$notes),
        figure(
          plot(sites),
          "Each site, estimated from the others.",
          1 +
            ceiling(length(unique(sites$table$label)) / 4) *
              (0.6 + 0.16 * length(x$sites$tested))
        )
      )
    }
  )
}

report_curves <- function(subject, x, figure, threads) {
  types <- if (isTRUE(x$marker)) "roc" else outcome_kind(x$outcome)$curves
  draw <- function(type) {
    curve <- suppressMessages(transport_curve(subject, type, threads = threads))
    caption <- sprintf(
      "%s, with pointwise %ss.",
      paste0(
        curve_kinds()[[type]]$title,
        sprintf(" at time %s", x$outcome$horizon)
      ),
      interval_heading(curve$level)
    )
    c(
      figure(plot(curve), caption, 5),
      md_warnings(setdiff(curve$notes, weighting_notes(x$weighting)))
    )
  }
  lines <- lapply(types, function(type) or_reason(draw(type)))
  unlist(unique(lines))
}

report_modifiers <- function(x, figure, threads) {
  modifiers <- transport_modifiers(x, threads = threads)
  c(
    md_fields(modifier_fields(modifiers)),
    md_table(modifier_columns(modifiers)),
    md_paragraphs(modifier_legend),
    md_warnings(modifiers$notes),
    figure(
      plot(modifiers),
      "The covariate with the largest part in the gap.",
      6.5
    )
  )
}

report_tilt <- function(tilt, figure) {
  panels <- length(setdiff(tilt$cells$id, "eta"))
  c(
    md_paragraphs(
      if (tilt$label) {
        "Suppose instead that only the share of cases differs (label shift)."
      } else {
        "Suppose that the populations' outcomes differ beyond the covariates."
      }
    ),
    md_fields(tilt_fields(tilt)),
    md_table(tilt_columns(tilt)),
    md_fields(tipping_text(tilt)),
    md_warnings(tilt$notes),
    figure(
      plot(tilt),
      "Each metric over the range of eta.",
      1 + 1.7 * ceiling(panels / 3)
    )
  )
}
