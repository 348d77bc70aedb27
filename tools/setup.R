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

install_missing <- function(packages) {
  absent <- function() packages[!nzchar(vapply(packages, find, ""))]
  find <- function(package) system.file(package = package)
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
