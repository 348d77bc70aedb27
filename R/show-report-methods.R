# The parts of a report that a journal asks for: methods, checklist, references.

#' @param x A `transport_performance`.
#' @param comparison The `transport_comparison` that it is part of, or `NULL`.
#' @return One paragraph.
#' @noRd
report_methods <- function(x, comparison) {
  fields <- x$fields[
    if (is.null(comparison)) TRUE else names(x$fields) == "Subgroups"
  ]
  described <- \(name, text) sprintf(text, fields[among(name, names(fields))])
  sentences <- c(
    aim_sentence(x),
    described("Model", "The model was: %s."),
    described("Threshold", "The threshold was %s."),
    described("Prevalence", "The prevalence was %s."),
    described(
      "Standardised",
      "Sensitivity and specificity were standardised %s."
    ),
    design_sentences(x$weighting$size),
    if (!x$weighting$size$alone) weighting_sentences(x),
    described("Outcome model", "The outcome model was a %s."),
    described("Added terms", "We added %s."),
    described("Capped", "We capped %s."),
    censoring_sentence(x$weighting$censoring, x$outcome$horizon),
    validation_sentence(x),
    described("Subgroups", "Performance was also estimated in subgroups %s."),
    if (!is.null(comparison)) {
      sprintf(
        paste(
          "The %d candidates were judged in the same rows,",
          "and their differences were paired."
        ),
        length(comparison$models)
      )
    },
    missing_sentence(x$weighting),
    sprintf(
      "We give %s%% confidence intervals, %s.",
      exact_text(100 * x$level),
      interval_method(x)
    ),
    if (length(x$sites$tested) >= site_rules$fewest) {
      sprintf(
        paste(
          "We left out %s of the source in turn, and fitted a random-effects",
          "model to their deviations to give an interval for a new site."
        ),
        tested_text(length(x$sites$tested), x$sites$total)
      )
    },
    "The analysis used the R package transportpred."
  )
  paste(sentences, collapse = " ")
}

aim_sentence <- function(x) {
  size <- x$weighting$size
  rows <- if (size$alone) {
    sprintf("a sample of %s", count_text(size$source))
  } else {
    sprintf(
      "a target %s of %s, from the outcomes of a source sample of %s",
      if (size$nested) "cohort" else "sample",
      count_text(size$target),
      count_text(size$source)
    )
  }
  sprintf(
    "We estimated these measures in %s: %s. The outcome was %s.",
    rows,
    toString(distinct(x$cells$label)),
    x$fields[[among(c("Outcome", "Disease"), names(x$fields))]]
  )
}

design_sentences <- function(size) {
  sampling <- size[["sampling"]]
  c(
    sprintf(
      "Estimates and intervals allowed for the %s's %s.",
      names(sampling),
      sampling
    ),
    if (size$clusters > 0L && !"survey design" %in% sampling) {
      sprintf("Intervals allowed for %s clusters.", count_text(size$clusters))
    },
    sprintf(
      "%s had a competing event first, and counted as non-events.",
      count_text(size[["competing"]])
    )
  )
}

weighting_sentences <- function(x) {
  estimators <- c(
    labelled = paste(
      "came from the target's own labels, weighted by the inverse of their",
      "probabilities and augmented by an outcome model"
    ),
    doubly_robust = paste(
      "were doubly robust: they combined those",
      "weights with a regression of the",
      "outcome in the source"
    ),
    weighting = "were weighted means of the source",
    outcome = "averaged a regression of the outcome over the target",
    model_based = "took the model's own predictions to be right",
    naive = "were the source's own"
  )
  c(
    sprintf(
      paste(
        "Following Steingrimsson, Gatsonis and Dahabreh (2021), the source was",
        "weighted to resemble the target (%s)."
      ),
      weighting_fields(x$weighting)[["Weights"]]
    ),
    sprintf("Weights were capped at their %s quantile.", x$weighting$trim),
    sprintf("The main estimates %s.", estimators[[x$cells$estimator[1L]]]),
    sprintf("Labels were known for %s.", x$labels)
  )
}

censoring_sentence <- function(text, horizon) {
  sub(
    "(\\S+) events, (\\S+) lost before the horizon; weighted by (.*)",
    paste0(
      "By time ",
      toString(horizon),
      ", \\1 of the source had had the event, and \\2 had been ",
      "lost. Those not lost were weighted by the inverse of their chance of ",
      "staying in follow-up, from \\3."
    ),
    text
  )
}

validation_sentence <- function(x) {
  if (!identical(x$validation$scheme %||% "external", "external")) {
    sprintf(
      "What was fitted to the source was validated thus: %s.",
      validation_text(x$validation)
    )
  }
}

missing_sentence <- function(weighting) {
  if (!is.null(weighting$imputed)) {
    sprintf(
      paste(
        "Missing values were imputed %d times, and",
        "results were pooled by Rubin's rules."
      ),
      weighting$imputed
    )
  } else if (length(weighting$notes) > 0L) {
    "Rows that were left out or recoded are counted under Rows."
  } else {
    "No analysed value was missing."
  }
}

report_checklist <- function(x) {
  updated <- startsWith(x$fields[["Model"]], "a recalibrated")
  items <- rbind(
    c("11", "Missing data", "Methods; Rows"),
    if (!is.null(x$sites)) {
      c("12d, 23b", "Differences between clusters", "Outcome shift")
    },
    c("12e", "Measures of performance", "Methods"),
    if (updated) c("12f, 24", "Model updating", "Model; Performance"),
    if (!is.null(agreed_equation(x))) {
      c("12g, 22", "How predictions are made", "Model")
    },
    c("20a, 21", "Participants and events", "Rows"),
    c("20b", "Their characteristics", "Populations"),
    c("23a", "Performance, with intervals", "Performance")
  )
  c(
    md_table(
      list(Item = items[, 1L], Topic = items[, 2L], Section = items[, 3L]),
      3L
    ),
    md_paragraphs(paste(
      "The checklist's other items, such as the setting, the dates and how the",
      "outcome was measured, are for the authors to supply."
    ))
  )
}

report_references <- function(x, of_model) {
  md_list(c(
    if (!x$weighting$size$alone) {
      paste(
        "Steingrimsson JA, Gatsonis C, Dahabreh IJ (2021). Transporting a",
        "prediction model for use in a new target population. Preprint."
      )
    },
    if (of_model) {
      paste(
        "Collins GS, Moons KGM, Dhiman P, et al. (2024). TRIPOD+AI statement:",
        "updated guidance for reporting clinical prediction models that use",
        "regression or machine learning methods. BMJ 385:e078378."
      )
    },
    vapply(c("base", report_packages(x)[-1L]), package_reference, "")
  ))
}

package_reference <- function(name) {
  entry <- utils::citation(name)[[1L]]
  authors <- format(entry$author, include = c("given", "family"))
  sprintf(
    "%s (%s). %s.",
    toString(authors),
    toString(entry$year),
    gsub("[{}]", "", entry$title)
  )
}

report_packages <- function(x) {
  c(
    "transportpred",
    outcome_words(x)$package,
    table_words(x$weighting)$package,
    if (!is.null(x$weighting$imputed)) "mice"
  )
}
