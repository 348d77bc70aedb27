# Bends and products of a design's columns. A piece is a column cut to a range
# and centred; a term is one piece, or the product of two.

#' @param design A design.
#' @param rows Number of leading rows whose quantiles set the cuts.
#' @return A list, by piece, of its `column` (0 for the constant), `low`,
#'   `high`, `center` and `role`. A `"plain"` piece is a whole column. A
#'   `"parent"` is cut 2% from each end, so that its products rest on many rows.
#'   A `"bend"` is flat below a knot.
#' @noRd
column_pieces <- function(design, rows) {
  shares <- c(0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1)
  cuts <- cpp_design_quantiles(design, rows, shares)
  each <- function(column) {
    at <- cuts$quantiles[, column]
    ends <- if (at[2L] < at[8L]) at[c(2L, 8L)] else at[c(1L, 9L)]
    knots <- distinct(at[at > at[1L] & at < at[9L]])
    list(
      column = rep(column, 2L + length(knots)),
      low = c(-Inf, ends[1L], knots),
      high = c(Inf, ends[2L], rep(Inf, length(knots))),
      center = rep(
        min(max(cuts$means[column], ends[1L]), ends[2L]),
        2L + length(knots)
      ),
      role = c("plain", "parent", rep("bend", length(knots)))
    )
  }
  constant <- list(column = 0L, low = 0, high = 0, center = 0, role = "plain")
  varying <- which(cuts$quantiles[1L, ] < cuts$quantiles[9L, ])
  do.call(Map, c(list(c, constant), lapply(varying, each)))
}

#' @param terms An integer matrix of two columns: positions among the pieces.
#' @param pieces From `column_pieces()`.
#' @param design A design with names.
#' @return A list of each term's values, named in words.
#' @noRd
term_columns <- function(terms, pieces, design) {
  values <- lapply(seq_len(nrow(terms)), function(j) {
    cpp_term_values(design, pieces, terms[j, , drop = FALSE])
  })
  name <- function(j) design$names[pieces$column[terms[, j]] + 1L]
  names(values) <- ifelse(
    terms[, 2L] == 1L,
    curve_name(name(1L)),
    paste0(name(1L), ":", name(2L))
  )
  values
}

curve_name <- function(column) sprintf("a curve in %s", column)

#' Give each factor's first level a column, so that all levels are treated alike
#' @param design A design with names.
#' @param levels The `levels` of its encoding.
#' @noRd
with_first_levels <- function(design, levels) {
  first <- list()
  for (name in names(levels)[lengths(levels) > 2L]) {
    columns <- paste0(name, levels[[name]])
    slopes <- -as.double(design$names %in% columns[-1L])
    if (all(columns[-1L] %in% design$names)) {
      slopes[1L] <- 1
      first[[columns[1L]]] <- cpp_design_product(design, 0 * slopes, slopes)
    }
  }
  extend_design(design, first)
}
