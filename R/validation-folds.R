# Assigning rows to folds.

#' Deal units into folds, spreading each sample and its events evenly
#' @param sample A sample.
#' @param folds Integer.
#' @param draw A function of a count, giving that many uniform numbers or more.
#' @return Integer, by row. A cluster's rows share a fold.
#' @noRd
assign_folds <- function(sample, folds, draw = stats::runif) {
  rows <- sample$rows
  unit <- cluster_units(rows) %||% seq_along(rows$in_source)
  event <- if (isTRUE(sample$outcome$binary)) {
    rows$y == 1
  } else {
    logical(length(unit))
  }
  cpp_deal_folds(unit, rows$in_source, event, draw(max(unit)), folds)
}

#' Break rows with large counts into pieces, so that each fold gets its share
#' @inheritParams assign_folds
#' @return A sample in which the pieces of a row are adjacent.
#' @noRd
split_counts <- function(sample, folds) {
  count <- sample$rows$count
  if (cpp_all_one(count)) {
    return(sample)
  }
  large <- count > 1 & count > 1e-4 * sum(count) & is.na(sample$rows$cluster)
  if (!any(large)) {
    return(sample)
  }
  pieces <- ifelse(large, pmin(count, folds), 1)
  row <- rep(seq_along(count), pieces)
  sample <- slice_sample(sample, row)
  sample$rows$piece <- sequence(pieces)
  sample$rows$count <- count[row] %/%
    pieces[row] +
    (sample$rows$piece <= count[row] %% pieces[row])
  sample
}
