# Refusing a formula that is too large, without expanding it.

#' Refuse a formula that R would take long to expand
#'
#' Repeated terms are counted again, so one that is near the limit is let by.
#' @inheritParams most_terms
#' @noRd
check_expansion <- function(code, dot) {
  count <- most_terms(code, dot)
  if (count > 10 * limits$columns) check_term_count(count)
}

#' @param code A formula's right side.
#' @param dot Number of columns that `.` stands for.
#' @return The most terms that it can expand to.
#' @noRd
most_terms <- function(code, dot) {
  count <- 0
  # A long sum is too deep for recursion.
  while (rlang::is_call(code, c("+", "-"), 2L)) {
    added <- rlang::is_call(code, "+")
    count <- count + added * most_terms(code[[3L]], dot)
    code <- code[[2L]]
  }
  if (!rlang::is_call(code, c("(", ":", "*", "^"))) {
    return(count + if (identical(code, quote(.))) dot else 1)
  }
  first <- most_terms(code[[2L]], dot)
  last <- code[[length(code)]]
  order <- if (is_number(last)) min(max(last, 1), first) else 1
  count +
    switch(
      as.character(code[[1L]]),
      `(` = first,
      `:` = first * most_terms(last, dot),
      `*` = (first + 1) * (most_terms(last, dot) + 1) - 1,
      `^` = sum(choose(first, seq_len(min(order, 100))))
    )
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
  size[category] <- lengths(lapply(values[category], \(x) {
    if (is.factor(x)) first_rows(x) else vctrs::vec_unique(unclass(x))
  }))
  apply(coding, 2L, function(code) {
    prod((size - (category & code == 1L))[code > 0L])
  })
}
