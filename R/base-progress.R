# Long loops, which show their progress.

#' Run a task on columns in blocks
#'
#' A block has about 250,000 cells, since larger ones outlive a garbage
#' collection and make it slow. It has more to give each thread a few columns.
#' @noRd
by_blocks <- function(columns, rows, task, label) {
  width <- min(64L, max(2L, min(8L, 2^22 %/% rows), 2^18 %/% rows))
  blocks <- split(seq_len(columns), (seq_len(columns) - 1L) %/% width)
  with_progress(unname(blocks), task, label)
}

# lapply(), with a progress bar once it has taken a second. A bar costs more to
# make than a small analysis does, so none is made before then.
with_progress <- function(x, task, label) {
  results <- `names<-`(vector("list", length(x)), names(x))
  due <- proc.time()[[3L]] + 1
  bar <- NULL
  for (j in seq_along(x)) {
    if (proc.time()[[3L]] > due) {
      bar <- bar %||% cli::cli_progress_bar(label, total = length(x))
      cli::cli_progress_update(id = bar, set = j - 1L)
    }
    results[j] <- lapply(x[j], task)
  }
  results
}
