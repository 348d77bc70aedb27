# Finding a table's columns, and reducing each to a base R type.

#' @param table A data frame.
#' @param wanted Character: column names.
#' @param label String naming the table.
#' @noRd
check_columns <- function(table, wanted, label) {
  present <- attr(table, "names")
  found <- match(wanted, present)
  if (anyNA(found)) {
    refuse_absent_column(table, wanted[is.na(found)][1L], label)
  }
  twice <- wanted[match(wanted, present[-found], 0L) > 0L]
  if (length(twice) > 0L) {
    refuse("column", c(
      "{.arg {label}} has more than one column named {.field {twice[1]}}.",
      i = "Rename or remove all but one."
    ))
  }
}

refuse_absent_column <- function(table, name, label) {
  present <- readable_names(table)
  distance <- utils::adist(name, present, ignore.case = TRUE)
  hint <- if (isTRUE(attr(table, "stored"))) {
    "A fit keeps only the columns that it used. Pass the tables again."
  } else if (any(distance <= (nchar(name) + 1) / 3)) {
    "Did you mean {.field {present[which.min(distance)]}}? Names must match
     exactly."
  } else if (looks_misread(present)) {
    "Its columns are {.field {utils::head(present, 4)}}. Was the file read with
     the wrong separator, or with a title row as its header?"
  } else {
    "Add the column, or leave it out of the call."
  }
  refuse("column", c("{.arg {label}} has no column {.field {name}}.", i = hint))
}

readable_names <- function(table) {
  present <- names(table)
  present[!is.na(present) & validEnc(present)]
}

# Readers invent names such as X.1, V2 and ...3 for cells without a header, and
# run a header together if they miss its separator.
looks_misread <- function(names) {
  (length(names) <= 2L && any(grepl("[.;,\t]", names))) ||
    any(grepl("^(X\\.|V|\\.\\.\\.)[0-9]+$", names))
}

#' Which of some columns a table has values for
#'
#' A name that differs only in case is a slip, not an absent column.
#' @param part A part, from `new_part()`.
#' @param wanted Character: column names.
#' @return The subset of `wanted`.
#' @noRd
observed_columns <- function(part, wanted) {
  present <- present_columns(part, wanted)
  for (name in present) {
    if (all(is_blank(part$table[[name]]))) present <- without(present, name)
  }
  present
}

present_columns <- function(part, wanted) {
  if (length(wanted) == 0L) {
    return(character())
  }
  folded <- tolower(readable_names(part$table))
  check_columns(part$table, wanted[tolower(wanted) %in% folded], part$label)
  among(wanted, names(part$table))
}

#' Reduce a column to numbers, logicals, text, a factor or a time
#' @param x A column as a reader returned it.
#' @param name,label Strings naming the column and its table.
#' @param by_code Flag: use the codes of a labelled column, not its labels.
#' @return A vector, with `NA` for blank text and declared missing codes.
#' @noRd
plain_column <- function(x, name, label, by_code = FALSE) {
  if (is_bare_number(x)) {
    return(x)
  }
  if (inherits(x, "haven_labelled") || !is.null(code_book(x))) {
    x <- from_labelled(x, name, label, by_code)
  }
  if (inherits(x, "integer64")) {
    rlang::check_installed("bit64")
    x <- bit64::as.double.integer64(x)
  }
  if (inherits(x, "POSIXlt")) {
    x <- as.POSIXct(x)
  }
  check_atomic(x, name, label)
  if (is_text(x)) {
    return(plain_text(x, name, label))
  }
  if (inherits(x, c("Date", "POSIXct", "difftime"))) {
    x
  } else {
    as.vector(unclass(x))
  }
}

check_atomic <- function(x, name, label) {
  usable <- c("logical", "integer", "double", "character")
  if (!typeof(x) %in% usable || NCOL(x) != 1L) {
    refuse("type", c(
      "Column {.field {name}} of {.arg {label}} is of class
       {.cls {class(x)[1]}}.",
      i = "Give one number, label or date a row.",
      i = if (inherits(x, "Surv")) {
        "Keep time and status as columns, and write {.code Surv(time, status)}."
      }
    ))
  }
}

is_bare_number <- function(x) is.null(attributes(x)) && is.numeric(x)

is_text <- function(x) is.character(x) || inherits(x, "factor")

first_rows <- function(factor) cpp_first_rows(factor, length(levels(factor)))

# anyNA(), which for a factor would flag every row first.
has_gaps <- function(x) anyNA(if (is.factor(x)) unclass(x) else x)

# The number of distinct values among the first `rows`, counted up to 3.
count_to_three <- function(x, rows = length(x)) length(cpp_first_three(x, rows))

# unique(), which for a long column of 0s and 1s need not hash it.
unique_values <- function(x) {
  few <- if (is_bare_number(x)) cpp_first_three(x, length(x))
  if (length(few) %in% 1:2) as.vector(few, typeof(x)) else unique(x)
}

distinct_labels <- function(x) {
  labels <- if (is.factor(x)) {
    levels(x)[.subset(x, first_rows(x))]
  } else {
    as.character(unique_values(x))
  }
  labels[!is.na(labels)]
}

#' `factor(x, levels)`, which for a factor reads its levels and not its rows
#' @param x A vector.
#' @param levels Character. The default is those of `x` that occur.
#' @noRd
as_factor <- function(x, levels = NULL, ordered = is.ordered(x)) {
  if (!is.factor(x)) {
    return(
      if (is.null(levels)) factor(x) else factor(x, levels, ordered = ordered)
    )
  }
  own <- levels(x)
  levels <- levels %||% own[tabulate(x, length(own)) > 0L]
  levels <- levels[!is.na(levels)]
  shape <- list(levels = levels, class = c(if (ordered) "ordered", "factor"))
  if (
    identical(attributes(x)[names(shape)], shape) && length(attributes(x)) == 2L
  ) {
    return(x)
  }
  `attributes<-`(match(own, levels)[x], shape)
}

plain_text <- function(x, name, label) {
  labels <- if (is.factor(x)) levels(x) else unique(as.vector(x))
  if (!all(validEnc(labels))) {
    refuse("type", c(
      "Column {.field {name}} of {.arg {label}} has text in an unknown
       encoding.",
      i = "Read the file again and state its encoding, such as {.val latin1}."
    ))
  }
  blank <- labels[is_blank(labels)]
  if (is.factor(x)) {
    return(as_factor(x, setdiff(labels, blank)))
  }
  x <- as.vector(x)
  if (length(blank) > 0L) {
    x[x %in% blank] <- NA
  }
  x
}

# The value labels that haven or foreign attached to a column of codes.
code_book <- function(x) {
  if (inherits(x, "haven_labelled")) {
    attr(x, "labels", exact = TRUE)
  } else if (!inherits(x, "factor")) {
    attr(x, "value.labels", exact = TRUE)
  }
}

from_labelled <- function(x, name, label, by_code) {
  if (inherits(x, "haven_labelled_spss")) {
    rlang::check_installed("haven")
    x <- haven::zap_missing(x)
  }
  codes <- as.vector(unclass(x))
  used <- unique(codes[!is_blank(codes)])
  book <- sort(code_book(x))
  if (by_code || !any(used %in% book)) {
    return(codes)
  }
  if (!all(used %in% book)) {
    refuse("type", c(
      "Column {.field {name}} of {.arg {label}} has a label for
       {.val {book[book %in% used][1]}} but none for
       {.val {setdiff(used, book)[1]}}.",
      i = "For categories, use {.code haven::as_factor()}.",
      i = "For numbers, set any missing codes to NA and use
           {.code haven::zap_labels()}."
    ))
  }
  factor(names(book)[match(codes, book)], levels = unique(names(book)))
}

is_blank <- function(x) {
  if (!is_text(x)) {
    return(is.na(x))
  }
  # Bytes, so that text in any encoding is safe; the pair is a no-break space.
  !grepl("[^[:space:]\\xc2\\xa0]", x, perl = TRUE, useBytes = TRUE)
}

is_plain <- function(x) is.double(x) && is.null(attributes(x))

missing_rows <- function(x) {
  if (if (is.double(x)) is.finite(cpp_total(x)) else !has_gaps(x)) {
    return(integer())
  }
  bad <- if (is_text(x)) is.na(x) else !is.finite(unclass(x))
  which(if (is.matrix(bad)) rowSums(bad) > 0 else bad, useNames = FALSE)
}

# The labels that Stata, SPSS or Hmisc gave some columns, named by column.
column_titles <- function(table, columns) {
  titles <- lapply(.subset(table, columns), attr, "label", exact = TRUE)
  unlist(titles[vapply(titles, rlang::is_string, TRUE)])
}
