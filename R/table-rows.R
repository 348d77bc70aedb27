# Deciding which rows of one table enter the analysis.

#' Check one table and keep its usable rows
#' @param part A part, from `new_part()`.
#' @param variables Character: the columns to read.
#' @param na_action String. Any but `"omit"` makes a missing value an error.
#' @param spared Character: columns whose missing values are let through.
#' @return A list: the plain `columns`; `rows` (their index in the part, and any
#'   weight, count and cluster); `notes`; and the `weightless` rows of the part.
#' @noRd
read_part <- function(part, variables, na_action, spared = NULL) {
  check_columns(part$table, variables, part$label)
  read <- list(
    columns = .subset(part$table, variables),
    rows = list(index = part$index),
    weightless = integer()
  )
  doubtful <- variables[!cpp_are_sound(read$columns, limits$magnitude)]
  if (length(doubtful) + length(part$roles) == 0L) {
    return(read)
  }
  read$columns[doubtful] <- lapply(doubtful, read_column, part = part)
  read <- keep_usable_rows(read, part, doubtful, na_action, spared)
  for (name in if (is.null(read$notes)) doubtful else variables) {
    check_categories(read$columns[[name]], name, part$label)
    check_magnitude(read$columns[[name]], name, part$label)
  }
  read
}

#' @param read What `read_part()` has so far: every row, without their roles.
#' @param doubtful Character: those of its columns that may have gaps.
#' @inheritParams read_part
#' @noRd
keep_usable_rows <- function(read, part, doubtful, na_action, spared) {
  named <- unlist(part$roles)
  roles <- Map(
    read_column,
    name = named,
    by_code = !names(named) %in% group_roles,
    MoreArgs = list(part = part)
  )
  check_amounts(roles, part)
  amounts <- among(c("weight", "count"), names(roles))
  read$rows[amounts] <- lapply(roles[amounts], as.double)
  read$rows$cluster <- cluster_labels(roles$cluster)

  for (role in among(group_roles, names(roles))) {
    read$rows[[role]] <- group_labels(roles[[role]])
  }
  needed <- c(read$columns[doubtful], stats::setNames(roles, named))
  needed <- needed[!duplicated(names(needed))]
  dropped <- unusable_rows(part, needed, roles, na_action, spared)
  if (length(dropped$rows) == 0L) {
    return(read)
  }
  list(
    columns = slice_columns(read$columns, -dropped$rows),
    rows = slice_columns(read$rows, -dropped$rows),
    notes = dropped$notes,
    weightless = part$index[dropped$weightless]
  )
}

read_column <- function(part, name, by_code = FALSE) {
  check_columns(part$table, name, part$label)
  plain_column(.subset2(part$table, name), name, part$label, by_code)
}

cluster_labels <- function(x) {
  if (is.null(x)) {
    return(NULL)
  }
  distinct <- unique(x)
  text <- if (is.numeric(x)) sprintf("%.17g", distinct) else distinct
  replace(fold_label(text), is.na(distinct), NA)[match(x, distinct)]
}

check_amounts <- function(roles, part) {
  for (role in among(c("weight", "given", "count"), names(roles))) {
    x <- roles[[role]]
    whole <- role == "count"
    bad <- if (is.numeric(x)) x < 0 | (whole & x != round(x)) else !is.na(x)
    if (any(bad, na.rm = TRUE)) {
      refuse("weights", c(
        "Column {.field {part$roles[[role]]}} of {.arg {part$label}} holds
         {.val {offending_value(x[which(bad)])}}.",
        i = if (whole) {
          "Counts must be whole numbers, 0 or more. For sampling weights, use
           {.arg target_weights}."
        } else {
          "Weights must be numbers, 0 or more."
        }
      ))
    }
  }
}

#' Rows that are empty, weightless or (on request) incomplete
#' @inheritParams read_part
#' @param columns A named list of every plain column in use.
#' @param roles Those of them that are the weight, count and cluster.
#' @return A list: `rows`, the `weightless` ones among them, and `notes`.
#' @noRd
unusable_rows <- function(part, columns, roles, na_action, spared) {
  gaps <- lapply(columns, missing_rows)
  weightless <- unique(c(which(roles$weight == 0), which(roles$count == 0)))
  if (length(weightless) + sum(lengths(gaps)) == 0L) {
    return(list())
  }
  empty <- empty_rows(part$table, unique(unlist(gaps, use.names = FALSE)))
  if (length(spared) > 0L) {
    # A person may lack every covariate. Only rows at the end are surely nobody.
    empty <- empty[empty > max(0L, setdiff(seq_along(part$index), empty))]
  }
  gaps <- lapply(
    gaps[without(names(gaps), spared)],
    setdiff,
    c(empty, weightless)
  )
  part$position <- part$position[part$index]
  incomplete <- settle_missing(gaps, part, na_action)
  notes <- c(
    dropped_note(empty, part, "empty"),
    dropped_note(weightless, part, "a weight or count of 0"),
    incomplete$note
  )
  list(
    rows = c(empty, weightless, incomplete$rows),
    weightless = weightless,
    notes = notes
  )
}

#' @param table A data frame.
#' @param candidates Integer: rows known to have a gap.
#' @return Those that are blank throughout. A blank in a table of one column
#'   could as well be a missing value, so it is treated as one.
#' @noRd
empty_rows <- function(table, candidates) {
  if (ncol(table) < 2L) {
    return(integer())
  }
  for (x in table) {
    if (is.null(dim(x))) candidates <- candidates[is_blank(x[candidates])]
  }
  candidates
}

#' Stop at missing values, or account for them
#' @param gaps A named list: rows of the part that lack each column or term.
#' @inheritParams read_part
#' @return A list: the `rows` to drop, and a `note`.
#' @noRd
settle_missing <- function(gaps, part, na_action) {
  gaps <- gaps[lengths(gaps) > 0L]
  rows <- sort(unique(unlist(gaps, use.names = FALSE)))
  if (length(rows) == 0L) {
    return(list())
  }
  gaps <- gaps[order(-lengths(gaps))]
  note <- missing_note(
    part$label,
    part_rows_text(rows, part),
    vapply(gaps, part_rows_text, "", part, count_text),
    na_action,
    table_kind(part)$place(part, rows[1L])
  )
  list(rows = rows, note = note)
}

#' @param label String naming the table.
#' @param extent String: how many of its rows are incomplete.
#' @param counts Character, named by column or term: how many lack it.
#' @param na_action String. Any but `"omit"` makes this an error.
#' @param first Number or `NULL`: the first such row.
#' @noRd
missing_note <- function(label, extent, counts, na_action, first = NULL) {
  where <- sprintf("%s (%s)", names(counts), counts)
  where <- toString(c(utils::head(where, 6L), if (length(where) > 6L) "..."))
  if (na_action != "omit") {
    refuse("missing", c(
      "{.arg {label}} has missing or infinite values in {extent}: {where}.",
      i = if (any(grepl("(", names(counts), fixed = TRUE))) {
        "A term can make them from valid data, as {.code log(0)} does."
      },
      i = "Fill them in, or use {.code na_action = \"omit\"} to analyse complete
           rows only.",
      i = if (na_action == "fail") {
        "If the model itself takes missing values, use
         {.code na_action = \"indicator\"}."
      } else {
        "Indicators stand in for covariates only. The outcome and the model's
         prediction must be known."
      }
    ), extent = toString(c(extent, sprintf("first in row %d", first))))
  }
  sprintf("Left out %s of `%s`: missing %s.", extent, label, where)
}

dropped_note <- function(rows, part, reason) {
  if (length(rows) > 0L) {
    extent <- part_rows_text(rows, part)
    sprintf("Left out %s of `%s`: %s.", extent, part$label, reason)
  }
}

#' @param part A part.
#' @param formula A frozen one-sided formula of one expression.
#' @return Its value in every row of the part, before any is left out.
#' @noRd
given_values <- function(part, formula) {
  columns <- formula_columns(formula)
  frame <- new_frame(
    Map(plain_column, part$table[columns], columns, part$label),
    nrow(part$table)
  )
  values <- evaluate_term(formula[[2L]], frame, environment(formula))
  plain_column(values, code_text(formula[[2L]]), part$label)
}

#' @param table A plain data frame.
#' @param name,label Strings naming a column of flags, and the table.
#' @param meaning String: whom `TRUE` marks.
#' @return Logical, by row. An empty row is `FALSE`, to be dropped later.
#' @noRd
read_flags <- function(table, name, label, meaning) {
  check_columns(table, name, label)
  flags <- plain_column(table[[name]], name, label, by_code = TRUE)
  flags[empty_rows(table, which(is.na(flags)))] <- FALSE
  if (!(is.logical(flags) || is.numeric(flags)) || !all(flags %in% 0:1)) {
    refuse("type", c(
      "Column {.field {name}} of {.arg {label}} must be TRUE/FALSE or 1/0 in
       every row, but it holds {.val {flags[!flags %in% 0:1][1]}}.",
      i = "Recode it so that TRUE marks {meaning}."
    ))
  }
  flags == 1
}
