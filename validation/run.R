# Usage, from the top of the checkout, with the package installed:
#
#   Rscript validation/run.R STUDY               all of it, saved in results/
#   Rscript validation/run.R STUDY RUNS [REGEX]  a trial, printed only
library(transportpred)
source("validation/harness.R")
source("validation/designs.R")

arguments <- commandArgs(trailingOnly = TRUE)
name <- match.arg(arguments[1], sub("[.]R$", "", dir("validation/studies")))
study <- source(file.path("validation/studies", paste0(name, ".R")))$value
trial <- length(arguments) > 1
runs <- if (trial) as.integer(arguments[2]) else study$runs
chosen <- grepl(c(arguments, "", "")[3], names(study$scenarios))

table <- study$report(run_study(study$scenarios[chosen], runs))
page <- c(
  paste("#", study$title),
  "",
  sprintf(
    "Written by `Rscript validation/run.R %s`; [method](../README.md).",
    name
  ),
  "",
  markdown_table(table)
)
writeLines(page)
if (!trial && !is.null(study$csv)) {
  write.csv(table, study$csv, row.names = FALSE)
} else if (!trial) {
  writeLines(page, file.path("validation/results", paste0(name, ".md")))
}
