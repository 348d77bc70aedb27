# Time and peak memory of a call, on Linux.
options(cli.progress_show_after = Inf)

in_fork <- function(code) {
  result <- parallel::mccollect(parallel::mcparallel(code))[[1]]
  if (inherits(result, "try-error")) stop(result) else result
}

megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

# Less the time of any other program that the code runs, such as pandoc.
seconds <- function(code, collect_first = TRUE) {
  time <- system.time(code, collect_first)
  time[["elapsed"]] - time[["user.child"]] - time[["sys.child"]]
}

# Each call runs in a fork of its own, so that peaks of memory do not mask one
# another. The fork's peak starts from what it inherits.
# A short call's `repeats` are timed too, since a fork's first call pays to copy
# its pages.
measure <- function(call, repeats = 0) {
  gc()
  in_fork({
    before <- megabytes("^VmRSS")
    time <- seconds(value <- suppressWarnings(call()), FALSE)
    peak <- megabytes("^VmHWM")
    repeats <- if (time < 20) repeats else 0
    again <- replicate(repeats, seconds(suppressWarnings(call())))
    list(
      value = unname(value),
      seconds = min(time, unlist(again)),
      memory = peak - before,
      peak = peak
    )
  })
}

best <- function(runs, field) min(vapply(runs, `[[`, 0, field))

print_row <- function(cells) cat("|", paste(cells, collapse = " | "), "|\n")
