# Refusing a table that is too large, before any work is done on it.

#' Refuse a large job from a few of its rows, before the tables are copied
#' @param formulas A list of frozen one-sided formulas.
#' @param data A `transport_data`.
#' @noRd
check_size_early <- function(formulas, data) {
  rows <- length(data$source$index) + length(data$target$index)
  if (rows <= 5000L) {
    return(invisible())
  }
  for (formula in formulas) {
    frame <- probe_part(data$source, formula_columns(formula))
    probe_part(data$target, formula_columns(formula))
    # A term that fails here is reported later, with all rows in view.
    values <- lapply(formula_variables(formula), function(term) {
      suppressWarnings(try(eval(term, frame, environment(formula)), TRUE))
    })
    check_design_size(parse_formula(formula)$terms, values, rows)
  }
}

# More rows than a category may have levels, spread over the table.
probe_part <- function(part, columns) {
  columns <- intersect(columns, names(part$table))
  rows <- spread_rows(nrow(part$table), 1200L)
  frame <- vec_slice(part$table[columns], rows)
  frame[] <- Map(plain_column, frame, columns, part$label)
  for (name in names(Filter(is_text, frame))) {
    if (length(unique(frame[[name]])) > limits$columns) {
      check_categories(part$table[[name]], name, part$label)
    }
  }
  frame
}

#' Refuse a text column that is an identifier, before any work is spent on it
#' @param labels Character: the distinct labels.
#' @param rows Number of rows that hold them.
#' @param name,table Strings for the message.
#' @noRd
check_label_count <- function(labels, rows, name, table) {
  count <- length(labels)
  if (count > limits$columns || (count > 50L && count > rows / 2)) {
    refuse("limit", c(
      "Column {.field {name}} of {.arg {table}} has {count_text(count)}
       different labels in {count_text(rows)} rows.",
      i = "A category can have {count_text(limits$columns)} levels, and past 50
           it needs two rows a level.",
      i = "Leave out identifiers and free text, group rare labels, or convert
           the column to numbers."
    ))
  }
}

#' Refuse numbers whose fourth powers, which variances need, leave a double
#' @param x A plain column.
#' @param name,table Strings for the message.
#' @noRd
check_magnitude <- function(x, name, table) {
  if (length(missing_rows(x)) > 0L) {
    x <- x[is.finite(x)]
  }
  size <- if (is.double(x) && length(x) > 0L) {
    max(abs(cpp_extremes(x)))
  } else {
    0
  }
  if (size > 0 && abs(log(size)) > log(limits$magnitude)) {
    refuse("limit", c(
      "The largest value of {.field {name}} in {.arg {table}} is of size
       {signif(size, 2)}; it must be within {1 / limits$magnitude} to
       {limits$magnitude}.",
      i = "Rescale it, or set any code for missing to NA."
    ))
  }
}
