# Counting a formula's terms without expanding it.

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
