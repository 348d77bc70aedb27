# Numbers and code as text, the same under every option.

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
