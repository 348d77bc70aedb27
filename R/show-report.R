#' Write a report for a journal or a model review
#'
#' Writes one self-contained HTML or Word file. It has the question and design,
#' a methods paragraph, the flow of rows, the populations, overlap, the model's
#' equation, its performance and curves, what is known of outcome shift, what
#' modifies its error, a sensitivity analysis, the assumptions, the items of the
#' TRIPOD+AI checklist that it answers, references and the software's versions.
#' A section that the result cannot support says why.
#'
#' Covariates are shown by their `label` attributes, where they have any. With
#' several horizons, the curves and the analyses after them are for the last.
#'
#' The report holds no row of either table. It does show the labels and shares
#' of levels however rare, histograms, and any values that warnings quote; check
#' those against your rules on small counts. Labels appear as written, and are
#' never read as markup or code. It needs rmarkdown and pandoc.
#'
#' @param x A result of [transport_performance()], [transport_mse()],
#'   [transport_compare()] or [transport_accuracy()]; or a [transport_model()],
#'   which is judged by the default metrics first.
#' @param file String: a path that ends in `.html` or `.docx`.
#' @param ... Must be empty.
#' @param title String, or `NULL` for a default.
#' @param tilt A [transport_tilt()] of `x`, to give an anchor or a requirement;
#'   or `NULL` for its default range.
#' @param overwrite Flag: whether to replace a file that exists.
#' @inheritParams transport_weights
#' @return `file`, invisibly.
#' @examplesIf rlang::is_installed("rmarkdown") && rmarkdown::pandoc_available()
#' set.seed(1)
#' study <- data.frame(age = rnorm(400, 60, 10), ill = rbinom(400, 1, 0.5))
#' study$test <- rbinom(400, 1, plogis(-5 + 0.05 * study$age + 3 * study$ill))
#' clinic <- data.frame(age = rnorm(600, 55, 10), ill = rbinom(600, 1, 0.2))
#'
#' accuracy <- transport_accuracy(test ~ ill, study, clinic, ~age)
#' transport_report(accuracy, tempfile(fileext = ".html"))
#' @export
transport_report <- function(
  x,
  file,
  ...,
  title = NULL,
  tilt = NULL,
  overwrite = FALSE,
  threads = 2L
) {
  check_dots(...)
  format <- report_format(if (!missing(file)) file, check_flag(overwrite))
  threads <- check_whole(threads, 1L, limits$threads)
  if (!is.null(title) && (!rlang::is_string(title) || !nzchar(title))) {
    refuse_argument("title", "a string")
  }
  if (!is.null(tilt) && !inherits(tilt, "transport_tilt")) {
    refuse_argument("tilt", "from transport_tilt()")
  }
  x <- report_subject(if (!missing(x)) x, threads)
  tilt <- if (!is.null(tilt)) check_same_analysis(open_result(tilt), x)
  title <- title %||%
    paste(
      "Performance in the",
      if (x$weighting$size$alone) "sample" else "target population"
    )
  directory <- withr::local_tempdir()
  input <- file.path(directory, "report.md")
  lines <- c(
    "---",
    sprintf("title: '%s'", md_text(title)),
    "lang: en",
    "---",
    "",
    report_sections(x, tilt, md_figure(directory), threads)
  )
  writeLines(enc2utf8(lines), input, useBytes = TRUE)
  made <- with_cause(
    rmarkdown::render(input, format, quiet = TRUE),
    "file", "The report could not be rendered."
  )
  if (!suppressWarnings(file.copy(made, file, overwrite = TRUE))) {
    refuse("file", "Cannot write {.file {file}}. Is it open elsewhere?")
  }
  invisible(file)
}

report_subject <- function(x, threads) {
  if (inherits(x, "transport_model")) {
    x <- transport_performance(x, threads = threads)
  }
  if (!inherits(x, c("transport_performance", "transport_comparison"))) {
    refuse_argument(
      "x",
      "a performance estimate, a comparison or a transport_model"
    )
  }
  open_result(x)
}

check_same_analysis <- function(tilt, x) {
  if (!identical(tilt$of, last_horizon(x)$cells$raw)) {
    refuse("argument", c(
      "{.arg tilt} was made from another result.",
      i = "Pass one result of {.fn transport_performance} to both functions."
    ))
  }
  tilt
}

#' @param file The user's.
#' @param overwrite Flag.
#' @return An rmarkdown output format.
#' @noRd
report_format <- function(file, overwrite) {
  if (!rlang::is_string(file) || !grepl("[.](html|docx)$", file, TRUE)) {
    refuse_argument("file", "a path that ends in .html or .docx")
  }
  if (!dir.exists(dirname(file)) || dir.exists(file)) {
    refuse("file", "{.file {file}} is not a file in a folder that exists.")
  }
  if (file.exists(file) && !overwrite) {
    refuse("file", c(
      "{.file {file}} exists already.",
      i = "Choose another name, or use {.code overwrite = TRUE}."
    ))
  }
  rlang::check_installed("rmarkdown", "to write a report.")
  if (grepl("docx$", file, TRUE)) {
    return(rmarkdown::word_document())
  }
  rmarkdown::html_document(
    toc = TRUE,
    theme = NULL,
    highlight = NULL,
    mathjax = NULL,
    css = system.file("report", "report.css", package = "transportpred")
  )
}
