# Rows in the bins that thresholds cut, so that many take one sweep.

#' 1 where the prediction reaches the threshold, and otherwise 0
#'
#' It is in the basis of the bins that all the thresholds cut. Use `by_row()`
#' before mixing it with a vector by row.
#' @noRd
positives <- function(cases) {
  steps <- shared_by_metrics(cases, "steps", threshold_bins(cases))
  above <- seq_len(steps$basis$width) > match(cases$threshold, steps$thresholds)
  in_basis(as.double(above), steps$basis)
}

threshold_bins <- function(cases) {
  thresholds <- sort(unique(c(cases$thresholds, cases$threshold)))
  prediction <- cases$prediction
  cuts <- vapply(thresholds, \(x) x - round_off(prediction, x), 0)
  bin <- findInterval(prediction, cuts) + 1L
  list(thresholds = thresholds, basis = bin_basis(bin, length(cuts) + 1L))
}

#' The source rows that count, by their outcome and their bin
#' @param if_event,otherwise Numbers, or vectors in one basis of bins. A row
#'   counts where its own is positive.
#' @param cases From `evaluation_cases()`.
#' @return A vector of 0s and 1s in a basis of the source's bins, with the
#'   `count` of rows.
#' @noRd
binned_rows <- function(if_event, otherwise, cases) {
  crossed <- shared_by_metrics(
    cases,
    "crossed",
    remember_last(count = 2L, \(basis) {
      width <- basis$width %||% 1L
      y <- leading(cases$y, length(cases$source))
      bin <- (basis$bin[cases$source] %||% 1L) + width * (y != 1)
      counts <- tabulate(bin, 2L * width)
      list(basis = bin_basis(bin, 2L * width), counts = counts)
    })
  )(basis_of(if_event) %||% basis_of(otherwise))
  width <- length(crossed$counts) / 2
  counted <- c(rep_len(if_event, width), rep_len(otherwise, width)) > 0
  rows <- in_basis(as.double(counted), crossed$basis)
  `attr<-`(rows, "count", sum(crossed$counts[counted]))
}
