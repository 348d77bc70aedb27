# Installs the package and runs its tests. A test that needs a suggested package
# other than these is skipped if that package is absent.
#
#   Rscript tools/test.R
source("tools/setup.R")
install_transportpred()
install_missing(c("testthat", "NHANES"))

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_local(
  load_package = "installed",
  reporter = "check",
  stop_on_failure = FALSE
))
failed <- sum(results$failed) + sum(results$error)
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(results$passed),
  failed,
  sum(results$skipped)
))
quit(status = as.integer(failed > 0))
