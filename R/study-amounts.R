# Which rows of a study belong to each population, and how much each counts.

#' Each row's share in the analysis: its sampling weight, its count, and any
#' weight for late entry
#'
#' Sampling weights are scaled to mean 1, within each of two separate samples.
#' A sample of a lazy target is scaled to the rows that it was drawn from.
#' A part of a study keeps the whole's scale in `rows$amount`.
#' @return Double, by row.
#' @noRd
row_weights <- function(study) {
  rows <- study$rows
  if (!is.null(rows$amount)) {
    return(if (is.null(rows$late)) rows$amount else rows$amount * rows$late)
  }
  if (!is.null(rows$late)) {
    rows$weight <- rows$weight * rows$late
  }
  if (cpp_all_one(rows$weight)) {
    return(rows$count)
  }
  amount <- rows$weight * rows$count
  people <- study_people(study)
  groups <- if (is_nested(study)) {
    list(TRUE)
  } else {
    list(rows$labelled, !rows$labelled)
  }
  for (group in groups) {
    amount[group] <- amount[group] / sum(amount[group]) * sum(people[group])
  }
  amount
}

study_height <- function(study) length(study$rows$labelled)

# What tells a study's row from any other of the same tables.
row_keys <- function(rows) rows$index * (2L * rows$labelled - 1L)

source_size <- function(study) cpp_leading(study$rows$labelled)

#' @param name String: `"source"` or `"target"`.
#' @return Integer: the study's rows that came from that table.
#' @noRd
part_rows <- function(study, name) {
  size <- source_size(study)
  if (name == "source") {
    return(seq_len(size))
  }
  seq.int(size + 1L, length.out = study_height(study) - size)
}

# A span of the rows as 1s and 0s.

source_span <- function(study) {
  cpp_span(study_height(study), 0L, source_size(study))
}

target_span <- function(study) {
  cpp_span(study_height(study), before_target(study), study_height(study))
}

# The number of rows that come before the target's first.
before_target <- function(study) {
  if (is_nested(study)) 0L else source_size(study)
}

target_total <- function(study, amount = row_weights(study)) {
  cpp_total(amount, before_target(study))
}

# A table has clusters in all of its rows or in none.
has_clusters <- function(rows) {
  cluster <- rows$cluster
  !is.na(cluster[1L]) || !is.na(cluster[length(cluster)])
}

#' @param rows A study's rows.
#' @param members Logical, by row; or `NULL` for every row.
#' @noRd
source_outcomes <- function(rows, members = NULL) {
  y <- leading(rows$y, cpp_leading(rows$labelled))
  if (is.null(members)) y else y[members[seq_along(y)]]
}

# The numbers of events and of non-events among those.
outcome_counts <- function(rows, members = NULL) {
  y <- if (is.null(members)) rows$y else source_outcomes(rows, members)
  size <- if (is.null(members)) cpp_leading(rows$labelled) else length(y)
  events <- cpp_total(y, 0L, size)
  c(events, size - events)
}

#' @param study A study.
#' @return Double: the rows of the user's tables that each row stands for.
#' @noRd
study_people <- function(study) target_counts(study, "people")

target_counts <- function(study, question) {
  own <- ask_target(study, question)
  count <- study$rows$count
  if (is.null(own)) count else replace(count, !study$rows$labelled, own)
}

# Whether the labelled rows are part of the target.
is_nested <- function(study) study$rows$target[1L]

target_kind <- function(study) table_kind(study$parts$target)

#' @param name String: `"source"` or `"target"`.
#' @param question String: a function in `new_table_kind()` that takes `rows`.
#' @param ... Its other arguments.
#' @noRd
ask_part <- function(study, name, question, ...) {
  part <- study$parts[[name]]
  table_kind(part)[[question]](
    part,
    slice_columns(study$rows[c("index", "weight")], part_rows(study, name)),
    ...
  )
}

ask_target <- function(study, question, ...) {
  ask_part(study, "target", question, ...)
}

# Whether the source is its own target, as in an ordinary validation.
is_alone <- function(study) study$rows$labelled[study_height(study)]
