# Which rows of a sample belong to each population, and how much each counts.

#' Each row's share in the analysis: its sampling weight times its count
#'
#' Sampling weights are scaled to mean 1, within each of two separate samples.
#' A sample of a lazy target is scaled to the rows that it was drawn from.
#' A part of a sample keeps the whole's scale in `rows$amount`.
#' @return Double, by row.
#' @noRd
row_weights <- function(sample) {
  rows <- sample$rows
  if (!is.null(rows$amount)) {
    return(rows$amount)
  }
  if (cpp_all_one(rows$weight)) {
    return(rows$count)
  }
  amount <- rows$weight * rows$count
  people <- sample_people(sample)
  groups <- if (sample$nested) {
    list(TRUE)
  } else {
    list(rows$in_source, !rows$in_source)
  }
  for (group in groups) {
    amount[group] <- amount[group] / sum(amount[group]) * sum(people[group])
  }
  amount
}

#' @return Logical, by row: whether it is drawn from the target population.
#' @noRd
in_target <- function(sample) {
  in_source <- sample$rows$in_source
  if (sample$nested) rep(TRUE, length(in_source)) else !in_source
}

sample_height <- function(sample) length(sample$rows$in_source)

# What tells a sample's row from any other of the same tables.
row_keys <- function(rows) rows$index * (2L * rows$in_source - 1L)

source_size <- function(sample) sum(sample$rows$in_source)

#' @param name String: `"source"` or `"target"`.
#' @return Integer: the sample's rows that came from that table.
#' @noRd
part_rows <- function(sample, name) {
  size <- source_size(sample)
  if (name == "source") {
    return(seq_len(size))
  }
  seq.int(size + 1L, length.out = sample_height(sample) - size)
}

# The number of rows that come before the target's first.
before_target <- function(sample) if (sample$nested) 0L else source_size(sample)

target_total <- function(sample, amount = row_weights(sample)) {
  cpp_total(amount, before_target(sample))
}

# A table has clusters in all of its rows or in none.
has_clusters <- function(rows) {
  cluster <- rows$cluster
  !is.na(cluster[1L]) || !is.na(cluster[length(cluster)])
}

#' @param rows A sample's rows.
#' @param members Logical, by row; or `NULL` for every row.
#' @noRd
source_outcomes <- function(rows, members = NULL) {
  source <- seq_len(sum(rows$in_source))
  if (is.null(members)) rows$y[source] else rows$y[source][members[source]]
}
