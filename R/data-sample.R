# A sample is both tables, checked and stacked with the source rows first:
#
#   frame   the columns in use, coded as in the source; NA where a column is
#           read from the source alone
#   rows    for each row: in_source, index (in its part), weight, count and
#           cluster; and y and prediction once they are known
#   parts   each table's label, and its rows' positions in the user's table;
#           for the target, also its survey design, published summary or
#           reduction
#   covariates (the columns read from both tables), nested, notes

#' Check and stack the tables
#' @param data A `transport_data`.
#' @param shared Character: columns to read from both tables.
#' @param source_only Character: columns to read from the source alone.
#' @param formulas A list of frozen one-sided formulas in those columns.
#' @param settings A list, from `check_settings()`.
#' @return A sample in which every term is finite and every category of the
#'   target occurs in the source.
#' @noRd
build_sample <- function(data, shared, source_only, formulas, settings) {
  source_only <- without(
    unique(c(source_only, data$source$roles$given)),
    shared
  )
  # Not even the search for empty rows may look at the target's outcomes.
  data$target$table <- drop_columns(data$target$table, source_only)
  check_size_early(formulas, data)
  source <- read_part(data$source, c(shared, source_only), settings$na_action)
  target <- read_part(data$target, shared, settings$na_action)
  sample <- list(
    rows = stack_rows(source$rows, target$rows),
    parts = lapply(data[c("source", "target")], function(part) {
      part[
        names(part) %in%
          c("label", "position", "survey", "summary", "reduction")
      ]
    }),
    covariates = shared,
    nested = data$nested,
    notes = data$notes
  )
  sample$parts$source$weightless <- c(data$source$weightless, source$weightless)
  sample <- check_row_counts(add_notes(sample, c(source$notes, target$notes)))
  sample$frame <- data$stacked[names(source$frame)] %||%
    stack_frames(source$frame, target$frame, sample$parts)
  for (formula in formulas) {
    sample <- drop_missing_terms(sample, formula, settings$na_action)
  }
  for (formula in formulas) {
    gaps <- category_gaps(sample, formula)
    sample <- settle_support(sample, gaps, settings$restrict)
  }
  sample
}

stack_rows <- function(source, target) {
  rows <- unclass(bind_frames(list(source, target)))
  rows$in_source <- rep(c(TRUE, FALSE), c(nrow(source), nrow(target)))
  if (is.character(rows$cluster)) {
    rows$cluster <- match(
      rows$cluster,
      unique(rows$cluster),
      incomparables = NA
    )
  }
  new_frame(rows)
}

stack_frames <- function(source, target, parts) {
  tables <- c(parts$source$label, parts$target$label)
  stack <- function(name) {
    x <- .subset2(target, name) %||% rep(NA, nrow(target))
    like <- .subset2(source, name)
    join_columns(like, conform_column(x, like, name, tables))
  }
  columns <- lapply(stats::setNames(nm = names(source)), stack)
  new_frame(columns, nrow(source) + nrow(target))
}

check_row_counts <- function(sample) {
  sizes <- c(source_size(sample), nrow(sample$rows) - source_size(sample))
  needed <- c(2L, min(1L, length(sample$parts$target$position)))
  for (i in which(sizes < needed)) {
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
  sample$rows <- slice_frame(sample$rows, rows)
  check_row_counts(sample)
}

drop_sample_rows <- function(sample, rows, notes) {
  if (length(rows) == 0L) {
    return(sample)
  }
  slice_sample(add_notes(sample, notes), seq_len(nrow(sample$rows))[-rows])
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

drop_missing_terms <- function(sample, formula, na_action) {
  computed <- parse_formula(formula)$computed
  if (length(computed) == 0L) {
    return(sample)
  }
  gaps <- lapply(computed, function(term) {
    frame <- sample$frame
    if (!is_shared(term, sample)) {
      frame <- source_frame(sample, among(names(frame), all.vars(term)))
    }
    missing_rows(evaluate_term(term, frame, environment(formula)))
  })
  names(gaps) <- sub("^identity\\((.*)\\)$", "\\1", names(gaps))
  drop_missing(sample, gaps, na_action)
}

is_shared <- function(term, sample) {
  all(among(all.vars(term), names(sample$frame)) %in% sample$covariates)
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
    rows <- slice_frame(sample$rows, keep)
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
