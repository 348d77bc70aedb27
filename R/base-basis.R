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
    width = intercept + blocks_width(blocks, rows)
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

#' Sums over the rows, each times a vector in a basis of bins
#' @param by_bin A function of the rows' `bin` and their number, giving the sums
#'   by bin of one column or several.
#' @return A function of that vector, giving a total for each column.
#' @noRd
bin_totals <- function(by_bin) {
  sums_in <- remember_last(count = 3L, function(basis) {
    matrix(by_bin(basis$bin, basis$width), basis$width)
  })
  # Hundreds of estimates in a row ask for one basis.
  last <- sums <- NULL
  function(k) {
    basis <- attr(k, "basis", exact = TRUE)
    if (!identical(basis, last)) {
      sums <<- sums_in(basis)
      last <<- basis
    }
    c(k %*% sums)
  }
}
