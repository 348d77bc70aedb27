# Stated in ?`transportpred-data`.
limits <- list(
  columns = 1000L,
  cells = 5e8,
  magnitude = 1e50,
  replicates = 100000L,
  folds = 1000L,
  subgroups = 50L,
  thresholds = 50L,
  points = 1000L,
  threads = 256L,
  pairs = 2e10,
  grid = 200L,
  models = 50L
)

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
#' @param x A plain column with no missing values.
#' @param name,table Strings for the message.
#' @noRd
check_magnitude <- function(x, name, table) {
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
  frame <- slice_frame(part$table[columns], rows)
  frame[] <- Map(plain_column, frame, columns, part$label)
  for (name in names(Filter(is_text, frame))) {
    if (length(unique(frame[[name]])) > limits$columns) {
      check_categories(part$table[[name]], name, part$label)
    }
  }
  frame
}

check_term_count <- function(count) {
  if (count >= limits$columns) {
    refuse("limit", c(
      "The formula has {count_text(count)} terms, and a model can have
       {count_text(limits$columns)} columns.",
      i = "List the covariates that matter."
    ))
  }
}

#' Refuse a model matrix that is too large, before it is allocated
#' @param terms A terms object without a response.
#' @param values A list: the values of its variables.
#' @param rows Number of rows that it will have.
#' @noRd
check_design_size <- function(terms, values, rows) {
  coding <- attr(terms, "factors")
  if (length(coding) == 0L) {
    return(invisible())
  }
  widths <- term_widths(coding, values)
  columns <- sum(widths) + 1
  if (columns > limits$columns || columns * rows > limits$cells) {
    refuse("limit", c(
      "The model would have at least {count_text(columns)} columns in
       {count_text(rows)} rows; its widest term is
       {.code {names(which.max(widths))}}.",
      i = "The limits are {count_text(limits$columns)} columns and
           {count_text(limits$cells)} cells.",
      i = "Drop or group terms, or use a sample of the target."
    ))
  }
}

#' @param coding The `factors` of some terms.
#' @param values Their variables' values.
#' @return The number of columns that each term makes.
#' @noRd
term_widths <- function(coding, values) {
  if (are_numbers(values)) {
    return(stats::setNames(rep.int(1, dim(coding)[2L]), dimnames(coding)[[2L]]))
  }
  category <- vapply(values, is_category, TRUE)
  size <- vapply(values, NCOL, 0L)
  size[category] <- lengths(lapply(values[category], unique))
  apply(coding, 2L, function(code) {
    prod((size - (category & code == 1L))[code > 0L])
  })
}

#' Refuse more influence values than memory should hold
#' @param estimates,rows Numbers.
#' @noRd
check_estimate_count <- function(estimates, rows) {
  if (estimates > 5000L || estimates * as.double(rows) > limits$cells) {
    refuse("limit", c(
      "That is {count_text(estimates)} estimates in {rows_text(rows)}; the
       limits are 5,000, and {count_text(limits$cells)} for the product.",
      i = "Ask for fewer metrics, thresholds, subgroups or estimators."
    ))
  }
}
