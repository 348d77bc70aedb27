#' The independent units of a study: its clusters, and rows that have none
#' @param study A study.
#' @return A list: each row's unit `id` (`NULL` if every row is its own), and
#'   each unit's `count`.
#' @noRd
sampling_units <- function(study) {
  rows <- study$rows
  id <- cluster_units(rows)
  count <- target_counts(study, "units")
  if (!is.null(id)) {
    count <- ifelse(is.na(rows$cluster), count, 1)[!duplicated(id)]
  }
  list(id = id, count = count)
}

#' @param units From `sampling_units()`.
#' @inheritParams sampling_units
#' @return Integer, by unit: the group that it was sampled within.
#' @noRd
unit_strata <- function(units, study) {
  rows <- study$rows
  id <- units$id %||% seq_along(rows$labelled)
  source_units <- max(id[rows$labelled])
  linked <- is_nested(study) || any(id[!rows$labelled] <= source_units)
  stratum <- rep(
    c(1L, 2L - linked),
    c(source_units, length(units$count) - source_units)
  )
  if (isTRUE(study$by_outcome) && all(is.na(rows$cluster[rows$labelled]))) {
    stratum[which(rows$y == 1)] <- 3L
  }
  stratum
}

# Each row's cluster, or its own unit; `NULL` if there are no clusters.
cluster_units <- function(rows) {
  if (has_clusters(rows)) {
    label <- ifelse(is.na(rows$cluster), -seq_along(rows$cluster), rows$cluster)
    match(label, unique(label))
  }
}

#' Refuse clusters too few for a variance, and warn of too few for a good one
#' @param study A study.
#' @return The study, with any warning among its notes.
#' @noRd
check_clusters <- function(study) {
  rows <- study$rows
  if (!has_clusters(rows)) {
    return(study)
  }
  tables <- list(source = rows$labelled, target = study$rows$target)
  if (is_nested(study)) {
    tables$target <- NULL
  }
  for (name in names(tables)) {
    clusters <- unique(rows$cluster[tables[[name]]])
    if (anyNA(clusters) || length(clusters) >= 10L) {
      next
    }
    if (length(clusters) == 1L) {
      refuse("rows", c(
        "The {name} is a single cluster, which gives no variance.",
        i = "If that cluster is the population of interest, leave the {name} out
             of {.arg cluster}, as in
             {.code cluster = c({other} = \"site\")}."
      ), other = setdiff(c("source", "target"), name))
    }
    text <- sprintf(
      "The %s has only %d clusters, so intervals may be too narrow.",
      name,
      length(clusters)
    )
    study <- add_warning(study, "clusters", text)
  }
  study
}
