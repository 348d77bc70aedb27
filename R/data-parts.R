# A design's two parts, from whatever a verb was given.

#' @param source,target Parts, from `new_part()`. In a nested design `target`
#'   holds the cohort's other rows.
#' @param nested Flag.
#' @param notes Character: what was done to the rows before they came here.
#' @noRd
new_data <- function(source, target, nested = FALSE, notes = character()) {
  new_result(
    list(source = source, target = target, nested = nested, notes = notes),
    "transport_data"
  )
}

#' One table, with what is known about its rows
#' @param table A plain data frame.
#' @param label String: the argument that the user gave it as.
#' @param roles A list naming its `weight`, `count` and `cluster` columns.
#' @param position Integer: each row's number in the user's table.
#' @return A part. Its `index` is each row's place in `position`, which differs
#'   from its place in the table only in a fit's stored rows.
#' @noRd
new_part <- function(
  table,
  label,
  roles = list(),
  position = seq_len(height(table))
) {
  if (length(roles) > 0L) {
    check_columns(table, unlist(roles), label)
  }
  list(
    table = table,
    label = label,
    roles = roles,
    position = position,
    index = seq_len(height(table))
  )
}

#' @param target The user's target.
#' @param source The source's part.
#' @inheritParams new_part
#' @noRd
target_part <- function(target, source, roles = list()) {
  if (is_survey(target)) {
    survey_part(target)
  } else if (inherits(target, "transport_summary")) {
    summary_part(target, source)
  } else if (is_lazy(target)) {
    database_part(target, roles)
  } else {
    new_part(as_table(target, "target"), "target", roles)
  }
}

describes_itself <- function(target) {
  is_survey(target) || inherits(target, "transport_summary")
}

#' The design, from whichever arguments of a verb gave it
#' @inheritParams transport_weights
#' @param needs_target Flag.
#' @return A `transport_data`.
#' @noRd
resolve_data <- function(source, target, data, needs_target = TRUE) {
  if (is.null(data) && inherits(source, "transport_data")) {
    data <- source
    source <- NULL
  }
  if (is.null(data)) {
    if (is.null(source)) {
      refuse_absent_table()
    }
    data <- separate_samples(source, target)
    source <- target <- NULL
  }
  if (!inherits(data, "transport_data")) {
    refuse("argument", c(
      "{.arg data} must come from {.fn transport_data} or
       {.fn transport_cohort}.",
      i = "Give plain tables as {.arg source} and {.arg target}."
    ))
  }
  if (!is.null(source) || !is.null(target)) {
    refuse("argument", "Give {.arg data}, or {.arg source} and {.arg target},
                        but not both.")
  }
  if (needs_target && !has_target(data)) {
    refuse_absent_table()
  }
  check_format(data)
}

has_target <- function(data) {
  height(data$target$table) > 0L || !is.null(data$target$lazy)
}

refuse_absent_table <- function() {
  refuse("argument", c(
    "Both {.arg source} and {.arg target} are needed.",
    i = "For a source nested in a cohort, use {.fn transport_cohort}.",
    i = "Only {.fn transport_accuracy} can do with {.code target = NULL}."
  ))
}

as_table <- function(x, label) {
  if (is_survey(x)) {
    refuse("argument", c(
      "{.arg {label}} cannot be a survey design; only {.arg target} can.",
      i = "Give its data frame, and name its weights and clusters in
           {.fn transport_data} or {.fn transport_cohort}."
    ))
  }
  if (is_lazy(x)) {
    refuse("argument", c(
      "{.arg {label}} cannot be a lazy table; only {.arg target} can.",
      i = "Bring its rows into R with {.fn dplyr::collect}."
    ))
  }
  if (!inherits(x, "data.frame")) {
    refuse_argument(label, "a data frame")
  }
  rows <- height(x)
  if (rows == 0L) {
    refuse("rows", "{.arg {label}} has no rows.")
  }
  new_frame(unclass(x), rows)
}
