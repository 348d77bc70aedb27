# Signs that a time to an event, or its predicted risk, is not what was meant.

#' Warn of risks that look like survival, or like those of another time scale
#' @param study One model's study.
#' @param follow_up The longest time that the model was trained on, or `NULL`.
#' @return The warnings' text.
#' @noRd
doubtful_risks <- function(study, follow_up) {
  if (is.null(study$censoring)) {
    return(NULL)
  }
  rows <- slice_columns(
    study$rows[c("prediction", "y")],
    which(study$rows$labelled & !is_lost(study))
  )
  trend <- suppressWarnings(stats::cor(rows$prediction, rows$y)) *
    sqrt(length(rows$y))
  longest <- max(study$rows$time)
  notes <- c(
    if (isTRUE(trend < -3)) {
      paste(
        "Higher predictions go with fewer events. If they are chances of",
        "survival, give one minus them."
      )
    },
    if (isTRUE(abs(log(longest / follow_up)) > log(6))) {
      sprintf(
        paste(
          "Follow-up runs to %.4g in the model's training rows and to %.4g in",
          "the source. Check that both have one unit of time."
        ),
        follow_up,
        longest
      )
    }
  )
  caution_each("censoring", notes)
  notes
}

# `status == 1` makes a loss to follow-up of a death that is coded 2.
mention_other_states <- function(term, part) {
  column <- if (rlang::is_call(term, "==") && is.name(term[[2L]])) {
    part$table[[as.character(term[[2L]])]]
  }
  if (length(distinct_labels(column)) > 2L) {
    mention(
      "outcome",
      phrase(c(
        "{.code {code_text(term)}} counts every other",
        "value as censored. If one is",
        "an event that forestalls this one, the risk is overstated: write",
        "{.code Surv(time, factor(status))} and name the {.arg event}."
      ))
    )
  }
}
