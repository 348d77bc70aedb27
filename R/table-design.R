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

#' The design, from whichever arguments of a verb gave it
#' @inheritParams transport_weights
#' @param needs_target Flag.
#' @return A `transport_data`.
#' @noRd
resolve_data <- function(source, target, data, needs_target = FALSE) {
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
    refuse_absent_table("target")
  }
  open_result(data)
}

has_target <- function(data) !data$nested || vec_size(data$target$table) > 0L

refuse_absent_table <- function(table = "source") {
  refuse("argument", c(
    "This needs a {.arg {table}}.",
    i = "For a source nested in a cohort, use {.fn transport_cohort}."
  ))
}

#' @inheritParams transport_data
#' @param roles A list of the roles in the `source` and the `target`, and those
#'   that `either` has unless it brings its own.
#' @noRd
separate_samples <- function(
  source,
  target,
  roles = list()
) {
  join_imputations(map_imputations(
    function(source, target) {
      source <- source_part(source, roles$source)
      if (is.null(target)) {
        if (length(unlist(roles$target)) > 0L) {
          refuse_absent_table("target")
        }
        return(source_alone(source))
      }
      new_data(source, target_part(target, source, roles))
    },
    completed_tables(source),
    completed_tables(target)
  ))
}

target_part <- function(target, source, roles) {
  part <- as_part(target, source)
  if (!table_kind(part)$own_design) {
    return(add_roles(part, c(roles$target, roles$either)))
  }
  if (length(unlist(roles$target)) > 0L) {
    refuse("argument", "A survey design or a published table takes no weights,
                        counts or clusters beside its own.")
  }
  part
}

# A sample that is its own target is a cohort with no other rows.
source_alone <- function(source) {
  none <- new_part(vec_slice(source$table, integer()), "target")
  new_data(source, none, nested = TRUE)
}
