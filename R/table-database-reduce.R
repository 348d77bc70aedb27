# From a lazy target's census to a table in memory.

#' @param part From `as_part.tbl_lazy()`.
#' @param census From `take_census()`.
#' @param size Number: the rows to sample, unless hardly more are distinct.
#' @return A part with a `reduction`; see `R/table-reduced.R`.
#' @noRd
reduce_target <- function(part, census, size) {
  counted <- !is.null(part$roles$count)
  table <- count_patterns(census, if (counted) max(size, 2e6) else 1.25 * size)
  sampled <- is.null(table)
  if (sampled && counted) {
    refuse("limit", c(
      "A table of counts can have two million distinct rows.",
      i = "Round its covariates, or give a table with one row a person."
    ))
  }
  engine <- database_engines()[[part$engine]]
  table <- table %||% sample_rows(census, engine, size)
  # An engine returns rows in any order, and folds depend on it.
  table <- vec_slice(
    table,
    do.call(order, c(unname(table), method = "radix"))
  )
  people <- table$people
  table <- stats::setNames(table[names(census$columns)], census$columns)
  reduced <- new_part(table, part$label, part$roles, class = "table_reduced")
  reduced <- scale_role(reduced, if (sampled) "weight" else "count", people)
  if (counted) {
    people <- reduced$table[[reduced$roles$count]]
  }
  reduced$reduction <- list(
    engine = part$engine,
    rows = round(census$given + sum(people) - census$rows),
    sampled = sampled,
    people = people,
    plain = length(unlist(part$roles)) == 0L
  )
  reduced
}

#' Multiply a part's weights or counts, which are 1 if it has none
#' @param part A part.
#' @param role String.
#' @param factor Double, by row.
#' @noRd
scale_role <- function(part, role, factor) {
  given <- part$roles[[role]]
  if (!is.null(given)) {
    values <- read_column(part, given)
    check_amounts(stats::setNames(list(values), role), part)
    factor <- factor * values
  }
  name <- utils::tail(make.unique(c(names(part$table), "(rows)")), 1L)
  part$table[[name]] <- factor
  part$roles[[role]] <- name
  part
}

#' @inheritParams reduce_target
#' @return The distinct rows and their `people`; `NULL` if there are too many.
#' @noRd
count_patterns <- function(census, size) {
  size <- ceiling(size)
  if (census$rows > 3 * size) {
    # The first rows may show that there are too many, without a full grouping.
    first <- dplyr::distinct(utils::head(census$query, 3 * size))
    if (fetch_totals(first, list(rows = quote(n()))) > size) {
      return(NULL)
    }
  }
  columns <- rlang::syms(colnames(census$query))
  counts <- dplyr::count(census$query, !!!columns, name = "people")
  table <- fetch_rows(utils::head(counts, size + 1), census)
  if (nrow(table) > size) {
    return(NULL)
  }
  table$people <- as.double(plain_column(table$people, "", "target"))
  check_unchanged(sum(table$people) == census$rows)
  table
}

fetch_rows <- function(query, census) {
  table <- fetch(query)
  aliases <- names(census$columns)
  # Blank text stays as it is, to be told from other values in a later query.
  plain <- function(x, name) {
    if (is_text(x)) as.character(x) else plain_column(x, name, "target")
  }
  table[aliases] <- Map(plain, table[aliases], census$columns)
  table
}

check_unchanged <- function(unchanged) {
  if (!unchanged) {
    refuse("database", c(
      "The target's rows changed between two queries, or some did not arrive.",
      i = "Use a table that is not being written to, and a query that has no
           random part."
    ))
  }
}
