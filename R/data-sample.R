# A sample is both tables, checked and stacked with the source rows first:
#
#   frame   the columns in use, coded as in the source; NA where a column is
#           read from the source alone
#   rows    a list of columns: in_source, index (in its part), weight, count
#           and cluster; and y, prediction and subgroup once they are known
#   parts   each table's label, and its rows' positions in the user's table;
#           for the target, also its survey design, published summary or
#           reduction
#   models  for each column of predictions, its `name` and its `scheme` of
#           validation
#   conditions  the columns that an outcome's expression reads
#   covariates (the columns read from both tables), nested, notes

#' Check and stack the tables
#' @param data A `transport_data`.
#' @param shared Character: columns to read from both tables.
#' @param source_only Character: columns to read from the source alone.
#' @param formulas A list of frozen one-sided formulas in those columns.
#' @param settings A list, from `check_settings()`.
#' @param readers A list from `new_reader()`: other code that reads the columns.
#' @return A sample in which every term is finite and every category of the
#'   target occurs in the source.
#' @noRd
build_sample <- function(
  data,
  shared,
  source_only,
  formulas,
  settings,
  readers = NULL
) {
  data <- unclass(data)
  source_only <- distinct(without(
    c(source_only, data$source$roles$given),
    shared
  ))
  # Not even the search for empty rows may look at the target's outcomes.
  data$target$table <- drop_columns(data$target$table, source_only)
  check_size_early(formulas, data)
  source <- read_part(data$source, c(shared, source_only), settings$na_action)
  target <- read_part(data$target, shared, settings$na_action)
  sample <- list(
    rows = stack_rows(source$rows, target$rows),
    parts = list(
      source = sample_part(data$source),
      target = sample_part(data$target)
    ),
    covariates = shared,
    nested = data$nested,
    notes = data$notes
  )
  sample$parts$source$weightless <- c(data$source$weightless, source$weightless)
  sample <- check_row_counts(add_notes(sample, c(source$notes, target$notes)))
  columns <- spelt_columns(source, target, data$source, formulas, readers)
  stacked <- if (identical(columns, source$columns)) data$stacked
  sample$frame <- stacked[names(columns)] %||%
    stack_columns(columns, target$columns, sample)
  settle_signed_weights(
    settle_terms(sample, formulas, settings),
    formulas[[1L]]
  )
}

#' @param source,target From `read_part()`.
#' @param part The source's part.
#' @inheritParams build_sample
#' @return The source's columns, as `respell_source()` gives them.
#' @noRd
spelt_columns <- function(source, target, part, formulas, readers) {
  if (!any(vapply(source$columns, is_text, TRUE))) {
    return(source$columns)
  }
  table <- function() {
    rows <- spread_rows(length(source$rows$index), 20L)
    table <- slice_frame(part$table, match(source$rows$index[rows], part$index))
    table[names(source$columns)] <- slice_columns(source$columns, rows)
    table
  }
  readers <- c(readers, do.call(c, lapply(unique(formulas), term_readers)))
  respell_source(source$columns, target$columns, readers, table)
}

sample_part <- function(part) {
  kept <- c("label", "position", "survey", "signed", "summary", "reduction")
  part[match(names(part), kept, 0L) > 0L]
}

stack_rows <- function(source, target) {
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
  ones <- rep.int(1, sum(sizes))
  cluster <- stack("cluster", rep.int(NA_integer_, sum(sizes)))
  if (is.character(cluster)) {
    cluster <- match(cluster, unique(cluster), incomparables = NA)
  }
  list(
    index = c(source$index, target$index),
    weight = stack("weight", ones),
    count = stack("count", ones),
    cluster = cluster,
    in_source = rep.int(c(TRUE, FALSE), sizes)
  )
}

stack_columns <- function(source, target, sample) {
  tables <- c(sample$parts$source$label, sample$parts$target$label)
  rows <- sample_height(sample)
  for (name in names(source)) {
    like <- source[[name]]
    x <- target[[name]]
    source[[name]] <- if (is.null(x)) {
      like[seq_len(rows)]
    } else {
      join_columns(like, conform_column(x, like, name, tables))
    }
  }
  new_frame(source, rows)
}

check_row_counts <- function(sample) {
  sizes <- source_size(sample)
  sizes[2L] <- sample_height(sample) - sizes
  needed <- c(2L, min(1L, length(sample$parts$target$position)))
  for (i in (1:2)[sizes < needed]) {
    refuse("rows", c(
      "The {c('source', 'target')[i]} has {sizes[i]} usable row{?s}, and needs
       at least {needed[i]}.",
      i = if (length(sample$notes) > 0L) "{paste(sample$notes, collapse = ' ')}"
    ))
  }
  sample
}

#' Tell the user now, and again whenever the result is printed
#' @noRd
add_notes <- function(sample, notes) {
  for (note in notes) {
    mention("rows", note)
  }
  sample$notes <- c(sample$notes, notes)
  sample
}

#' @param sample A sample.
#' @param rows Integer positions, in increasing order.
#' @noRd
slice_sample <- function(sample, rows) {
  sample$frame <- slice_frame(sample$frame, rows)
  by_model <- vapply(sample$rows, is.list, TRUE)
  sample$rows <- c(
    slice_columns(sample$rows[!by_model], rows),
    lapply(sample$rows[by_model], slice_columns, rows)
  )
  check_row_counts(sample)
}

drop_sample_rows <- function(sample, rows, notes) {
  if (length(rows) == 0L) {
    return(sample)
  }
  slice_sample(add_notes(sample, notes), seq_len(sample_height(sample))[-rows])
}

#' Apply `na_action` to values computed from the columns
#' @param sample A sample.
#' @param gaps A named list: the sample's rows that lack each value.
#' @param na_action String.
#' @noRd
drop_missing <- function(sample, gaps, na_action) {
  if (all(lengths(gaps) == 0L)) {
    return(sample)
  }
  notes <- lapply(c(source = TRUE, target = FALSE), function(in_source) {
    own <- lapply(gaps, function(rows) {
      sample$rows$index[rows[sample$rows$in_source[rows] == in_source]]
    })
    settle_missing(own, sample$parts[[2L - in_source]], na_action)$note
  })
  drop_sample_rows(sample, unlist(gaps), unlist(notes, use.names = FALSE))
}

source_frame <- function(sample, columns = names(sample$frame)) {
  slice_frame(.subset(sample$frame, columns), seq_len(source_size(sample)))
}

#' Put values of the source rows back among the rows that the user gave
#' @param values A vector over the sample's rows, or its source rows.
#' @param weightless The value for rows whose sampling weight is 0.
#' @noRd
spread_source <- function(values, sample, weightless = NA) {
  part <- sample$parts$source
  index <- sample$rows$index[seq_len(source_size(sample))]
  spread <- rep(NA_real_, length(part$position))
  spread[part$weightless] <- weightless
  spread[index] <- values[seq_along(index)]
  spread
}

#' Unstack a sample, so that a stored fit can be analysed afresh
#' @return A `transport_data`.
#' @noRd
sample_data <- function(sample) {
  part <- function(name) {
    keep <- part_rows(sample, name)
    rows <- slice_columns(sample$rows, keep)
    roles <- c("weight", "count", if (!anyNA(rows$cluster)) "cluster")
    table <- slice_frame(sample$frame, keep)
    columns <- make.unique(c(names(table), paste0("(", roles, ")")))
    columns <- stats::setNames(utils::tail(columns, length(roles)), roles)
    table[columns] <- rows[roles]
    attr(table, "stored") <- TRUE
    utils::modifyList(
      new_part(table, "", as.list(columns)),
      c(sample$parts[[name]], list(index = rows$index))
    )
  }
  new_data(part("source"), part("target"), sample$nested, sample$notes)
}
