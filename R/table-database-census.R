# One exact count of a lazy target's rows, and of its missing values.

#' @param part From `as_part.tbl_lazy()`.
#' @param wanted From `wanted_columns()`.
#' @param na_action String.
#' @return A list: the `query` of the usable rows, with plain names in place of
#'   the user's `columns`; the `rows` that it has and that were `given`; and a
#'   `note` on any that were left out.
#' @noRd
take_census <- function(part, wanted, na_action) {
  columns <- wanted$columns
  names(columns) <- sprintf("c%d", seq_along(columns))
  # Neither the user's order nor their groups should shape the queries.
  query <- dplyr::arrange(dplyr::ungroup(part$lazy))
  query <- dplyr::transmute(query, !!!rlang::syms(columns), one = 1L)
  types <- fetch(utils::head(query, 0L))[names(columns)]
  types <- Map(plain_column, types, columns, part$label)
  absent <- Map(is_absent, rlang::syms(names(columns)), types)
  names(absent) <- names(columns)

  totals <- fetch_totals(query, c(rows = quote(n()), lapply(absent, count_if)))
  given <- totals[["rows"]]
  if (given == 0) {
    refuse("rows", "{.arg {part$label}} has no rows.")
  }
  gaps <- totals[names(columns)]
  kept <- gaps < given | !columns %in% wanted$optional
  census <- list(
    query = dplyr::select(query, !!c(names(columns)[kept], "one")),
    columns = columns[kept],
    rows = given,
    given = given
  )
  incomplete <- kept & gaps > 0 & columns %in% wanted$complete
  if (any(incomplete)) {
    gaps <- stats::setNames(gaps, columns)[incomplete]
    census <- omit_absent(census, absent[incomplete], gaps, na_action)
  }
  census
}

is_absent <- function(column, type) {
  any_of(list(
    bquote(is.na(.(column))),
    if (is_plain(type)) bquote(!(.(is_finite_sql(column)))),
    if (is_text(type)) bquote(trimws(as.character(.(column))) == "")
  ))
}

count_if <- function(condition) {
  bquote(sum(ifelse(.(condition), 1L, 0L), na.rm = TRUE))
}

#' @param census As from `take_census()`.
#' @param absent A list of conditions: that a column has no value.
#' @param gaps Double, named by those columns: how often it has none.
#' @inheritParams take_census
#' @noRd
omit_absent <- function(census, absent, gaps, na_action) {
  census$query <- dplyr::filter(census$query, !(!!any_of(absent)))
  census$rows <- fetch_totals(census$query, list(rows = quote(n())))[["rows"]]
  gaps <- sort(gaps, decreasing = TRUE)
  census$note <- missing_note(
    "target",
    rows_text(census$given - census$rows),
    stats::setNames(count_text(gaps), names(gaps)),
    na_action
  )
  if (census$rows == 0) {
    refuse("rows", c("The target has no usable rows.", i = "{census$note}"))
  }
  mention("rows", census$note)
  census
}
