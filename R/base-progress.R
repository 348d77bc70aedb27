# Long work, which shows its progress.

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

# Its `show` redraws the bar of the innermost loop that is running.
running <- new.env(parent = emptyenv())

# lapply(), with a progress bar once it has taken `patience` seconds. A bar
# costs more to make than a small analysis does, so none is made before then.
with_progress <- function(x, task, label, patience = 1) {
  results <- `names<-`(vector("list", length(x)), names(x))
  due <- proc.time()[[3L]] + patience
  frame <- environment()
  outer <- running$show
  on.exit(running$show <- outer)
  bar <- NULL
  running$show <- function() {
    # One step has no count of its own, so it leaves that to any loop around it.
    if (!is.null(outer) && (length(x) == 1L || proc.time()[[3L]] < due)) {
      outer()
    } else if (proc.time()[[3L]] >= due) {
      bar <<- bar %||% new_bar(label, length(x), frame)
      cli::cli_progress_update(id = bar, set = j - 1L)
    }
  }
  for (j in seq_along(x)) {
    show_progress()
    results[j] <- lapply(x[j], task)
  }
  results
}

new_bar <- function(label, total, frame) {
  cli::cli_progress_bar(
    label,
    total = if (total > 1L) total else NA,
    format = if (total == 1L) "{cli::pb_spin} {cli::pb_name}{cli::pb_elapsed}",
    .envir = frame
  )
}

# The core calls this while it works, whenever it looks for Ctrl-C.
show_progress <- function() {
  # A knitted document would keep every state of the bar.
  if (!is.null(running$show) && !isTRUE(getOption("knitr.in.progress"))) {
    running$show()
  }
}
