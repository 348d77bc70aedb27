# Runs each workload beside its peer, and prints a Markdown table. Linux only;
# needs the fastglm and Matching packages.
#
#   Rscript bench/run.R [REGEX]
library(transportpred)
source("bench/measure.R")
source("bench/workloads.R")

#' @return One row of the table.
compare <- function(workload) {
  set.seed(1)
  # Both sides load their code before any is timed.
  tiny <- workload(0.01)
  suppressWarnings(list(tiny$ours(1L), tiny$peer()))
  small <- workload(0.1)
  tenth <- replicate(
    5,
    measure(function() small$ours(1L), 1),
    simplify = FALSE
  )
  rm(small)
  full <- workload(1)
  ours <- paired <- peer <- list()
  started <- Sys.time()
  for (turn in 1:5) {
    ours[[turn]] <- measure(function() full$ours(1L), 1)
    paired[[turn]] <- measure(function() full$ours(2L), 1)
    peer[[turn]] <- measure(full$peer, 1)
    if (difftime(Sys.time(), started, units = "mins") > 5) break
  }
  stopifnot(identical(ours[[1]]$value, paired[[1]]$value))
  gap <- max(abs(ours[[1]]$value - peer[[1]]$value)) / max(abs(peer[[1]]$value))
  if (gap > 1e-8) {
    stop("The answers differ by ", gap)
  }
  ratio <- function(a, b, field) {
    sprintf("%.2g", best(a, field) / best(b, field))
  }
  c(
    sprintf("%.3g s", c(best(ours, "seconds"), best(peer, "seconds"))),
    format(signif(best(peer, "seconds") / best(ours, "seconds"), 2)),
    sprintf("%.0f / %.0f MB", best(ours, "memory"), best(peer, "memory")),
    ratio(ours, paired, "seconds"),
    paste(ratio(ours, tenth, "seconds"), "/", ratio(ours, tenth, "peak"))
  )
}

print_row(c(
  "Workload (peer)",
  "Ours",
  "Peer",
  "Times as fast",
  "Extra memory, ours / peer",
  "Gain from two threads",
  "Cost of ten times the size, time / memory"
))
print_row(rep("---", 7))
for (name in grep(
  c(commandArgs(TRUE), "")[1],
  names(workloads),
  value = TRUE
)) {
  print_row(c(name, in_fork(compare(workloads[[name]]))))
}
