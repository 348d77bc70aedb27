# Stated in ?`transportpred-data`.
limits <- list(
  columns = 1000L,
  cells = 5e8,
  replicates = 100000L,
  folds = 1000L,
  threads = 256L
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

#' Refuse a model matrix that is too large, before it is allocated
#' @param terms A terms object without a response.
#' @param values Its model frame, with categories as factors.
#' @noRd
check_design_size <- function(terms, values) {
  coding <- attr(terms, "factors")
  if (length(coding) == 0L) {
    return(invisible())
  }
  size <- vapply(values, function(x) max(nlevels(x), NCOL(x)), 0)
  reference <- vapply(values, is.factor, TRUE)
  widths <- apply(coding, 2L, function(code) {
    prod((size - (reference & code == 1L))[code > 0L])
  })
  columns <- sum(widths) + 1
  if (columns > limits$columns || columns * nrow(values) > limits$cells) {
    refuse("limit", c(
      "The model would have {count_text(columns)} columns in
       {count_text(nrow(values))} rows; its widest term is
       {.code {names(which.max(widths))}}.",
      i = "The limits are {count_text(limits$columns)} columns and
           {count_text(limits$cells)} cells.",
      i = "Drop or group terms, or use a sample of the target."
    ))
  }
}
