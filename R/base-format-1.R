# Reading format 1. It has an earlier layout too, which lacks some fields.

#' @param x A result of any class in format 1.
#' @return The same in format 2.
#' @noRd
from_format_1 <- function(x) {
  old <- unclass(x)
  for (name in among(c("models", "imputations"), names(old))) {
    x[[name]] <- lapply(old[[name]], from_format_1)
  }
  if (!is.null(old[["weighting"]])) {
    x$weighting <- from_format_1(old$weighting)
  }
  x$outcome <- outcome_from_1(old[["outcome"]] %||% old["binary"])
  x$binary <- NULL
  x$format_version <- 2L
  switch(
    class(x)[1L],
    transport_data = data_from_1(x),
    transport_weights = weights_from_1(x),
    transport_model = model_from_1(x),
    transport_performance = performance_from_1(x),
    x
  )
}

outcome_from_1 <- function(outcome) {
  if (is.null(outcome$binary)) {
    return(NULL)
  }
  kind <- c("continuous", "binary", "censored")[
    1L + outcome$binary + isTRUE(outcome$censored)
  ]
  outcome[c("binary", "censored")] <- NULL
  `class<-`(outcome, paste0("outcome_", kind))
}

part_from_1 <- function(part) {
  kinds <- c(
    survey = "survey",
    summary = "summary",
    lazy = "lazy",
    reduction = "reduced"
  )
  kind <- kinds[among(names(kinds), names(part))]
  `class<-`(part, sprintf("table_%s", kind))
}

data_from_1 <- function(x) {
  x$target <- part_from_1(x$target)
  x
}

weights_from_1 <- function(x) {
  kinds <- c(survey = "table_survey", `published table` = "table_summary")
  x$size$table <- `class<-`(list(), unname(kinds[x$size$kind]))
  x$size$kind <- NULL
  study <- x[["sample"]]
  if (!is.null(study)) {
    names(study$rows)[names(study$rows) == "in_source"] <- "labelled"
    study$rows$target <- study$nested | !study$rows$labelled
    study$parts$target <- part_from_1(study$parts$target)
    study$classed <- isTRUE(study$outcome$binary)
    study$outcome <- outcome_from_1(study$outcome)
    study$nested <- NULL
  }
  x$sample <- NULL
  x$study <- study
  x
}

model_from_1 <- function(x) {
  x$learner <- x[["learner"]] %||%
    `class<-`(list(name = "glm", options = list()), "transport_learner")
  x$auto <- isTRUE(x[["auto"]])
  # Its power was then the default, which update() would no longer give.
  if (!x$auto && x$tailor == 1) {
    x$call$tailor <- 1
    if (!is.null(x$arguments)) x$arguments$tailor <- 1
  }
  x
}

performance_from_1 <- function(x) {
  x$by_settings <- list(restrict = FALSE, subgroup_seed = 1L)
  if (!is.null(x$weighting$study)) {
    x$weighting$study$models <- list(list(scheme = x$validation$scheme))
  }
  x
}
