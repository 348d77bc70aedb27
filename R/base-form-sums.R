# Forms whose columns are sums of multiples of vectors. A vector that several
# columns share is one column of the basis, and is never copied.

#' @param vectors A list. Each is a number, by row, or in a basis.
#' @param factors Double, by vector: what multiplies it.
#' @param columns Integer, by vector: the column that it adds to.
#' @inheritParams new_form
#' @noRd
sums_form <- function(vectors, factors, columns, height, width, threads) {
  bases <- lapply(vectors, attr, "basis", exact = TRUE)
  group <- cpp_identical_groups(bases)
  term <- function(j) {
    own <- which(group == j)
    basis <- bases[[own[1L]]]
    parts <- if (is.null(basis)) {
      plain_basis(vectors[own], height)
    } else {
      values <- as.double(unlist(vectors[own], use.names = FALSE))
      list(basis = basis, coefficients = t(matrix(values, basis$width)))
    }
    used <- distinct(columns[own])
    sums <- cpp_sum_by(
      parts$coefficients * factors[own],
      match(columns[own], used),
      length(used)
    )
    form_term(parts$basis, t(matrix(sums, length(used))), used)
  }
  new_form(lapply(seq_len(max(group)), term), height, width, threads)
}

#' @param vectors A list of numbers, and of vectors by row.
#' @inheritParams new_form
#' @return A list: a `basis`, and a row of `coefficients` for each vector. One
#'   that is not finite is marked so there, as in `as_form()`.
#' @noRd
plain_basis <- function(vectors, height) {
  long <- which(lengths(vectors) > 1L)
  group <- cpp_identical_groups(vectors[long])
  blocks <- lapply(vectors[long[match(distinct(group), group)]], as.double)
  finite <- which(is.finite(vapply(blocks, cpp_total, 0)))
  place <- match(group, finite)
  coefficients <- matrix(0, length(vectors), 1L + length(finite))
  coefficients[, 1L] <- unlist(replace(vectors, long, 0 * place))
  coefficients[cbind(long, 1L + place)[!is.na(place), , drop = FALSE]] <- 1
  basis <- column_basis(unname(blocks[finite]), height, TRUE)
  list(basis = basis, coefficients = coefficients)
}
