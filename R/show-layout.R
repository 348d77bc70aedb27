# Text is written with cat(), so nothing in a user's label is interpreted.

print_title <- function(text) cat(cli::style_bold(text), "\n", sep = "")

#' @param fields A named character vector, printed as aligned "name: value".
#' @noRd
print_fields <- function(fields) {
  labels <- format(paste0(names(fields), ": "))
  for (i in seq_along(fields)) {
    print_wrapped(fields[[i]], labels[i])
  }
}

print_notes <- function(notes) {
  for (note in notes) {
    print_wrapped(note, "! ")
  }
}

print_wrapped <- function(text, label) {
  indent <- nchar(label)
  writeLines(strwrap(
    text,
    width = max(getOption("width"), indent + 20L),
    initial = label,
    prefix = strrep(" ", indent)
  ))
}

#' @param columns A named list of character vectors.
#' @param left Number of leading columns that are aligned left.
#' @param end String: what follows the last line.
#' @noRd
print_table <- function(columns, left = 1L, end = "\n") {
  justify <- ifelse(seq_along(columns) <= left, "left", "right")
  cells <- Map(
    function(name, values, justify) {
      format(c(name, values), justify = justify)
    },
    names(columns),
    columns,
    justify
  )
  lines <- do.call(paste, c(unname(cells), sep = "  "))
  cat("\n", paste0(trimws(lines, "right"), "\n"), end, sep = "")
}

#' Numbers to the precision that their uncertainty supports
#' @param x Double.
#' @param std_error Double, as long as `x`: shown to two digits. Where it is
#'   unknown, `x` is shown to four.
#' @return Character.
#' @noRd
number_text <- function(x, std_error = NA * x) {
  known <- is.finite(std_error) & std_error > 1e-9 * abs(x)
  scale <- ifelse(known, std_error, abs(x) / 100)
  decimals <- pmax(0, 1 - floor(log10(scale)))
  plain <- is.finite(decimals) & decimals <= 7 & abs(x) < 1e9
  ifelse(
    plain %in% TRUE,
    sprintf("%.*f", as.integer(ifelse(plain %in% TRUE, decimals, 0)), x),
    sprintf("%.4g", x)
  )
}

interval_text <- function(low, high, std_error) {
  text <- paste(number_text(low, std_error), "to", number_text(high, std_error))
  replace(text, is.na(low), "NA")
}

interval_heading <- function(level) {
  paste0(exact_text(100 * level), "% interval")
}

outcome_words <- function(x) outcome_kind(x$outcome)$words
