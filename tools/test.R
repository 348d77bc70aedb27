# Installs the package and all that its tests need, and runs them.
#
#   Rscript tools/test.R
# Otherwise callr swallows the signal that a forked test has ended.
Sys.setenv(PROCESSX_NOTIFY_OLD_SIGCHLD = "true")
source("tools/setup.R")
install_missing(declared_versions(c("Imports", "LinkingTo", "Suggests")))
install_transportpred()
run_tests(may_skip = !isTRUE(as.logical(Sys.getenv("CI"))))
