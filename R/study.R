# A study is both tables, checked and stacked with the source's rows first. Only
# this layer writes to one; the others derive a new study with `with_columns()`
# or `with_facts()`.
#
#   frame   the columns in use, coded as in the source; NA where a column is
#           read from the source alone
#   rows    a list of columns. Two are spans, which may overlap: the rows that
#           are `labelled` with an outcome, and those drawn from the `target`.
#           The others are index (in its part), weight, count and cluster; any
#           site or period; and y, prediction, subgroup and the target's label
#           once they are known
#   parts   each table's part, less its rows
#   models  for each column of predictions, its `name` and its `scheme` of
#           validation
#   classed  flag: whether y is a class, which folds spread evenly
#   recodings  the stand-ins for missing values and rare labels in `frame`
#   conditions  the columns that an outcome's expression reads
#   covariates (the columns read from both tables), notes

#' Check and stack the tables
#' @param data A `transport_data`.
#' @param shared Character: columns to read from both tables.
#' @param source_only Character: columns to read from the source alone.
#' @param formulas A list of frozen one-sided formulas in those columns.
#' @param settings A list, from `check_request()`.
#' @param readers A list from `new_reader()`: other code that reads the columns.
#' @param exact Character: columns that can have no stand-ins, as an outcome's.
#' @return A study in which every term is finite and every category of the
#'   target occurs in the source.
#' @noRd
build_study <- function(
  data,
  shared,
  source_only,
  formulas,
  settings,
  readers = NULL,
  exact = NULL
) {
  data <- unclass(data)
  source_only <- distinct(without(
    c(source_only, data$source$roles$given),
    shared
  ))
  # Not even the search for empty rows may look at the target's outcomes.
  data$target$table <- drop_columns(data$target$table, source_only)
  check_size_early(formulas, data)
  covariates <- without(
    c(shared, source_only),
    c(exact, data$source$roles$given)
  )
  spared <- if (settings$na_action == "indicator") covariates
  source <- read_part(
    data$source,
    c(shared, source_only),
    settings$na_action,
    spared
  )
  target <- read_part(data$target, shared, settings$na_action, spared)
  study <- list(
    rows = stack_rows(source$rows, target$rows, data$nested),
    parts = list(
      source = study_part(data$source),
      target = study_part(data$target)
    ),
    covariates = shared,

    notes = data$notes
  )
  study$parts$source$titles <- data$source$titles %||%
    column_titles(data$source$table, shared)
  study$parts$source$weightless <- c(data$source$weightless, source$weightless)
  study <- check_row_counts(add_notes(study, c(source$notes, target$notes)))
  columns <- spelt_columns(source, target, data$source, formulas, readers)
  stacked <- if (identical(columns, source$columns)) data$stacked
  study$frame <- stacked[names(columns)] %||%
    stack_columns(columns, target$columns, study)
  study <- recode_study(study, covariates, formulas, settings)
  formulas <- lapply(formulas, with_indicators, study$recodings)
  settle_target_weights(settle_terms(study, formulas, settings), formulas[[1L]])
}

#' @param source,target From `read_part()`.
#' @param part The source's part.
#' @inheritParams build_study
#' @return The source's columns, as `respell_source()` gives them.
#' @noRd
spelt_columns <- function(source, target, part, formulas, readers) {
  if (!any(vapply(source$columns, is_text, TRUE))) {
    return(source$columns)
  }
  table <- function() {
    rows <- spread_rows(length(source$rows$index), 20L)
    table <- vec_slice(part$table, match(source$rows$index[rows], part$index))
    table[names(source$columns)] <- slice_columns(source$columns, rows)
    table
  }
  readers <- c(readers, do.call(c, lapply(unique(formulas), term_readers)))
  respell_source(source$columns, target$columns, readers, table)
}

study_part <- function(part) {
  part[c("table", "roles", "index")] <- NULL
  part
}

stack_rows <- function(source, target, nested) {
  sizes <- c(length(source$index), length(target$index))
  stack <- function(role, usual) {
    if (is.null(source[[role]]) && is.null(target[[role]])) {
      return(usual)
    }
    c(
      source[[role]] %||% usual[seq_len(sizes[1L])],
      target[[role]] %||% usual[seq_len(sizes[2L])]
    )
  }
  ones <- cpp_span(sum(sizes), 0L, sum(sizes))
  cluster <- stack("cluster", rep.int(NA_integer_, sum(sizes)))
  if (is.character(cluster)) {
    cluster <- match(cluster, unique(cluster), incomparables = NA)
  }
  rows <- list(
    index = cpp_join(source$index, target$index),
    weight = stack("weight", ones),
    count = stack("count", ones),
    cluster = cluster,
    labelled = vctrs::vec_rep_each(c(TRUE, FALSE), sizes),
    target = vctrs::vec_rep_each(c(nested, TRUE), sizes)
  )
  rows$site <- source$site[seq_len(sum(sizes))]
  rows$period <- target$period[c(rep(NA, sizes[1L]), seq_len(sizes[2L]))]
  rows
}

stack_columns <- function(source, target, study) {
  tables <- c(study$parts$source$label, study$parts$target$label)
  rows <- study_height(study)
  for (name in names(source)) {
    like <- source[[name]]
    x <- target[[name]]
    source[[name]] <- if (is.null(x)) {
      if (is_bare_number(like)) `length<-`(like, rows) else like[seq_len(rows)]
    } else {
      join_columns(like, conform_column(x, like, name, tables))
    }
  }
  new_frame(source, rows)
}

check_row_counts <- function(study) {
  sizes <- source_size(study)
  sizes[2L] <- study_height(study) - sizes
  needed <- c(2L, min(1L, length(study$parts$target$position)))
  for (i in (1:2)[sizes < needed]) {
    refuse("rows", c(
      "The {c('source', 'target')[i]} has {sizes[i]} usable row{?s}, and needs
       at least {needed[i]}.",
      i = if (length(study$notes) > 0L) "{paste(study$notes, collapse = ' ')}"
    ))
  }
  study
}

source_frame <- function(study, columns = names(study$frame)) {
  vec_slice(keep_columns(study$frame, columns), seq_len(source_size(study)))
}

#' Put values of the source rows back among the rows that the user gave
#' @param values A vector over the study's rows, or its source rows.
#' @param weightless The value for rows whose sampling weight is 0.
#' @noRd
spread_source <- function(values, study, weightless = NA) {
  part <- study$parts$source
  index <- study$rows$index[seq_len(source_size(study))]
  if (identical(index, seq_along(part$position))) {
    return(leading(values, length(index)))
  }
  spread <- rep(NA_real_, length(part$position))
  spread[part$weightless] <- weightless
  spread[index] <- values[seq_along(index)]
  spread
}
