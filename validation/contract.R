# The contract grid's long run. From the top of the checkout, with the package
# installed:
#
#   Rscript validation/contract.R [CELLS]    a random sample of the grid
library(transportpred)
contract <- new.env(parent = asNamespace("transportpred"))
for (file in dir("tests/testthat", "^helper", full.names = TRUE)) {
  sys.source(file, contract)
}

grid <- contract$contract_grid()
count <- min(as.integer(c(commandArgs(TRUE), 600)[1]), nrow(grid))
set.seed(1)
cells <- grid[sample(nrow(grid), count), ]
batches <- split(cells, seq_len(count) %/% 100)
found <- unlist(lapply(batches, contract$contract_breaches, parallel::mclapply))

page <- c(
  "# The contract grid",
  "",
  "Written by `Rscript validation/contract.R`; [laws](../../CONTRIBUTING.md).",
  "",
  sprintf(
    "Of %d cells drawn from the %d valid ones, %d broke a law.",
    count,
    nrow(grid),
    length(unique(sub(":.*", "", found)))
  ),
  if (length(found) > 0) c("", paste("-", gsub("\\s+", " ", found)))
)
writeLines(page)
if (length(commandArgs(TRUE)) == 0) {
  writeLines(page, "validation/results/contract.md")
}
