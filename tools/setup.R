# Installs from CRAN whatever is missing, on a machine that has only R and a
# compiler. The other scripts here source it.

if (file.access(.libPaths()[1], mode = 2) != 0) {
  dir.create(Sys.getenv("R_LIBS_USER"), recursive = TRUE, showWarnings = FALSE)
  .libPaths(Sys.getenv("R_LIBS_USER"))
}
if ("@CRAN@" %in% getOption("repos")) {
  chooseCRANmirror(ind = 1, local.only = TRUE)
}
options(Ncpus = 2)
# testthat needs fs, which would otherwise need the system's libuv headers.
Sys.setenv(USE_BUNDLED_LIBUV = "1")

#' @param fields Character: fields of DESCRIPTION.
#' @return The least version of each package in them, or "0.0"; named by
#'   package.
declared_versions <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  versions <- sub("^[^(]*$", "0.0", entries)
  setNames(sub(".*>= *(.*)[)]", "\\1", versions), sub(" *[(].*", "", entries))
}

#' @param packages Character: names, or least versions named by package.
install_missing <- function(packages) {
  if (is.null(names(packages))) {
    packages <- setNames(rep("0.0", length(packages)), packages)
  }
  suffices <- function(name, least) {
    nzchar(system.file(package = name)) && packageVersion(name) >= least
  }
  absent <- function() {
    unique(names(packages)[!mapply(suffices, names(packages), packages)])
  }
  if (length(absent()) > 0) {
    install.packages(absent())
  }
  if (length(absent()) > 0) stop("Could not install ", toString(absent()))
}

#' @param from A checkout, a built tarball, or a git URL.
install_transportpred <- function(from = ".") {
  install_missing("remotes")
  install <- if (file.exists(from)) {
    remotes::install_local
  } else {
    remotes::install_git
  }
  # remotes reports a failed installation with a warning.
  withCallingHandlers(
    install(from, upgrade = "never", force = TRUE),
    warning = function(w) {
      if (grepl("non-zero exit status", conditionMessage(w))) stop(w)
    }
  )
}

#' Test the installed package, name every test that was skipped, and quit
#' @param may_skip Flag: whether it can pass with a test skipped.
run_tests <- function(may_skip) {
  Sys.setenv(NOT_CRAN = "true")
  results <- as.data.frame(testthat::test_local(
    load_package = "installed",
    reporter = "check",
    stop_on_failure = FALSE
  ))
  skipped <- results$test[results$skipped]
  failed <- sum(results$failed) + sum(results$error)
  writeLines(c(
    sprintf("Skipped: %s", skipped),
    sprintf(
      "%d passed, %d failed, %d skipped",
      sum(results$passed),
      failed,
      length(skipped)
    )
  ))
  quit(status = as.integer(failed > 0 || (length(skipped) > 0 && !may_skip)))
}
