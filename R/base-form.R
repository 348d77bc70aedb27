# A form is a tall matrix, held as a sum of terms: each is a basis times a small
# matrix of coefficients. Influence values are forms, with a column for each
# estimate. A pullback that only scales and adds takes one as it takes a vector,
# and the core sums over its rows without ever holding them all.

#' @param basis From `bin_basis()` or `column_basis()`.
#' @param coefficients A matrix: the basis's columns by `columns`.
#' @param columns Integer: the form's columns that the term adds to.
#' @param scales A list of doubles, by row, which multiply it. Like the basis,
#'   one that stops short is 0 from there on.
#' @return A term. It may be given the `rows` of the form that it lies in.
#' @noRd
form_term <- function(basis, coefficients, columns, scales = NULL) {
  list(
    basis = basis,
    coefficients = coefficients,
    columns = columns,
    scales = c(list(), basis$scales, scales)
  )
}

new_form <- function(terms, height, width, threads = 1L) {
  `class<-`(
    list(terms = terms, height = height, width = width, threads = threads),
    "transport_form"
  )
}

is_form <- function(x) inherits(x, "transport_form")

form_height <- function(x) if (is_form(x)) x$height else length(x)

with_terms <- function(form, terms, width = NULL) {
  form <- unclass(form)
  new_form(terms, form$height, width %||% form$width, form$threads)
}

#' A matrix as a form
#'
#' A column that is not finite is marked so in its coefficient, since in the
#' basis it would spoil the others.
#' @param height Number of rows, of which any beyond the matrix are 0.
#' @noRd
as_form <- function(x, threads = 1L, height = nrow(x)) {
  if (is_form(x)) {
    return(x)
  }
  unknown <- !is.finite(cpp_column_dots(x, 1))
  if (any(unknown)) {
    x[, unknown] <- 0
  }
  term <- form_term(
    column_basis(list(x), nrow(x), FALSE),
    diag(ifelse(unknown, NaN, 1), ncol(x)),
    seq_len(ncol(x))
  )
  new_form(list(term), height, ncol(x), threads)
}

#' `outer(x, totals)`, as the same kind of thing as `like`
#' @param like A form, or a vector.
#' @param x Double, by row.
#' @param totals Double, by column.
#' @noRd
outer_like <- function(like, x, totals) {
  if (!is_form(like)) {
    return(x * totals)
  }
  basis <- column_basis(NULL, like$height, TRUE)
  term <- form_term(basis, rbind(totals), seq_len(like$width), list(x))
  with_terms(like, list(term))
}

# Forms add and subtract, also with 0. They multiply by a number, or by row.

#' @export
`+.transport_form` <- function(e1, e2) {
  if (!is_form(e1) || !is_form(e2)) {
    stopifnot(!any((if (is_form(e1)) e2 else e1) != 0, na.rm = TRUE))
    return(if (is_form(e1)) e1 else e2)
  }
  with_terms(e1, c(e1$terms, e2$terms))
}

#' @export
`-.transport_form` <- function(e1, e2) {
  if (missing(e2)) e1 * -1 else e1 + e2 * -1
}

#' @export
`*.transport_form` <- function(e1, e2) {
  if (!is_form(e1)) {
    return(e2 * e1)
  }
  terms <- e1$terms
  for (j in seq_along(terms)) {
    if (length(e2) == 1L) {
      terms[[j]]$coefficients <- terms[[j]]$coefficients * drop(e2)
    } else {
      rows <- terms[[j]]$rows
      by <- if (is.null(rows)) e2 else e2[rows]
      terms[[j]]$scales <- c(terms[[j]]$scales, list(by))
    }
  }
  with_terms(e1, terms)
}

#' @export
as.matrix.transport_form <- function(x, ...) {
  check_influence_count(x$width, x$height)
  parts <- form_parts(x)
  if (length(parts) == 1L && is.null(parts[[1L]]$rows)) {
    return(form_values(x))
  }
  values <- matrix(0, x$height, x$width)
  for (part in parts) {
    rows <- part$rows %||% TRUE
    values[rows, part$columns] <- values[rows, part$columns] +
      form_values(part$form)
  }
  values
}

# These take a form whose terms have no `rows` of their own.

form_values <- function(form, trim = FALSE) {
  coefficients <- form_coefficients(form)
  cpp_form_values(form$terms, form$height, coefficients, form$threads, trim)
}

# Those of all the terms, one above another.
form_coefficients <- function(form) {
  terms <- form$terms
  ends <- cumsum(vapply(terms, \(term) term$basis$width, 0))
  stacked <- matrix(0, max(ends, 0), form$width)
  for (j in seq_along(terms)) {
    own <- terms[[j]]$coefficients
    stacked[ends[j] - nrow(own) + seq_len(nrow(own)), terms[[j]]$columns] <- own
  }
  stacked
}

#' `crossprod()` of some terms' bases with a form
#' @param left A list of terms.
#' @param form A form.
#' @noRd
form_crossprod <- function(left, form) {
  cpp_form_cross(left, form$terms, form$height, form$threads) %*%
    form_coefficients(form)
}

#' `colSums(x * by)`
#' @param x A form, or a vector.
#' @param by Double, by row.
#' @noRd
column_totals <- function(x, by) {
  if (!is_form(x)) {
    return(sum(x * by))
  }
  constant <- column_basis(NULL, x$height, TRUE)
  drop(form_crossprod(list(form_term(constant, NULL, NULL)), x * by))
}

#' Let a linear function of a vector take a form too
#' @param pullback That function.
#' @param rows Number: the leading rows, if it reads and gives only those.
#' @noRd
each_column <- function(pullback, rows = NULL) {
  function(slope) {
    if (!is_form(slope)) {
      rows <- rows %||% length(slope)
      return(cpp_pad(pullback(slope[seq_len(rows)]), rows, length(slope)))
    }
    # It is applied to the columns or to their basis, whichever are fewer.
    coefficients <- form_coefficients(slope)
    factors <- list(coefficients, diag(slope$width))
    if (nrow(coefficients) < slope$width) {
      factors <- list(diag(nrow(coefficients)), coefficients)
    }
    height <- rows %||% slope$height
    values <- cpp_form_values(slope$terms, height, factors[[1L]], slope$threads)
    for (j in which(is.finite(colSums(values)))) {
      values[, j] <- pullback(values[, j])
    }
    term <- as_form(values)$terms[[1L]]
    term$coefficients <- diag(term$coefficients) * factors[[2L]]
    term$columns <- seq_len(slope$width)
    with_terms(slope, list(term))
  }
}
