# Which of a study's columns get stand-ins; see `R/term-recoding.R`.

#' @param study A study with its frame.
#' @param columns Character: those that may be recoded.
#' @inheritParams build_study
#' @return The study with its `recodings`, and notes on them.
#' @noRd
recode_study <- function(study, columns, formulas, settings) {
  if (settings$na_action != "indicator" && is.null(settings$pool_levels)) {
    return(study)
  }
  labelled <- study$rows$labelled
  poolable <- without(columns, compared_columns(formulas))
  gaps <- lapply(stats::setNames(nm = columns), study_gaps, study)
  learn <- function(name) {
    if (sum(labelled[gaps[[name]]]) == sum(labelled)) {
      refuse("missing", "Column {.field {name}} is missing in every source row.
                         Leave it out.")
    }
    learn_recoding(
      study$frame[[name]],
      labelled,
      length(gaps[[name]]) > 0L,
      if (name %in% poolable) settings$pool_levels
    )
  }
  recodings <- settings$recodings %||%
    Filter(length, lapply(stats::setNames(nm = columns), learn))
  study$frame <- recode_frame(study$frame, recodings)
  study$recodings <- recodings
  notes <- c(indicator_note(gaps, study), pooling_note(recodings))
  add_notes(study, without(notes, study$notes))
}

# A term such as `ward == "icu"` needs the labels as they are.
compared_columns <- function(formulas) {
  computed <- unlist(lapply(formulas, \(x) parse_formula(x)$computed))
  plain <- function(x) rlang::is_call(x, c("factor", "as.factor"), n = 1L)
  unlist(lapply(Filter(Negate(plain), computed), all.vars))
}

study_gaps <- function(name, study) {
  gaps <- missing_rows(.subset2(study$frame, name))
  if (name %in% study$covariates) gaps else gaps[gaps <= source_size(study)]
}

indicator_note <- function(gaps, study) {
  gaps <- gaps[order(-lengths(gaps))[seq_len(sum(lengths(gaps) > 0L))]]
  amount <- row_weights(study)
  shares <- function(span) {
    share <- function(rows) sum((amount * span)[rows]) / sum(amount * span)
    percent_text(vapply(gaps, share, 0))
  }
  if (length(gaps) > 0L) {
    target <- sprintf(", %s of the target", shares(study$rows$target))
    listed_note(
      "Missingness is a covariate",
      sprintf(
        "%s (%s of the source%s)",
        names(gaps),
        shares(study$rows$labelled),
        ifelse(names(gaps) %in% study$covariates, target, "")
      )
    )
  }
}

pooling_note <- function(recodings) {
  pooled <- lengths(field_of(recodings, "pooled"))
  pooled <- pooled[pooled > 0L]
  if (length(pooled) > 0L) {
    listed_note(
      "Rare and new labels are pooled",
      sprintf("%d of %s", pooled, names(pooled))
    )
  }
}

listed_note <- function(heading, items) {
  if (length(items) > 5L) {
    items <- c(items[1:4], paste("and", length(items) - 4L, "more columns"))
  }
  sprintf("%s: %s.", heading, paste(items, collapse = "; "))
}

# A study's frame with the columns as the user gave them.
given_frame <- function(study) restore_frame(study$frame, study$recodings)

given_source <- function(study) {
  restore_frame(source_frame(study), study$recodings)
}

#' What `new_rows_design()` needs to know of some columns
#' @param study A study.
#' @param columns Character.
#' @param rows Logical, by row: those to learn from.
#' @noRd
column_prototypes <- function(study, columns, rows) {
  frame <- given_frame(study)
  lapply(.subset(frame, among(columns, names(frame))), \(x) {
    column_prototype(x[rows])
  })
}
