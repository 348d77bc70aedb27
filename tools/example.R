# Installs the package and runs the NHANES example.
#
#   Rscript tools/example.R [tarball or git URL]
source("tools/setup.R")
install_transportpred(c(commandArgs(trailingOnly = TRUE), ".")[1])
install_missing("NHANES")
demo("nhanes", package = "transportpred", echo = FALSE, ask = FALSE)
