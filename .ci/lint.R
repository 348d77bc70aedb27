# lintr on all R code, and codetools on the package's source.

# Files that tests and studies load before they run.
for (file in c(
  dir(
    c("tests/testthat", "tests/engines", "tests/models"),
    "^helper",
    full.names = TRUE
  ),
  "validation/harness.R",
  "validation/designs.R",
  dir("validation/benchmark", full.names = TRUE),
  "bench/measure.R",
  "bench/tables.R",
  dir("inst/studies", "[.]R$", full.names = TRUE)
)) {
  source(file)
}
library(testthat)
library(transportpred)

lints <- c(
  lintr::lint_package(),
  unlist(
    lapply(c(".ci", "bench", "tools", "validation"), lintr::lint_dir),
    FALSE
  )
)
# lintr takes a method for a badly named function unless its generic is in the
# same file.
methods <- getNamespaceInfo("transportpred", "S3methods")[, 3]
names_method <- function(lint) {
  lint$linter == "object_name_linter" && sub(" .*", "", lint$line) %in% methods
}
lints <- Filter(Negate(names_method), lints)
for (lint in lints) {
  print(lint)
}

findings <- character()
codetools::checkUsageEnv(
  asNamespace("transportpred"),
  report = function(text) findings <<- c(findings, text),
  suppressLocalUnused = FALSE,
  suppressPartialMatchArgs = FALSE
)
cat(findings, sep = "")
quit(status = as.integer(length(lints) + length(findings) > 0))
