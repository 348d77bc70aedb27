# The roles that divide a table's rows: a source's sites and a target's periods.

group_roles <- c("site", "period")

#' @param x A plain column, or `NULL`.
#' @return A factor, in the column's own order. Labels that differ only in case
#'   or spaces are one.
#' @noRd
group_labels <- function(x) {
  if (is.null(x)) {
    return(NULL)
  }
  values <- sort(unique(x), method = "radix")
  labels <- if (is.numeric(x)) exact_text(values) else as.character(values)
  labels <- labels[match(fold_label(labels), fold_label(labels))]
  factor(labels, distinct(labels))[match(x, values)]
}

#' @param part The target's part, in memory.
#' @param over A frozen one-sided formula.
#' @return The part, with the role `period`.
#' @noRd
with_periods <- function(part, over) {
  if (!table_kind(part)$has_rows) {
    refuse("argument", "{.arg over} needs the target's rows, not a table of
                        it.")
  }
  columns <- formula_columns(over)
  check_columns(part$table, columns, part$label)
  frame <- new_frame(Map(
    plain_column,
    part$table[columns],
    columns,
    part$label
  ))
  periods <- lapply(formula_variables(over), function(term) {
    check_rowwise(term, code_text(term), frame, environment(over))
    group_labels(evaluate_term(term, frame, environment(over)))
  })
  for (period in periods) {
    check_period_count(nlevels(period))
  }
  period <- interaction(periods, drop = TRUE, sep = ", ", lex.order = TRUE)
  check_period_count(nlevels(period))
  part$table[["(period)"]] <- period
  add_roles(part, list(period = "(period)"))
}

check_period_count <- function(count) {
  if (count > limits$periods) {
    refuse("limit", c(
      "{.arg over} makes at least {count_text(count)} periods, and the limit is
       {count_text(limits$periods)}.",
      i = "Group dates, as in {.code over = ~ format(date, \"%Y-%m\")}."
    ))
  }
}
