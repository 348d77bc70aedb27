# New studies from old ones.

#' @param study A study.
#' @param ...,columns Columns to add to its rows or replace, by name or as a
#'   list. `NULL` removes one.
#' @noRd
with_columns <- function(study, ..., columns = list(...)) {
  for (name in names(columns)) {
    study$rows[[name]] <- columns[[name]]
  }
  study
}

#' @param study A study.
#' @param ... What to record beside its rows, by name.
#' @noRd
with_facts <- function(study, ...) {
  study[...names()] <- list(...)
  study
}

# Some rows of a study, each with the share that it has in the whole.
study_portion <- function(study, rows) {
  study$rows$amount <- row_weights(study)
  study$rows$late <- NULL
  take_rows(study, rows)
}

#' Tell the user now, and again whenever the result is printed
#' @noRd
add_notes <- function(study, notes) {
  mention("rows", notes)
  study$notes <- c(study$notes, notes)
  study
}

#' @param study A study.
#' @param rows Integer positions, in increasing order.
#' @noRd
slice_study <- function(study, rows) check_row_counts(take_rows(study, rows))

take_rows <- function(study, rows) {
  study$censorer <- NULL
  study$frame <- vec_slice(study$frame, rows)
  study$rows <- lapply(study$rows, function(x) {
    if (is.list(x)) slice_columns(x, rows) else vec_slice(x, rows)
  })
  study
}

drop_study_rows <- function(study, rows, notes) {
  if (length(rows) == 0L) {
    return(study)
  }
  slice_study(add_notes(study, notes), seq_len(study_height(study))[-rows])
}

#' Apply `na_action` to values computed from the columns
#' @param study A study.
#' @param gaps A named list: the study's rows that lack each value.
#' @param na_action String.
#' @noRd
drop_missing <- function(study, gaps, na_action) {
  if (all(lengths(gaps) == 0L)) {
    return(study)
  }
  notes <- lapply(c(source = TRUE, target = FALSE), function(labelled) {
    own <- lapply(gaps, function(rows) {
      study$rows$index[rows[study$rows$labelled[rows] == labelled]]
    })
    settle_missing(own, study$parts[[2L - labelled]], na_action)$note
  })
  drop_study_rows(study, unlist(gaps), unlist(notes, use.names = FALSE))
}

#' @param study A study with a column of predictions for each model.
#' @param j Integer.
#' @return The study of one model.
#' @noRd
model_study <- function(study, j) {
  rows <- study$rows
  for (name in among(
    c("prediction", "chances", "origin", "aligned", "aligned_within"),
    names(rows)
  )) {
    rows[[name]] <- rows[[name]][[j]]
  }
  study$rows <- rows
  study$models <- study$models[j]
  study
}

#' Warn now, and again whenever the result is printed
#' @noRd
add_warning <- function(study, cause, text) {
  caution(cause, text)
  with_facts(study, notes = union(study$notes, text))
}

subgroup_study <- function(study, rows) {
  study$rows$place <- seq_len(study_height(study))
  study$rows$aligned <- study$rows[["aligned_within"]]
  study[c("notes", "remaining")] <- NULL
  # A cohort's subgroup may lie wholly in the source.
  if (all(study$rows$labelled[rows])) {
    study$parts$target$position <- NULL
  }
  slice_study(study, rows)
}
