# A vector by row, held as a few coefficients of a basis. The basis is either a
# design, or the indicators of the bins that the rows fall in. Many thresholds
# then cost one sweep of the rows, not one each.

#' @param bin Integer, by row: from 1 to `width`.
#' @param width Number of bins.
#' @noRd
bin_basis <- function(bin, width) list(bin = bin, width = width)

#' @param blocks,rows,intercept As in `new_design()`.
#' @param center Double, by column, or `NULL`.
#' @param scales A list of doubles, by row, which multiply every column.
#' @noRd
column_basis <- function(
  blocks,
  rows,
  intercept,
  center = NULL,
  scales = NULL
) {
  list(
    blocks = as.list(blocks),
    rows = rows,
    intercept = intercept,
    center = center,
    scales = scales,
    width = intercept + sum(lengths(blocks)) %/% rows
  )
}

#' Arithmetic keeps the basis. For bins, that includes adding a number.
#' @param coefficients Double, by column of the basis.
#' @noRd
in_basis <- function(coefficients, basis) `attr<-`(coefficients, "basis", basis)

basis_of <- function(x) attr(x, "basis", exact = TRUE)

# A vector that may be in a basis, as its value in each row.
by_row <- function(x) {
  basis <- basis_of(x)
  if (is.null(basis)) {
    return(x)
  }
  rows <- basis$rows %||% length(basis$bin)
  term <- form_term(basis, cbind(as.double(x)), 1L)
  drop(as.matrix(new_form(list(term), rows, 1L)))
}

#' Sums of a matrix's rows, each times a vector in a basis of bins
#' @param values A matrix, or a double by row.
#' @return A function of that vector, giving a total for each column.
#' @noRd
bin_totals <- function(values) {
  sums <- remember_last(
    function(basis) {
      matrix(cpp_sum_by(values, basis$bin, basis$width), basis$width)
    },
    3L
  )
  function(k) drop(crossprod(k, sums(basis_of(k))))
}

# The sum of two vectors that may be in bases; the first may be `NULL`.
add_vectors <- function(x, y) {
  if (is.null(x)) {
    return(y)
  }
  fits <- function(x, y) length(y) == 1L && !is.null(basis_of(x)$bin)
  if (identical(basis_of(x), basis_of(y)) || fits(x, y) || fits(y, x)) {
    x + y
  } else {
    by_row(x) + by_row(y)
  }
}
