# A random sample of a lazy target, with every row that it would hide from the
# checks: those with a rare level, or beyond its ranges.

# A number with no more values than this may be a category's code.
few_numbers <- 50L

#' @inheritParams reduce_target
#' @param engine From `new_engine()`.
#' @return A data frame, with the `people` that each row stands for.
#' @noRd
sample_rows <- function(census, engine, size) {
  aliases <- names(census$columns)
  share <- ceiling(draw_range * size / census$rows) / draw_range
  drawn <- engine$draw(census$query, draw_seed())
  drawn <- dplyr::filter(drawn, !!bquote(u < .(share * draw_range)))
  sample <- fetch_rows(dplyr::select(drawn, !!aliases), census)
  check_unchanged(abs(nrow(sample) - share * census$rows) < 8 * sqrt(size))

  sample <- drop_rare_values(sample, min(100, size * share / length(aliases)))
  rare <- rare_rows(sample, census, engine, 10 * size)
  each <- (census$rows - nrow(rare)) / nrow(sample)
  table <- new_frame(Map(c, sample, rare))
  table$people <- rep(c(each, 1), c(nrow(sample), nrow(rare)))
  table
}

#' Take a sample's rarest levels and its extremes from it, to be fetched in full
#' @param sample A data frame.
#' @param most Number: the most rows to drop for each column.
#' @noRd
drop_rare_values <- function(sample, most) {
  is_rare <- function(x) {
    values <- known_values(x)
    if (is.numeric(x) && length(values) > few_numbers) {
      values <- range(values)
    } else if (length(values) > limits$columns || is.object(x)) {
      return(FALSE)
    }
    counts <- tabulate(match(x, values), length(values))
    rarest <- order(counts)
    x %in% values[rarest[cumsum(counts[rarest]) <= most]]
  }
  rare <- Reduce(`|`, lapply(sample, is_rare), logical(nrow(sample)))
  vec_slice(sample, which(!rare))
}

#' @param sample A data frame.
#' @inheritParams sample_rows
#' @param most Number: the most rows to fetch.
#' @return Every row of the target that is unlike the sample's in some column.
#' @noRd
rare_rows <- function(sample, census, engine, most) {
  columns <- rlang::syms(names(sample))
  unlike <- any_of(Map(
    is_unlike,
    columns,
    sample,
    census$columns,
    list(engine)
  ))
  query <- dplyr::select(dplyr::filter(census$query, !!unlike), !!names(sample))
  rare <- fetch_rows(utils::head(query, ceiling(most) + 1), census)
  if (nrow(rare) > most) {
    refuse("limit", c(
      "Over {count_text(most)} rows of the target have values too rare for a
       sample to hold.",
      i = "Leave out identifiers and free text, and group rare labels."
    ))
  }
  rare
}

known_values <- function(x) {
  unique(x[if (is_text(x)) !is.na(x) else is.finite(x)])
}

#' @param column A name in the query.
#' @param x The sample's values of it.
#' @param name String: the user's name for it.
#' @inheritParams sample_rows
#' @return A condition that no row of the sample meets.
#' @noRd
is_unlike <- function(column, x, name, engine) {
  known <- known_values(x)
  any_of(list(
    if (!anyNA(x)) bquote(is.na(.(column))),
    if (length(known) == 0L) {
      bquote(!is.na(.(column)))
    } else if (is_category(x)) {
      # More labels than a category may have are a cluster's, or are refused.
      has <- if (is_text(x)) engine$has_label else has_value
      if (length(known) <= limits$columns) call("!", has(column, known))
    } else if (is.numeric(x)) {
      is_other_number(column, known, finite = any(is.infinite(x) | is.nan(x)))
    } else {
      is_other_time(column, known, name)
    }
  ))
}

#' @inheritParams is_unlike
#' @param known Double: the distinct values of the sample.
#' @param finite Flag: whether to pass over values that are not finite.
#' @noRd
is_other_number <- function(column, known, finite) {
  # The margin covers single precision, which a driver may round.
  within <- function(low, high) {
    bquote(
      .(column) >= .(number_sql(low - 1e-7 * abs(low))) &
        .(column) <= .(number_sql(high + 1e-7 * abs(high)))
    )
  }
  whole <- all(known == round(known) & abs(known) < 1e7)
  other <- if (whole && length(known) <= limits$columns) {
    call("!", has_value(column, as.integer(known)))
  } else if (length(known) <= few_numbers) {
    bquote(!(.(any_of(Map(within, known, known)))))
  } else {
    bquote(!(.(within(min(known), max(known)))))
  }
  if (finite) bquote(.(other) & .(is_finite_sql(column))) else other
}

is_other_time <- function(column, known, name) {
  if (inherits(known, "difftime")) {
    refuse("type", c(
      "Column {.field {name}} of {.arg target} holds durations, whose range
       cannot be checked in the database.",
      i = "Make it a number in both tables, with {.fn dplyr::mutate}."
    ))
  }
  # The engine may read a date-time in another zone.
  ends <- range(known) + if (inherits(known, "Date")) 0 else c(-86400, 86400)
  bquote(.(column) < .(ends[1L]) | .(column) > .(ends[2L]))
}
