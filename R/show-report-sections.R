# What a report says.

#' @param x A `transport_performance` or a `transport_comparison`.
#' @param tilt A `transport_tilt`, or `NULL`.
#' @param figure From `md_figure()`.
#' @param threads Integer.
#' @return Lines of Markdown.
#' @noRd
report_sections <- function(x, tilt, figure, threads) {
  comparison <- if (inherits(x, "transport_comparison")) x
  x <- comparison$models[[1L]] %||% x
  x$weighting <- comparison$weighting %||% x$weighting
  last <- share_nuisances(last_horizon(x), threads)
  of_model <- !is.null(x$predicts_target)
  moved <- !x$weighting$size$alone
  single <- of_model && is.null(comparison)
  sections <- Filter(
    length,
    list(
      `Question and design` = or_reason(report_design(x, of_model, comparison)),
      Methods = md_paragraphs(report_methods(x, comparison)),
      Rows = or_reason(report_rows(x$weighting)),
      Populations = or_reason(report_populations(x$weighting)),
      Overlap = if (moved) or_reason(report_overlap(x$weighting, figure)),
      Model = if (of_model) report_equations(comparison$models %||% list(x)),
      Performance = or_reason(
        if (is.null(comparison)) {
          report_performance(x, figure)
        } else {
          report_comparison(comparison, figure)
        }
      ),
      `Outcome shift` = if (of_model && (moved || !is.null(x$sites))) {
        or_reason(report_shift(x, figure))
      },
      Curves = if (of_model || isTRUE(x$marker)) {
        or_reason(report_curves(comparison %||% last, last, figure, threads))
      },
      `What modifies the error` = if (single && moved) {
        or_reason(report_modifiers(last, figure, threads))
      },
      `Sensitivity analysis` = if (single && (moved || !is.null(tilt))) {
        or_reason(report_tilt(
          tilt %||% transport_tilt(last, threads = threads),
          figure
        ))
      },
      Assumptions = md_list(report_assumptions(x, of_model)),
      `TRIPOD+AI items` = if (of_model) report_checklist(x),
      References = report_references(x, of_model),
      Versions = report_versions(x)
    )
  )
  unlist(
    Map(
      \(heading, lines) c(md_heading(heading), lines),
      names(sections),
      sections
    ),
    use.names = FALSE
  )
}

# Warnings are in the notes that each part prints.
or_reason <- function(lines) {
  tryCatch(
    suppressWarnings(lines, classes = "transportpred_warning"),
    transportpred_error = function(problem) {
      md_paragraphs(paste(
        "Not available.",
        cli::ansi_strip(problem$message[[1L]])
      ))
    }
  )
}

report_design <- function(x, of_model, comparison) {
  size <- x$weighting$size
  subject <- if (of_model) "model predict" else "test classify"
  if (!is.null(comparison)) {
    x$fields[[1L]] <- toString(names(comparison$models))
  }
  question <- if (size$alone) {
    sprintf("How well does the %s in the sample?", subject)
  } else {
    paste(
      sprintf("How well will the %s in the target population?", subject),
      if (size$nested) {
        "The target is a cohort, and the source its part with outcomes."
      } else {
        "The target and the source were sampled separately."
      },
      "The source is weighted to stand for the target."
    )
  }
  fields <- weighting_fields(x$weighting)
  c(
    md_paragraphs(question),
    md_fields(c(x$fields, fields[names(fields) != "Overlap"])),
    if (length(x$weighting$overlap$alarms) > 0L) {
      md_warnings(
        "Overlap is weak, so these estimates may mislead. See Overlap."
      )
    }
  )
}

report_rows <- function(weighting) {
  flow <- weighting$size$flow
  counts <- list(
    Table = rownames(flow),
    Given = count_text(flow[, 1L]),
    `Left out` = count_text(flow[, 1L] - flow[, 2L]),
    Analysed = count_text(flow[, 2L])
  )
  events <- sprintf(
    "The source's analysed rows have %s events.",
    count_text(weighting$size[["events"]])
  )
  c(
    if (!is.null(flow)) md_table(counts),
    md_paragraphs(events),
    md_list(weighting$notes)
  )
}

report_populations <- function(weighting) {
  balance <- tidy(weighting)
  titled <- balance$variable %in% names(weighting$titles)
  balance$variable[titled] <- weighting$titles[balance$variable[titled]]
  if (weighting$size$alone) {
    columns <- if (nrow(balance) > 0L) balance_columns(balance)[1:2]
    return(
      if (!is.null(columns)) {
        c(md_table(columns), md_paragraphs("Mean (SD) or percentage."))
      }
    )
  }
  c(
    if (nrow(balance) > 0L) md_table(balance_columns(balance)),
    md_paragraphs(c(
      paste(
        "Mean (SD) or percentage. Before and after: standardised difference",
        "from the target, before and after weighting."
      ),
      table_words(weighting)$balance
    ))
  )
}

report_overlap <- function(weighting, figure) {
  rows <- nrow(tidy(weighting))
  c(
    md_paragraphs(paste("The check's verdict:", overlap_text(weighting))),
    md_warnings(weighting$overlap$alarms),
    if (rows > 0L) {
      c(
        figure(
          plot(weighting, "balance"),
          "Balance before and after weighting.",
          1.6 + 0.22 * rows
        ),
        or_reason(figure(
          plot(weighting),
          "The populations where they differ most.",
          3.2
        ))
      )
    }
  )
}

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
      equation$reading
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

report_assumptions <- function(x, of_model) {
  size <- x$weighting$size
  needs <- c(
    labelled = "The labels were drawn as stated; their estimates need no more.",
    doubly_robust = "Either the weights or the outcome model is right.",
    weighting = "The weights are right.",
    outcome = "The outcome model is right.",
    model_based = "The model itself describes the outcome's distribution."
  )
  c(
    if (size$alone) {
      if (of_model) {
        "The sample represents the population of interest."
      } else {
        "The sample represents the cases and non-cases of interest."
      }
    } else {
      c(
        paste(
          "People alike in the adjustment terms have the same",
          if (of_model) "outcomes" else "test results, given their disease,",
          "in both populations, measured in the same way.",
          if (is.null(x$labels %||% x$sites)) {
            "These data cannot check this."
          } else {
            "See Outcome shift."
          }
        ),
        "Every kind of person in the target can occur in the source.",
        stats::na.omit(needs[x$cells$estimator[1L]])
      )
    },
    outcome_words(x)$assumption,
    if (isTRUE(x$outcome$late)) {
      "The time of entry says nothing of the outcome or the covariates."
    },
    if (!is.null(x$weighting$imputed)) {
      "Values are missing at random, and the imputation models are right."
    },
    table_words(x$weighting)$assumption,
    if (identical(x$validation$scheme, "external")) {
      "The model was not trained on the source's rows."
    }
  )
}

report_versions <- function(x) {
  packages <- report_packages(x)
  versions <- vapply(packages, \(name) format(utils::packageVersion(name)), "")
  md_paragraphs(sprintf(
    "Report written on %s with R %s, %s.",
    Sys.Date(),
    getRversion(),
    toString(paste(packages, versions))
  ))
}
