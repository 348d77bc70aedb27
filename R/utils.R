#' Number the distinct combinations of some columns, in order of appearance
#' @param columns A list of vectors.
#' @param rows Their length.
#' @return Integer, by row.
#' @noRd
row_patterns <- function(columns, rows = length(columns[[1L]])) {
  pattern <- rep(1L, rows)
  for (x in columns) {
    key <- pattern * (rows + 1) + match(x, x)
    seen <- unique(key)
    pattern <- match(key, seen)
    if (length(seen) == rows) break
  }
  pattern
}

# unique(), setdiff() and intersect() for names, at a fifth of the cost.
distinct <- function(x) c(x[match(x, x) == seq_along(x)], use.names = FALSE)

without <- function(x, y) x[match(x, y, 0L) == 0L]

among <- function(x, y) x[match(x, y, 0L) > 0L]

matrix_columns <- function(x) lapply(seq_len(ncol(x)), function(j) x[, j])

weighted_median <- function(x, weights) {
  sorted <- order(x)
  x[sorted][which(cumsum(weights[sorted]) >= sum(weights) / 2 - 1e-9)[1L]]
}

#' Run a task on columns in blocks that hold about four million cells
#' @param columns,rows Sizes of the whole job.
#' @param task A function of the column numbers in one block.
#' @param label String shown on the progress bar.
#' @return A list with the result of each block.
#' @noRd
by_blocks <- function(columns, rows, task, label) {
  width <- min(64L, max(2L, 2^22 %/% rows))
  if (columns <= width) {
    return(list(task(seq_len(columns))))
  }
  blocks <- split(seq_len(columns), (seq_len(columns) - 1L) %/% width)
  bar <- cli::cli_progress_bar(label, total = columns)
  lapply(unname(blocks), function(block) {
    result <- task(block)
    cli::cli_progress_update(id = bar, inc = length(block))
    result
  })
}

#' Move a derivative from capped rows to the row that supplies the cap
#' @param slope Double: derivatives in the capped values.
#' @param capped Integer: the rows that took the value of row `cap`.
#' @param cap Integer scalar.
#' @return Derivatives in the values before capping.
#' @noRd
uncap_slope <- function(slope, capped, cap) {
  if (length(capped) == 0L) {
    return(slope)
  }
  slope[cap] <- slope[cap] + sum(slope[capped])
  slope[capped] <- 0
  slope
}

count_text <- function(x) {
  formatC(
    as.double(x),
    format = "f",
    digits = 0L,
    big.mark = ",",
    decimal.mark = "."
  )
}

# Numbers in names and labels are data, which no option may change.
exact_text <- function(x) sprintf("%.15g", x)

with_decimal_point <- function(code) {
  old <- options(OutDec = ".")
  on.exit(options(old))
  code
}

rows_text <- function(x) paste(count_text(x), if (x == 1) "row" else "rows")

percent_text <- function(x) {
  paste0(exact_text(signif(100 * x, ifelse(x > 0.99, 4L, 2L))), "%")
}

code_text <- function(x) {
  if (is.name(x)) {
    return(as.character(x))
  }
  lines <- deparse(x, 500L, backtick = TRUE)
  if (length(lines) == 1L) lines else paste(trimws(lines), collapse = " ")
}

# Up to `count` positions, evenly spread among `rows`.
spread_rows <- function(rows, count) {
  unique(round(seq(1, rows, length.out = count)))
}
