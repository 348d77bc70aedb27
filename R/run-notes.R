# Saying why an estimate or an interval is absent.

#' Warn of each, and keep the words for `print()`
#' @param result A list with `cells` and `draws`.
#' @param inference String.
#' @param by_design A list of the reasons that follow from the chosen methods.
#'   Those are worth a warning only if they touch the headline.
#' @return Character.
#' @noRd
report_cells <- function(result, inference, by_design) {
  cells <- unclass(result$cells)
  withheld <- cells$withheld
  withheld[is.na(cells$raw) | inference == "none"] <- NA
  gaps <- if (!all(is.na(withheld))) interval_notes(cells, withheld, by_design)
  notes <- c(
    reason_notes(cells, cells$undefined, "%s is not available: %s."),
    gaps$loud,
    range_notes(cells)
  )
  caution_each("estimate", notes)
  failures <- failure_note(result$draws, cells)
  caution_each("bootstrap", failures)
  c(notes, gaps$quiet, failures)
}

interval_notes <- function(cells, withheld, by_design) {
  quiet <- withheld %in% setdiff(by_design, by_design[[cells$estimator[1L]]])
  lapply(list(loud = quiet, quiet = !quiet), function(others) {
    reasons <- replace(withheld, others, NA)
    reason_notes(cells, reasons, "No interval is given for %s: %s.")
  })
}

#' One note for each reason, naming the estimates as briefly as is exact
#' @param cells From `describe_cells()`.
#' @param reasons Character, by cell; `NA` for none.
#' @param template A format for the estimates and the reason.
#' @noRd
reason_notes <- function(cells, reasons, template) {
  if (all(is.na(reasons))) {
    return(character())
  }
  note <- function(reason) {
    affected <- reasons %in% reason
    whole <- stats::ave(affected, cells$id, FUN = all)
    names <- unique(ifelse(whole, metric_names(cells), cell_names(cells))[
      affected
    ])
    alike <- stats::ave(affected, cells$estimator, FUN = all)
    if (all(alike == affected) && !all(affected)) {
      names <- paste("the", estimator_names(unique(cells$estimator[affected])))
      names <- paste(names, "estimator")
    }
    if (length(names) > 4L) {
      names <- c(names[1:3], paste(length(names) - 3L, "more"))
    }
    text <- sprintf(template, toString(names), reason)
    if (length(names) > 1L) {
      text <- sub(" is not ", " are not ", text, fixed = TRUE)
    }
    sub("^the ", "The ", text)
  }
  vapply(unique(stats::na.omit(reasons)), note, "", USE.NAMES = FALSE)
}

threshold_labels <- function(cells) {
  at <- exact_text(signif(cells$threshold, 4L))
  at[!is.na(cells$rule)] <- cells$rule[!is.na(cells$rule)]
  paste0(
    cells$label,
    ifelse(is.na(cells$threshold), "", paste(" at", at)),
    sprintf(", time %s", cells[["horizon"]])
  )
}

metric_names <- function(cells) {
  within <- ifelse(is.na(cells$subgroup), "", paste0(" [", cells$subgroup, "]"))
  paste0(threshold_labels(cells), within)
}

cell_names <- function(cells) {
  paste(metric_names(cells), "by", estimator_names(cells$estimator))
}

range_notes <- function(cells) {
  outside <- cells$raw < cells$lowest - 1e-9 | cells$raw > cells$highest + 1e-9
  if (!any(outside, na.rm = TRUE)) {
    return(NULL)
  }
  outside <- which(outside)
  sprintf(
    "%s came to %s, outside its range, and is shown at the limit.",
    cell_names(cells)[outside],
    signif(cells$raw[outside], 4L)
  )
}

failure_note <- function(draws, cells) {
  if (is.null(draws)) {
    return(NULL)
  }
  failed <- sum(
    rowSums(!is.finite(draws[, !is.na(cells$raw), drop = FALSE])) > 0
  )
  if (failed > 0L) {
    paste(
      failed,
      "of",
      nrow(draws),
      "bootstrap replicates failed and were left",
      "out; an estimate that lost over a fifth has no interval. The usual",
      "cause is a rare level missing from a resampled source."
    )
  }
}

#' @param texts Character, named by period or site.
#' @param template A format for some of those and a text.
#' @return A note for each of the first few texts, and a count of the rest.
#' @noRd
notes_by_part <- function(texts, template) {
  if (length(texts) == 0L) {
    return(character())
  }
  periods <- lapply(split(names(texts), factor(texts, unique(texts))), distinct)
  shown <- utils::head(periods, 4L)
  rest <- without(distinct(unlist(periods[-(1:4)])), unlist(shown))
  c(
    sprintf(template, vapply(shown, parts_text, ""), names(shown)),
    if (length(rest) > 0L) sprintf("The like holds in %s.", parts_text(rest))
  )
}

parts_text <- function(periods) {
  if (length(periods) > 8L) {
    periods <- c(periods[1:7], paste("and", length(periods) - 7L, "more"))
  }
  toString(periods)
}
