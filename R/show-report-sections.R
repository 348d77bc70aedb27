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
  single <- of_model & is.null(comparison)
  writers <- list(
    `Question and design` = \() {
      or_reason(report_design(x, of_model, comparison))
    },
    Methods = \() md_paragraphs(report_methods(x, comparison)),
    Rows = \() or_reason(report_rows(x$weighting)),
    Populations = \() or_reason(report_populations(x$weighting)),
    Overlap = \() if (moved) or_reason(report_overlap(x$weighting, figure)),
    Model = \() if (of_model) report_equations(comparison$models %||% list(x)),
    Performance = \() {
      or_reason(
        if (is.null(comparison)) {
          report_performance(x, figure)
        } else {
          report_comparison(comparison, figure)
        }
      )
    },
    `Outcome shift` = \() {
      if (all(of_model, moved | !is.null(x$sites))) {
        or_reason(report_shift(x, figure))
      }
    },
    Curves = \() {
      if (any(of_model, x$marker)) {
        or_reason(report_curves(comparison %||% last, last, figure, threads))
      }
    },
    `What modifies the error` = \() {
      if (all(single, moved)) {
        or_reason(report_modifiers(last, figure, threads))
      }
    },
    `Sensitivity analysis` = \() {
      if (all(single, moved | !is.null(tilt))) {
        or_reason(report_tilt(
          tilt %||% transport_tilt(last, threads = threads),
          figure
        ))
      }
    },
    Assumptions = \() md_list(report_assumptions(x, of_model)),
    `TRIPOD+AI items` = \() if (of_model) report_checklist(x),
    References = \() report_references(x, of_model),
    Versions = \() report_versions(x)
  )
  sections <- Filter(
    length,
    with_progress(writers, \(write) write(), "Writing")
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
      "Given those terms, the time of entry says nothing of risk either."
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
