# Time and peak memory for a million rows by 20 covariates, half of them in the
# source. The peak is the whole process's, tables included; Linux only.
#
#   Rscript bench/memory.R [continuous|binary]
library(transportpred)
binary <- identical(commandArgs(trailingOnly = TRUE), "binary")

draw <- function(n, shift) {
  columns <- replicate(20, rnorm(n, shift), simplify = FALSE)
  list2DF(setNames(columns, paste0("x", 1:20)))
}

step <- function(label, code) {
  seconds <- system.time(value <- code)[["elapsed"]]
  status <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  peak <- as.numeric(gsub("\\D", "", status)) / 1024
  cat(sprintf("%-22s %5.1f s, peak so far %4.0f MB\n", label, seconds, peak))
  invisible(value)
}

set.seed(1)
source <- draw(5e5, 0)
target <- draw(5e5, 0.1)
signal <- source$x1 + source$x2^2 / 2 - 1
source$y <- if (binary) rbinom(5e5, 1, plogis(signal)) else rnorm(5e5, signal)

fit <- step("transport_model", transport_model(y ~ ., source, target))
step("transport_mse", transport_mse(fit))
if (binary) {
  step("AUC", transport_performance(fit, metrics = "auc"))
}
step("transport_performance", transport_performance(fit))
