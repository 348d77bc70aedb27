# Time and peak memory of matching 100,000 target rows to 20,000 source rows in
# 5 covariates. The peak is the whole process's; Linux only.
#
#   Rscript bench/matching.R [nearest|kernel]
library(transportpred)
source("bench/workloads.R")
method <- c(commandArgs(trailingOnly = TRUE), "nearest")[1]

set.seed(1)
source <- covariates(2e4, 5)
target <- covariates(1e5, 5, 0.1)
seconds <- system.time(transport_weights(source, target, ~., method = method))
status <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
peak <- as.numeric(gsub("\\D", "", status)) / 1024
cat(sprintf("%s: %.1f s, peak %.0f MB\n", method, seconds[["elapsed"]], peak))
