# What a kind of table is. Whatever users pass as `target` becomes a part, and
# the rest of the package asks that part's kind how to treat it.

#' @param x The user's target.
#' @param source The source's part.
#' @return A part, from `new_part()`.
#' @noRd
as_part <- function(x, source) UseMethod("as_part")

#' @export
as_part.default <- function(x, source) new_part(as_table(x, "target"), "target")

#' @param x What the user gave where only rows in memory will do.
#' @param label String: the argument's name.
#' @return A plain data frame.
#' @noRd
as_table <- function(x, label) UseMethod("as_table")

#' @export
as_table.default <- function(x, label) {
  if (!inherits(x, "data.frame")) {
    refuse_argument(label, "a data frame")
  }
  if (vec_size(x) == 0L) {
    refuse("rows", "{.arg {label}} has no rows.")
  }
  table <- new_frame(x, vec_size(x))
  # Rows cannot be taken from a list of some class that vctrs does not know.
  for (j in which(vapply(table, is.list, TRUE))) {
    if (!vctrs::vec_is(table[[j]])) table[[j]] <- unclass(table[[j]])
  }
  table
}

#' One table, with what is known about its rows
#' @param table A plain data frame.
#' @param label String: the argument that the user gave it as.
#' @param roles A list naming its `weight`, `count` and `cluster` columns.
#' @param position Integer: each row's number in the user's table.
#' @param class String: its kind's S3 class. A plain table has none.
#' @param ... What only that kind reads.
#' @return A part. Its `index` is each row's place in `position`, which differs
#'   from its place in the table only in a fit's stored rows.
#' @noRd
new_part <- function(
  table,
  label,
  roles = list(),
  position = seq_len(vec_size(table)),
  class = NULL,
  ...
) {
  part <- list(
    table = table,
    label = label,
    roles = list(),
    position = position,
    index = seq_len(vec_size(table)),
    ...
  )
  add_roles(`class<-`(part, class), roles)
}

add_roles <- function(part, roles) {
  if (length(roles) > 0L) {
    check_columns(part$table, unlist(roles), part$label)
    part$roles <- c(part$roles, roles)
  }
  part
}

#' @param part A part.
#' @return From `new_table_kind()`.
#' @noRd
table_kind <- function(part) {
  if (is.object(part)) UseMethod("table_kind") else plain_table_kind()
}

plain_table_kind <- once(function() new_table_kind())

#' A kind of table. The defaults are those of a data frame.
#'
#' `rows` below are a study's rows that came from the part.
#' @param has_rows Flag: whether its rows are people. If not, they describe the
#'   target only all together.
#' @param in_memory Flag: whether its rows are the user's own, all at hand.
#' @param own_design Flag: whether it brings its own weights and clusters.
#' @param suit A `function(settings)` that refuses what the kind cannot support,
#'   and chooses what it can.
#' @param adjust A `function(part, adjust)` giving the terms to match on.
#' @param analyse A `function(data, analyse, wanted, na_action, cost)` that runs
#'   an analysis on rows in memory; see `analyse_lazy()`.
#' @param weights A `function(part, rows, x)`, where `x` holds the adjustment
#'   terms. It gives `NULL`, or other sampling `weights` and a `note`.
#' @param units A `function(part, rows)` giving the independent units in each
#'   row, or `NULL` for its count.
#' @param people The same, for the people that each row was drawn to stand for.
#' @param variance A `function(part, rows, influence)` giving their `vcov` and
#'   `df`, or `NULL` if their units are independent.
#' @param size A `function(part, used)` giving what differs in `study_size()`.
#' @param is_plain A `function(part)`: whether the user gave it no weights,
#'   counts or clusters.
#' @param query A `function(part)` giving what identifies rows not in memory.
#' @param place A `function(part, index)` giving a row's number for the user.
#' @param extent A `function(part, index, text)` that words how many of the
#'   user's rows those are, with the function `text`.
#' @param text A `function(part)` that describes it in print.
#' @param words A list of strings for results and reports: its `name`, the
#'   `package` that it needs, a `caveat`, a note on `balance`, an `assumption`.
#' @noRd
new_table_kind <- function(
  has_rows = TRUE,
  in_memory = has_rows,
  own_design = FALSE,
  suit = identity,
  adjust = function(part, adjust) adjust,
  analyse = function(data, analyse, ...) analyse(data),
  weights = nothing,
  units = nothing,
  people = nothing,
  variance = nothing,
  size = nothing,
  is_plain = function(part) all(unlist(part$table[unlist(part$roles)]) == 1),
  query = nothing,
  place = function(part, index) part$position[index],
  extent = function(part, index, text) text(length(index)),
  text = function(part) roles_text(part, rows_text(vec_size(part$table))),
  words = list()
) {
  as.list(environment())
}

roles_text <- function(part, size) {
  roles <- unlist(part$roles)
  toString(c(size, sprintf("%ss in %s", names(roles), roles)))
}

part_rows_text <- function(index, part, text = rows_text) {
  table_kind(part)$extent(part, index, text)
}

#' @param x The user's source.
#' @inheritParams new_part
#' @return A part.
#' @noRd
source_part <- function(x, roles = list()) UseMethod("source_part")

#' @export
source_part.default <- function(x, roles = list()) {
  new_part(as_table(x, "source"), "source", roles)
}
