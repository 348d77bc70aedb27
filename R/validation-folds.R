# Assigning rows to folds.

#' Deal units into folds, spreading each sample and its events evenly
#' @param sample A sample with its outcome.
#' @param folds Integer.
#' @return Integer, by row. A cluster's rows share a fold.
#' @noRd
assign_folds <- function(sample, folds) {
  rows <- sample$rows
  unit <- sampling_units(sample)$id %||% seq_len(nrow(rows))
  units <- max(unit)
  has_source <- tabulate(unit[rows$in_source], units) > 0L
  has_target <- tabulate(unit[!rows$in_source], units) > 0L
  events <- tabulate(unit[sample$outcome$binary & rows$y == 1], units)
  dealt <- order(!has_source, has_target, events, stats::runif(units))
  folds <- min(folds, sum(has_source))
  fold <- integer(units)
  fold[dealt] <- rep_len(seq_len(folds), units)
  fold[unit]
}

#' Break rows with large counts into pieces, so that each fold gets its share
#' @inheritParams assign_folds
#' @return A sample in which the pieces of a row are adjacent.
#' @noRd
split_counts <- function(sample, folds) {
  count <- sample$rows$count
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
