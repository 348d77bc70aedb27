# A study as a result keeps it.

#' A study as format 2 has it: these fields alone, with its rows as a data frame
#' @param study A study of one model, or of none.
#' @noRd
storable <- function(study) {
  kept <- c(
    "frame",
    "parts",
    "covariates",
    "notes",
    "outcome",
    "classed",
    "censoring",
    "conditions",
    "recodings",
    "models",
    "strata",
    "by_outcome"
  )
  rows <- new_frame(study$rows, study_height(study))
  c(list(rows = rows), study[among(kept, names(study))])
}

#' @param weighting A `transport_weights`.
#' @return Its study, unless that was stripped.
#' @noRd
stored_study <- function(weighting) {
  open_result(weighting)$study %||%
    refuse("format", c(
      "This needs rows that {.fn transport_strip} removed.",
      i = "Use the unstripped result; or, to judge a model, give new
           {.arg source} and {.arg target} tables."
    ))
}

#' Unstack a study, so that a stored fit can be analysed afresh
#' @return A `transport_data`.
#' @noRd
study_data <- function(study) {
  part <- function(name) {
    keep <- part_rows(study, name)
    rows <- slice_columns(study$rows, keep)
    roles <- c(
      "weight",
      "count",
      if (!anyNA(rows$cluster)) "cluster",
      if (name == "source") among("site", names(rows))
    )
    table <- vec_slice(given_frame(study), keep)
    columns <- make.unique(c(names(table), paste0("(", roles, ")")))
    columns <- stats::setNames(utils::tail(columns, length(roles)), roles)
    table[columns] <- rows[roles]
    attr(table, "stored") <- TRUE
    part <- study$parts[[name]]
    part[c("table", "roles", "index")] <- list(
      table,
      as.list(columns),
      rows$index
    )
    part
  }
  new_data(part("source"), part("target"), is_nested(study), study$notes)
}
