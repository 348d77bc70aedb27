# Assigning rows to folds.

#' Deal units into folds, spreading each sample and its events evenly
#' @param sample A sample.
#' @param folds Integer.
#' @param draw A function of a count, giving that many uniform numbers or more.
#' @return Integer, by row. A cluster's rows share a fold.
#' @noRd
deal_folds <- function(sample, folds, draw = stats::runif) {
  rows <- sample$rows
  unit <- cluster_units(rows) %||% seq_along(rows$in_source)
  event <- if (isTRUE(sample$outcome$binary)) {
    rows$y == 1
  } else {
    logical(length(unit))
  }
  fold <- cpp_deal_folds(unit, rows$in_source, event, draw(max(unit)), folds)
  if (is.null(rows$piece)) {
    return(fold)
  }
  # The pieces of a counted row go to the folds in turn.
  first <- fold[seq_along(fold) - rows$piece + 1L]
  (first + rows$piece - 2L) %% max(fold) + 1L
}

#' `deal_folds()`, with a row that is in both tables held out of both at once
#'
#' Otherwise a learner would score one copy with what it remembers of the other.
#' @inheritParams deal_folds
#' @noRd
assign_folds <- function(sample, folds) {
  fold <- deal_folds(sample, folds)
  twin <- source_twins(sample)
  replace(fold, which(!is.na(twin)), fold[twin[!is.na(twin)]])
}

#' @param sample A sample.
#' @return Integer, by row: the source row that a target row may be a copy of,
#'   or `NA`. Rows of a common pattern pair off one to one, unless they are
#'   counted or clustered.
#' @noRd
source_twins <- function(sample) {
  rows <- sample$rows
  pattern <- row_patterns(
    .subset(sample$frame, sample$covariates),
    sample_height(sample)
  )
  source <- pattern[rows$in_source]
  target <- part_rows(sample, "target")
  # Patterns are numbered as they appear, and the source comes first.
  target <- target[pattern[target] <= max(source)]
  twin <- rep(NA_integer_, length(pattern))
  if (length(target) == 0L) {
    return(twin)
  }
  single <- rows$count[target] == 1 & is.na(rows$cluster[target])
  paired <- target[single]
  twin[paired] <- match(numbered(pattern[paired]), numbered(source))
  lone <- target[tabulate(source)[pattern[target]] == 1L]
  replace(twin, lone, match(pattern[lone], source))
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
