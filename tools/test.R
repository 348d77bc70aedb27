# Installs the package and all that its tests need, and runs them.
#
#   Rscript tools/test.R
source("tools/setup.R")
install_missing(declared_versions(c("Imports", "LinkingTo", "Suggests")))
install_transportpred()
run_tests(may_skip = !isTRUE(as.logical(Sys.getenv("CI"))))
