# Compares the defaults with other methods on real data, with the target's
# outcomes hidden. It needs the ranger, gbm and Iso packages.
#
#   Rscript validation/benchmark.R [FOLDER]
#
# It rewrites results/benchmark.md and the README's figure. The data are
# downloaded into FOLDER, unless they are there already.
library(transportpred)
library(survival)
source("validation/harness.R")
for (file in dir("validation/benchmark", full.names = TRUE)) {
  source(file)
}
folder <- c(commandArgs(trailingOnly = TRUE), tempdir())[1]

sets <- lapply(data_sets, function(read) {
  read(function(package, name) cran_table(package, name, folder))
})
pairs <- unlist(Map(pairs_of, sets, names(sets), seq_along(sets)), FALSE)
errors <- over_pairs(pairs, method_errors)
tailoring <- over_pairs(pairs, tailoring_errors)

page <- benchmark_page(errors, tailoring)
writeLines(page)
writeLines(page, "validation/results/benchmark.md")
ggplot2::ggsave(
  "man/figures/benchmark.png",
  benchmark_figure(errors),
  width = 7,
  height = 3.4,
  dpi = 110,
  bg = "white"
)
