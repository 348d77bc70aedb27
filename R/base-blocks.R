# A block is some columns of a design or a basis: a double vector, a double
# matrix, or the indicators of some levels of a factor.

#' @param codes Integer, by row; `NA` is at no level. It may be a factor.
#' @param levels Integer: the codes that get a column.
#' @noRd
indicator_block <- function(codes, levels) list(codes = codes, levels = levels)

blocks_width <- function(blocks, rows) {
  width <- 0
  for (x in blocks) {
    width <- width + if (is.list(x)) length(x$levels) else length(x) %/% rows
  }
  width
}

slice_blocks <- function(blocks, rows) {
  lapply(blocks, function(x) {
    if (is.list(x)) {
      indicator_block(.subset(x$codes, rows), x$levels)
    } else {
      vec_slice(x, rows)
    }
  })
}
