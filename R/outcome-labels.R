# Coding a target's labels exactly as the source's outcomes are.

#' @param study A study with its outcome.
#' @param response A frozen one-sided formula.
#' @return The study with `rows$label`, if its target has any: a matrix of the
#'   outcome's columns, `NA` but in the target's labelled rows.
#' @noRd
add_labels <- function(study, response) {
  labels <- study$parts$target$labels
  if (is.null(labels)) {
    return(study)
  }
  rows <- part_rows(study, "target")
  rows <- rows[labels$known[study$rows$index[rows]]]
  source <- part_rows(study, "source")
  columns <- formula_columns(response)
  frame <- vec_slice(keep_columns(study$frame, columns), c(source, rows))
  given <- label_sources(labels$columns, without(columns, study$covariates))
  for (name in names(given)) {
    values <- labels$table[[given[[name]]]][study$rows$index[rows]]
    frame[[name]] <- join_labels(frame[[name]][source], values, given[[name]])
  }
  label <- matrix(NA_real_, study_height(study), length(study$measured))
  label[rows, ] <- read_labels(frame, response, study)[-source, ]
  with_columns(study, label = `colnames<-`(label, study$measured))
}

#' @param given Character: the user's `target_outcome`, perhaps with names.
#' @param needed Character: the source's columns that make the outcome.
#' @return The target's column for each of those.
#' @noRd
label_sources <- function(given, needed) {
  names <- rlang::names2(given)
  names[!nzchar(names)] <- given[!nzchar(names)]
  if (length(given) == 1L && length(needed) == 1L) {
    names <- needed
  }
  if (!all(needed %in% names)) {
    refuse("argument", c(
      "The outcome is made of {.field {needed}}, and {.arg target_outcome} gives
       {.field {unname(given)}}.",
      i = "Give a column for each. If they are named differently, write
           {.code c(source_column = \"target_column\")}."
    ))
  }
  stats::setNames(given[match(needed, names)], needed)
}

join_labels <- function(source, target, name) {
  target <- conform_column(target, source, name, c("source", "target"))
  new <- without(distinct_labels(target), distinct_labels(source))
  binary <- all(event_key(c(distinct_labels(source), new)) %in% 0:1)
  if (is_discrete(source, length(source)) && length(new) > 0L && !binary) {
    refuse_labels(name, new)
  }
  join_columns(source, target)
}

refuse_labels <- function(name, values = NULL) {
  refuse("outcome", c(
    "The target's {.field {name}} is not coded as the source's outcome is.",
    i = if (length(values) > 0L) "Only it has {.val {utils::head(values, 6)}}.",
    i = "Use the source's codes, and NA in a row that is not labelled."
  ))
}

#' @param frame The outcome's columns in the source, then in the labelled rows.
#' @inheritParams add_labels
#' @return A matrix of the outcome's coded columns in those rows.
#' @noRd
read_labels <- function(frame, response, study) {
  outcome <- study$outcome
  code <- response[[2L]]
  y <- evaluate_term(code, frame, environment(response))
  if (length(missing_rows(y)) > 0L) {
    refuse_labels(outcome$label)
  }
  account <- outcome_kind(outcome)$account(outcome)
  read <- without_remarks(as_outcome(y, code, account, outcome$horizon))
  source <- part_rows(study, "source")
  same <- identical(read$columns$y[source], study$rows$y[source]) &&
    identical(read$outcome$classes, outcome$classes)
  if (!same) {
    refuse_labels(outcome$label)
  }
  do.call(cbind, read$columns)
}
