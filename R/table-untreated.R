# The design for performance had nobody been treated: the untreated are the
# source, and everyone is the target.

#' @param data A `transport_data` with no imputations.
#' @param name String or `NULL`: the column that marks the treated.
#' @return The design. Wherever that column is, it now says untreated.
#' @noRd
without_treatment <- function(data, name) {
  if (is.null(name)) {
    return(data)
  }
  source <- data$source
  treated <- read_flags(source$table, name, source$label, "the treated")
  if (all(treated)) {
    refuse("rows", "Every source row is treated, by {.field {name}}.")
  }
  some <- function(part, rows) {
    table <- vec_slice(part$table, rows)
    new_part(table, part$label, part$roles, part$position[rows])
  }
  data$source <- some(source, !treated)
  if (data$nested) {
    both <- source
    both$table <- vec_rbind(source$table, data$target$table)
    both$position <- c(source$position, data$target$position)
    data$target <- some(
      both,
      c(treated, rep(TRUE, vec_size(data$target$table)))
    )
  }
  none <- vec_slice(data$source$table[[name]], 1L)
  data$target$table[[name]] <- rep(none, vec_size(data$target$table))
  data$source$treated <- name
  data$notes <- c(data$notes, untreated_note(name, sum(treated)))
  data
}

untreated_note <- function(name, count) {
  sprintf(
    paste(
      "Results are those had nobody been treated (%s), so the outcomes of %s",
      "are not used. Every confounder of treatment must be in `adjust`, and a",
      "column of predictions must hold those for no treatment."
    ),
    name,
    rows_text(count)
  )
}

check_not_treatment <- function(formula, data, argument) {
  if (any(data$source$treated %in% all.vars(formula))) {
    refuse("argument", c(
      "{.arg {argument}} cannot use {.field {data$source$treated}}, which now
       says that nobody is treated.",
      i = "For the treated alone, give them as the target of
           {.fn transport_data}."
    ))
  }
}
