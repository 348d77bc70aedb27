# A design matrix, held as blocks of columns so that numbers are not copied.

#' @param blocks A list of blocks; see `R/base-blocks.R`.
#' @param rows Number of rows.
#' @param names Character: the columns, the intercept included.
#' @param intercept Flag. The intercept has no block.
#' @param offset Double, by row, or `NULL`.
#' @noRd
new_design <- function(
  blocks,
  rows,
  names = NULL,
  intercept = TRUE,
  offset = NULL
) {
  names(blocks) <- NULL
  list(
    blocks = blocks,
    rows = rows,
    names = names,
    intercept = intercept,
    offset = offset
  )
}

#' @param x A matrix from `model.matrix()`.
#' @inheritParams new_design
#' @noRd
matrix_design <- function(x, offset = NULL) {
  intercept <- 0L %in% attr(x, "assign")
  block <- if (intercept) x[, -1L, drop = FALSE] else x
  new_design(list(block), nrow(x), colnames(x), intercept, offset)
}

# Of a matrix that has its own constant.
columns_design <- function(x) new_design(list(x), nrow(x), NULL, FALSE)

#' @param design A design.
#' @param rows Integer positions.
#' @return Those rows as a matrix, without the intercept.
#' @noRd
design_matrix <- function(design, rows = seq_len(design$rows)) {
  x <- cpp_design_rows(design, rows)
  names <- distinct(without(design$names, "(Intercept)"))
  if (length(names) == ncol(x)) {
    dimnames(x) <- list(NULL, names)
  }
  x
}

#' @param design A design.
#' @param blocks A list of more columns. If each is one named vector, the result
#'   has names.
#' @noRd
extend_design <- function(design, blocks) {
  blocks <- Filter(length, blocks)
  if (length(blocks) == 0L) {
    return(design)
  }
  names <- if (!any(vapply(blocks, is.matrix, TRUE))) {
    make.unique(c(design$names, names(blocks)))
  }
  new_design(c(design$blocks, blocks), design$rows, names)
}

#' @param columns A matrix.
#' @return An intercept, and those columns standardised, less any collinear.
#' @noRd
regression_matrix <- function(columns) {
  x <- cbind(1, columns, deparse.level = 0L)
  for (j in seq_len(ncol(x))[-1L]) {
    column <- x[, j]
    centered <- column - mean(column)
    x[, j] <- centered / sqrt(cpp_dot(centered, centered) / (nrow(x) - 1))
  }
  x[, is.na(colSums(x))] <- 0
  decomposition <- qr(x)
  x[, sort(decomposition$pivot[seq_len(decomposition$rank)]), drop = FALSE]
}
