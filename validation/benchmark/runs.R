# Running every method on every pair. Run i starts from set.seed(i).

#' @param measure A function of a pair, giving a data frame.
over_pairs <- function(pairs, measure) {
  each <- function(pair) {
    about <- pair[c("set", "split", "model", "size", "natural")]
    data.frame(about, aside = pair$set %in% set_aside, measure(pair))
  }
  results <- parallel::mclapply(pairs, each, mc.preschedule = FALSE)
  failed <- Filter(function(result) inherits(result, "try-error"), results)
  if (length(failed) > 0) {
    stop(attr(failed[[1]], "condition"))
  }
  do.call(rbind, unname(results))
}

# A run that the package refuses is left out for every method, and counted.
repeat_runs <- function(runs, once) {
  rows <- lapply(seq_len(runs), run_once, once)
  cbind(do.call(rbind, rows), refused = sum(lengths(rows) == 0))
}

#' @return A row for each metric and method.
method_errors <- function(pair) {
  run <- 0
  rows <- repeat_runs(if (pair$natural) 25 else 100, function() {
    run <<- run + 1
    tables <- draw_tables(pair)
    # Boosting takes longer than all the rest.
    slow <- names(methods) == "CBPE or DLE" & !pair$binary & run > 25
    results <- lapply(methods[!slow], function(method) method(pair, tables))
    results <- Filter(length, results)
    data.frame(
      method = rep(names(results), each = 2),
      metric = names(pair$truth),
      unname(do.call(rbind, results)) - unname(pair$truth)
    )
  })
  cells <- split(rows, rows[c("metric", "method")])
  do.call(
    rbind,
    unname(lapply(cells, function(x) {
      # An estimate with no interval does not cover.
      covered <- (x$X2 <= 0 & x$X3 >= 0) %in% TRUE
      data.frame(
        x[1, c("metric", "method", "refused")],
        rmse = sqrt(mean(x$X1^2, na.rm = TRUE)),
        coverage = if (all(is.na(x$X2))) NA else 100 * mean(covered),
        row.names = NULL
      )
    }))
  )
}

tailoring_errors <- function(pair) {
  rows <- repeat_runs(12, \() as.data.frame(t(tailoring_ratios(pair))))
  as.data.frame(t(colMeans(rows[c("default", "full")])))
}
